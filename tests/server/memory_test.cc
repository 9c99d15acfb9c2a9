#include "system/threads.h"
#include "tests/support/test.h"
#include "tests/support/webhook.h"

namespace clustermark::test {
namespace {

class ServerMemory : public testing::Test {
 protected:
  void SetUp() override {
    if (kIsSanitized) GTEST_SKIP() << "a sanitizer multiplies memory";
  }

  // The server's peak in MiB, once that many copies of the review have been sent at once.
  double PeakAfter(std::size_t copies, const std::string& review, const std::string& answer) {
    const std::string request = PostText("/validate", review);
    ParallelFor(copies, copies, [&](std::size_t) {
      EXPECT_THAT(webhook.Connect()->Ask(request).body, HasSubstr(answer));
    });
    return webhook.process().Megabytes("VmHWM");
  }

  Webhook webhook{{{"--infrastructure-name", kId}}};
  const json machine = WithSpec(Machine(kWrongId), R"({"disks": "DENSE"})");
  const std::string denied = R"("allowed":false)";
};

TEST_F(ServerMemory, TheDensestStorableMachineAndFortySmallOnes) {
  EXPECT_LT(PeakAfter(1, WithDenseList(ReviewOf(machine), "{}", 480'000), denied), 96);
  EXPECT_LT(PeakAfter(1, WithDenseList(ReviewOf(machine, machine), "{}", 480'000), "more warnings"),
            96);
  EXPECT_LT(PeakAfter(40, WithDenseList(ReviewOf(machine), "{}", 20'500), denied), 96);
}

TEST_F(ServerMemory, FourOfTheLargestReviewsOfEachDenseShape) {
  EXPECT_LT(PeakAfter(4, WithDenseList(ReviewOf(machine), "{}", 2'790'000), denied), 256);
  EXPECT_LT(PeakAfter(4, WithDenseList(ReviewOf(machine), "0", 4'190'000), denied), 256);

  json marked = Machine();
  for (int i = 0; i < 260'000; ++i) {
    marked["spec"]["providerSpec"]["value"]["labels"][fmt::format("capg-cluster-{:x}", i)] =
        "owned";
  }
  EXPECT_LT(PeakAfter(4, ReviewOf(marked).dump(), denied), 256);
  EXPECT_LT(PeakAfter(4, ReviewOf(machine, marked).dump(), denied), 256);
}

TEST_F(ServerMemory, ADenseReviewOnEveryConnection) {
  std::vector<std::unique_ptr<Wire>> wires(1020);
  const std::string ordinary = PostText("/validate", ReviewOf(Machine()).dump());
  const std::string request = PostText("/validate", WithDenseList(ReviewOf(machine), "0", 7000));
  for (auto& wire : wires) (wire = webhook.Connect())->Ask(ordinary);
  for (const auto& wire : wires) wire->Send(request);
  for (const auto& wire : wires) ASSERT_EQ(wire->ReadReply().status, 200);
  EXPECT_LT(PeakAfter(4, WithDenseList(ReviewOf(machine), "0", 4'190'000), denied), 256);
}

}  // namespace
}  // namespace clustermark::test
