#include "tests/support/test.h"

namespace clustermark::test {
namespace {

const std::string kDenied = "deny cluster-id ";

TEST(ClusterId, AcceptsOnlyTheExactId) {
  EXPECT_THAT(FindingsOnCreate(Machine()), IsEmpty());
  for (const json& label : {json(kWrongId), json("prod"), json("PROD-X7K2P"), json(kId + " "),
                            json(""), json(nullptr), json(7)}) {
    json machine = Machine();
    machine["metadata"]["labels"][kLabel] = label;
    EXPECT_THAT(FindingsOnCreate(machine), ElementsAre(kDenied + kLabelField)) << label;
  }
  EXPECT_THAT(FindingsOnCreate(Machine("")), ElementsAre(kDenied + kLabelField));
}

TEST(ClusterId, SaysFieldValueConsequenceAndRemedy) {
  EXPECT_EQ(Answer(Phase::kValidate, ReviewOf(Machine(kWrongId))).denial,
            "Machine openshift-machine-api/prod-x7k2p-worker:\n  [cluster-id] " + kLabelField +
                R"( is "prod-x7k2p-invalid", but this cluster's id is "prod-x7k2p". Destroy finds )"
                R"(instances by that id, so one could outlive the cluster and keep costing money. )"
                R"(Set it to "prod-x7k2p".)");
}

TEST(ClusterId, DeniesEverywhereButOnBareMetal) {
  for (const std::string& platform : PlatformNames()) {
    const json machine = Set(Machine(kWrongId, platform), "/metadata/namespace", "elsewhere");
    EXPECT_THAT(
        FindingsOnCreate(machine),
        ElementsAre((platform == "BareMetal" ? "warn cluster-id " : kDenied) + kLabelField));
  }
}

TEST(ClusterId, LooksAtEveryPartOfASet) {
  const std::string key = "[\"" + kLabel + "\"]";
  EXPECT_THAT(FindingsOnCreate(MachineSet(kWrongId)),
              ElementsAre(kDenied + kLabelField, kDenied + "spec.selector.matchLabels" + key,
                          kDenied + "spec.template." + kLabelField));
  EXPECT_THAT(
      FindingsOnCreate(ControlPlaneMachineSet(kWrongId)),
      ElementsAre(kDenied + "spec.selector.matchLabels" + key,
                  kDenied + "spec.template.machines_v1beta1_machine_openshift_io." + kLabelField));
  EXPECT_THAT(FindingsOnCreate(MachineSet("")), IsEmpty());
}

TEST(ClusterId, ReadsSelectorExpressions) {
  const auto judge = [](const std::string& test, const Strings& values,
                        const std::string& key = kLabel) {
    return FindingsOnCreate(Set(MachineSet(), "/spec/selector/matchExpressions/0",
                                {{"key", key}, {"operator", test}, {"values", values}}));
  };
  const std::string at = kDenied + "spec.selector.matchExpressions[0].";
  EXPECT_THAT(judge("In", {kId, kWrongId}), ElementsAre(at + "values[1]"));
  EXPECT_THAT(judge("NotIn", {kId}), ElementsAre(at + "operator"));
  EXPECT_THAT(judge("DoesNotExist", {}), ElementsAre(at + "operator"));
  EXPECT_THAT(judge("NotIn", {kWrongId}), IsEmpty());
  EXPECT_THAT(judge("Exists", {}), IsEmpty());
  EXPECT_THAT(judge("In", {kWrongId}, "another"), IsEmpty());
}

TEST(ClusterId, JudgesClusterApiOnlyInItsNamespace) {
  for (const char* kind : {"Machine", "MachineSet", "MachineDeployment"}) {
    const json object = Set(ClusterApiMachine(kWrongId), "/kind", kind);
    EXPECT_THAT(FindingsOnCreate(object), ElementsAre(kDenied + "spec.clusterName"));
    EXPECT_THAT(FindingsOnCreate(Set(object, "/metadata/namespace", "hosted")), IsEmpty());
  }
  EXPECT_THAT(FindingsOnCreate(ClusterApiMachine(kId)), IsEmpty());
  EXPECT_THAT(
      FindingsOnCreate(Set(ClusterApiMachine(kId), "/spec/template/spec/clusterName", kWrongId)),
      ElementsAre(kDenied + "spec.template.spec.clusterName"));
}

TEST(ClusterId, AMirrorMayLackTheLabelButNotHaveAWrongOne) {
  const auto mirror = [](const std::string& id) {
    return Set(Machine(id), "/spec/authoritativeAPI", "ClusterAPI");
  };
  EXPECT_THAT(FindingsOnCreate(mirror("")), IsEmpty());
  EXPECT_THAT(FindingsOnCreate(mirror(kWrongId)), ElementsAre(kDenied + kLabelField));
}

TEST(ClusterId, NeverSuggestsRelabellingALiveOrOwnedMachine) {
  const json owned = Set(Machine(kWrongId), "/metadata/ownerReferences/0",
                         {{"kind", "MachineSet"}, {"name", "old"}});
  EXPECT_THAT(Answer(Phase::kValidate, ReviewOf(owned)).denial,
              AllOf(HasSubstr("Replace MachineSet \"old\""), Not(HasSubstr("Set it to"))));
  EXPECT_THAT(Answer(Phase::kValidate, ReviewOf(Machine(kWrongId), Machine())).denial,
              AllOf(HasSubstr("replace it with a new one"), Not(HasSubstr("Set it to"))));
}

}  // namespace
}  // namespace clustermark::test
