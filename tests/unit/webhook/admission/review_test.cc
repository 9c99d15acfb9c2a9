#include "admission/review.h"

#include <tuple>

#include "base/text.h"
#include "tests/support/test.h"

namespace clustermark::test {
namespace {

json Encoded(Phase phase, const json& sent, const Policy& policy = PolicyWith()) {
  const Parsed parsed(sent);
  const Review review = Must(DecodeReview(parsed.root()));
  return json::parse(EncodeResponse(review, Respond(phase, review, policy)));
}

TEST(Review, NamesWhatIsMalformed) {
  const std::vector<std::tuple<std::string, json, std::string>> cases = {
      {"/kind", "Pod", R"(kind is "Pod")"},
      {"/apiVersion", "v2", R"(apiVersion is "v2")"},
      {"/request", nullptr, "request is null"},
      {"/request/uid", 7, "request.uid is 7"},
      {"/request/operation", "PATCH", R"(request.operation is "PATCH")"},
      {"/request/operation", "UPDATE", "request.oldObject is null"},
      {"/request/object", json::array(), "request.object is a list"},
      {"/request/dryRun", "true", "not a boolean"},
  };
  for (const auto& [pointer, value, error] : cases) {
    const Parsed parsed(Set(ReviewOf(Machine()), pointer, value));
    EXPECT_THAT(DecodeReview(parsed.root()).error_or("accepted"), HasSubstr(error));
  }
}

TEST(Response, ADenialIsStatus403WithNoPatch) {
  const json sent = ReviewOf(Machine(kWrongId));
  json response = Encoded(Phase::kValidate, sent)["response"];
  response["status"].erase("message");
  EXPECT_EQ(response, json({{"uid", sent["request"]["uid"]},
                            {"allowed", false},
                            {"status", {{"code", 403}, {"reason", "Forbidden"}}},
                            {"auditAnnotations", {{"denied", "cluster-id"}}}}));
}

TEST(Response, ADenialToAControllerIsShortAndHasBothIds) {
  const auto denial = [](const json& machine, const Policy& policy = PolicyWith()) {
    const json review = Set(ReviewOf(machine), "/request/userInfo/groups/0",
                            "system:serviceaccounts:" + kMachineApi);
    return Encoded(Phase::kValidate, review, policy)["response"]["status"].value("message", "");
  };
  EXPECT_EQ(
      denial(Machine(kWrongId)),
      R"([cluster-id] names cluster "prod-x7k2p-invalid", not "prod-x7k2p"; run clustermark audit)");

  const std::string ours(41, 'a');
  const std::string theirs(63, 'b');
  const json foreign =
      Set(Machine(ours), "/spec/providerSpec/value/labels", {{"capg-cluster-" + theirs, "owned"}});
  for (const json& machine : {Machine(theirs), foreign}) {
    EXPECT_THAT(denial(machine, {{.id = ours}}),
                AllOf(HasSubstr(ours), HasSubstr(theirs), testing::SizeIs(testing::Le(170))));
  }
  std::string accented;
  for (int i = 0; i < 200; ++i) accented += "\xC3\xA9";
  for (const json& machine : {Machine(""), Machine(accented), Machine("a" + accented)}) {
    EXPECT_THAT(denial(machine), AllOf(HasSubstr(kId), testing::SizeIs(testing::Le(170))));
  }
}

TEST(Response, MutationPatchesAndNeverDenies) {
  const json reply = Encoded(Phase::kMutate, ReviewOf(MachineSet(kWrongId)));
  EXPECT_EQ(reply["apiVersion"], "admission.k8s.io/v1");
  EXPECT_EQ(reply["response"]["allowed"], true);
  EXPECT_EQ(reply["response"]["patchType"], "JSONPatch");
  EXPECT_EQ(
      DecodeBase64(reply["response"].value("patch", "")),
      R"([{"op":"add","path":"/metadata/labels/kubernetes-io-cluster-prod-x7k2p","value":"owned"}])");
}

TEST(Response, NamesTheExemptionThatWasUsed) {
  const Policy policy =
      PolicyWith("exemptions: [{rules: [cluster-id], names: ['*'], reason: adopted}]");
  EXPECT_EQ(Encoded(Phase::kValidate, ReviewOf(Machine(kWrongId)),
                    policy)["response"]["auditAnnotations"],
            json({{"exempted", "exemptions[0] (cluster-id): adopted"}}));
}

TEST(Response, WarningsAreSingleLinesWithinTheApiServersBudget) {
  json machine = Machine();
  for (int i = 0; i < 100; ++i)
    machine = Labelled(machine, fmt::format("capg-cluster-a\n{}", i), "owned");
  const Strings warnings = Answer(Phase::kValidate, ReviewOf(machine)).warnings;
  const std::string all = fmt::to_string(fmt::join(warnings, ""));
  EXPECT_LT(all.size(), 4096);
  EXPECT_THAT(all, Not(HasSubstr("\n")));
  EXPECT_THAT(warnings.back(), HasSubstr("more warnings"));
}

}  // namespace
}  // namespace clustermark::test
