#include <thread>

#include "tests/support/fake_api.h"
#include "tests/support/test.h"
#include "tests/support/webhook.h"

namespace clustermark::test {
namespace {

HttpReply Listing(const std::string& id) {
  return {200,
          Set(ListOf(json::array({Infrastructure(id)})), "/metadata/resourceVersion", "1").dump()};
}

TEST(ServerApiFaults, ItOutlastsThrottlingCompactionAndBadIds) {
  const std::vector<HttpReply> replies(
      {{429, "slow down"},
       {200, Infrastructure().dump()},
       Listing(kId),
       {200, R"({"type": "ERROR", "object": {"code": 410, "message": "too old"}})"
             "\n"},
       {429, "slow down"},
       Listing(""),
       {410, "gone"},
       Listing("next-id"),
       {200, ""}});
  std::size_t next = 0;
  const FakeApi api(
      [&](std::string_view /*path*/) { return replies[std::min(next++, replies.size() - 1)]; });
  const Webhook webhook({{"--kubeconfig", api.Kubeconfig(), "--audit-interval", "0"}});
  EXPECT_TRUE(webhook.Logs("too old"));
  EXPECT_TRUE(webhook.Allows(Machine()));
  EXPECT_FALSE(webhook.Allows(Machine(kWrongId)));
  EXPECT_TRUE(webhook.Logs("the infrastructure name is empty"));
  EXPECT_TRUE(Eventually([&] { return webhook.Allows(Machine("next-id")); }));
  // With no back-off, watches that end at once would number thousands.
  std::this_thread::sleep_for(1s);
  EXPECT_LT(api.Calls().size(), 15);
}

}  // namespace
}  // namespace clustermark::test
