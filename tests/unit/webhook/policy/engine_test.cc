#include "tests/support/test.h"

namespace clustermark::test {
namespace {

bool Allowed(const json& review, const std::string& config = "") {
  return Answer(Phase::kValidate, review, PolicyWith(config)).Allowed();
}

json Probe(bool dry_run) {
  const json machine =
      With(Machine(kWrongId), R"({"metadata": {"generateName": "tmp-machine-dry-run"}})");
  return Set(ReviewOf(machine), "/request/dryRun", dry_run);
}

TEST(Engine, AnOldViolationOnlyWarns) {
  for (const json& old : {Machine(kWrongId), Machine(""), MachineSet(kWrongId)}) {
    const json review = ReviewOf(Labelled(old, "team", "a"), old);
    EXPECT_TRUE(Allowed(review));
    EXPECT_THAT(Findings(review), Contains("warn cluster-id " + kLabelField));
  }
}

TEST(Engine, ANewViolationIsDeniedEvenWhileTerminating) {
  EXPECT_FALSE(Allowed(ReviewOf(Machine(kWrongId), Machine())));
  EXPECT_FALSE(Allowed(ReviewOf(Machine("third"), Machine(kWrongId))));
  EXPECT_FALSE(Allowed(ReviewOf(Terminating(Machine(kWrongId)), Terminating(Machine()))));
  EXPECT_FALSE(Allowed(ReviewOf(Terminating(Machine("")), Terminating(Machine()))));
  EXPECT_FALSE(Allowed(ReviewOf(Machine(""), Machine(kWrongId))));
  EXPECT_FALSE(Allowed(ReviewOf(Machine(kWrongId), Machine(kWrongId, "BareMetal"))));
}

TEST(Engine, ViolationsAreComparedByValueAndCountNotByIndex) {
  const auto tagged = [](const Strings& tags) {
    return Set(Machine(kId, "OpenStack"), "/spec/providerSpec/value/tags", tags);
  };
  const std::string foreign = "openshiftClusterID=old";
  EXPECT_TRUE(Allowed(ReviewOf(tagged({"new", foreign}), tagged({foreign}))));
  EXPECT_FALSE(Allowed(ReviewOf(tagged({"openshiftClusterID=other"}), tagged({foreign}))));
  EXPECT_FALSE(Allowed(ReviewOf(tagged({foreign, foreign}), tagged({foreign}))));
}

TEST(Engine, FindingsAreBoundedButANewViolationAmongThousandsIsDenied) {
  const auto tagged = [](const Strings& tags) {
    return Set(Machine(kId, "OpenStack"), "/spec/providerSpec/value/tags", tags);
  };
  const Strings old(5000, "openshiftClusterID=old");
  const json review = ReviewOf(tagged(old + Strings{"openshiftClusterID=new"}), tagged(old));
  const Response response = Answer(Phase::kValidate, review);
  EXPECT_THAT(response.denial, HasSubstr("tags[5000]"));
  ASSERT_EQ(response.findings.size(), 101);
  EXPECT_THAT(response.findings[99].Headline(), HasSubstr("(and 4900 more of this rule)"));
  EXPECT_TRUE(Allowed(ReviewOf(tagged(old), tagged(old))));
}

TEST(Engine, TheProbeIsExemptOnlyAsADryRun) {
  EXPECT_TRUE(Allowed(Probe(true)));
  EXPECT_FALSE(Allowed(Probe(false)));
  EXPECT_FALSE(Allowed(Set(ReviewOf(Machine(kWrongId)), "/request/dryRun", true)));
}

TEST(Engine, TheControlPlaneOperatorIsOnlyWarned) {
  EXPECT_THAT(Findings(ReviewOf(Machine(kWrongId), nullptr, kOperator)),
              ElementsAre("warn cluster-id " + kLabelField));
  EXPECT_FALSE(Allowed(ReviewOf(Machine(kWrongId), nullptr,
                                "system:serviceaccount:other:control-plane-machine-set-operator")));
}

TEST(Engine, TheConfigSetsSeverities) {
  const json wrong = ReviewOf(Machine(kWrongId));
  const json blocker = ReviewOf(WithSpec(Machine(), R"({"deletionProtection": true})"));
  EXPECT_THAT(Findings(wrong, PolicyWith("mode: warn")), ElementsAre(StartsWith("warn")));
  EXPECT_THAT(Findings(wrong, PolicyWith("rules: {cluster-id: warn}")),
              ElementsAre(StartsWith("warn")));
  EXPECT_THAT(Findings(wrong, PolicyWith("rules: {cluster-id: off}")), IsEmpty());
  EXPECT_FALSE(Allowed(blocker, "rules: {destroy-blocker: deny}"));
  EXPECT_TRUE(Allowed(blocker, "{mode: warn, rules: {destroy-blocker: deny}}"));
}

TEST(Engine, AnExemptionNeedsEveryListToMatch) {
  const json review = ReviewOf(Machine(kWrongId, "GCP", "legacy-1"));
  const std::vector<std::pair<std::string, bool>> cases = {
      {"rules: [cluster-id], names: ['legacy-*']", true},
      {"rules: [cluster-id], names: ['legacy']", false},
      {"rules: [foreign-owner], names: ['legacy-*']", false},
      {"rules: [cluster-id], namespaces: [openshift-*], users: [admin]", true},
      {"rules: [cluster-id], namespaces: [other], users: [admin]", false},
      {"rules: [cluster-id], names: ['*'], users: [other]", false},
      {"rules: [cluster-id], groups: ['system:auth*']", true},
      {"rules: [cluster-id], groups: [ops]", false},
  };
  for (const auto& [exemption, allowed] : cases) {
    EXPECT_EQ(Allowed(review, "exemptions: [{" + exemption + "}]"), allowed) << exemption;
  }
}

TEST(Engine, AnExemptionCoversUntilTheEndOfItsLastDay) {
  const auto allowed = [](const std::string& last_day, const std::string& now) {
    Policy policy =
        PolicyWith("exemptions: [{rules: [cluster-id], names: ['*'], expires: " + last_day + "}]");
    policy.now = ParseTime(now).value_or(Time());
    return Answer(Phase::kValidate, ReviewOf(Machine(kWrongId)), policy).Allowed();
  };
  EXPECT_TRUE(allowed("2027-01-31", "2027-01-31T23:59:59Z"));
  EXPECT_FALSE(allowed("2027-01-31", "2027-02-01T00:00:00Z"));
  EXPECT_TRUE(allowed("9999-12-31", "2027-02-01T00:00:00Z"));
}

TEST(Engine, OtherKindsOperationsAndSubresourcesPassUntouched) {
  const json wrong = ReviewOf(Machine(kWrongId));
  for (const json& review :
       {ReviewOf(Set(Machine(kWrongId), "/apiVersion", "example.com/v1")),
        Set(wrong, "/request/operation", "DELETE"), Set(wrong, "/request/subResource", "status")}) {
    EXPECT_THAT(Findings(review), IsEmpty());
    EXPECT_EQ(Answer(Phase::kMutate, review).patch.operations(), JsonTree::array());
  }
}

TEST(Engine, WithoutAnIdItAdmitsWithAWarning) {
  const json review = ReviewOf(Machine(kWrongId));
  const Response response = Answer(Phase::kValidate, review, {});
  EXPECT_TRUE(response.Allowed());
  EXPECT_THAT(response.warnings, ElementsAre(HasSubstr("--allow-untagged-cloud")));
  EXPECT_EQ(Answer(Phase::kMutate, review, {}).patch.operations(), JsonTree::array());
}

}  // namespace
}  // namespace clustermark::test
