#include "tests/support/test.h"

namespace clustermark::test {
namespace {

const std::string kMachineFinalizer = "machine.machine.openshift.io";

json Created(const json& object, const Policy& policy = PolicyWith()) {
  return Mutated(ReviewOf(object), policy);
}

json Finalizers(const json& object) {
  return object["metadata"].value("finalizers", json::array());
}

TEST(Edits, AMachineGetsExactlyItsPlatformsEdits) {
  for (const std::string& platform : PlatformNames()) {
    json expected = Labelled(Machine(kId, platform), kMark, "owned");
    json& spec = expected["spec"]["providerSpec"]["value"];
    if (platform == "GCP") spec["labels"][kMark] = "owned";
    if (platform == "OpenStack") {
      spec["serverMetadata"]["openshiftClusterID"] = kId;
      spec["tags"] = {"openshiftClusterID=" + kId};
    }
    EXPECT_EQ(Created(Machine("", platform)), expected);
  }
}

TEST(Edits, NoValueIsOverwritten) {
  json machine = Labelled(Machine(kWrongId), kMark, "shared");
  machine["spec"]["providerSpec"]["value"]["labels"][kMark] = "shared";
  machine["metadata"]["finalizers"] = {"example.com/a", kMachineFinalizer};
  EXPECT_EQ(Created(machine), machine);
}

TEST(Edits, TheMachineFinalizerGoesOnlyWhenAskedForAndWhereItWillBeCleared) {
  const std::string on = "edits: {machine-finalizer: on}";
  EXPECT_EQ(Finalizers(Created(Machine(), PolicyWith(on))), json({kMachineFinalizer}));
  EXPECT_EQ(Finalizers(Created(Machine(), PolicyWith("edits: {owner-finalizer: on}"))),
            json::array());
  for (const json& machine :
       {Set(Machine(), "/metadata/namespace", "other"), Labelled(Machine(), kLabel, ""),
        With(Machine(), R"({"spec": null})"), WithSpec(Machine(), R"({"kind": "Odd"})")}) {
    EXPECT_EQ(Finalizers(Created(machine, PolicyWith(on))), json::array()) << machine;
  }
  for (const char* platform : {"None", "External"}) {
    EXPECT_EQ(Finalizers(Created(Machine(), PolicyWith(on, platform))), json::array());
  }
  EXPECT_EQ(Finalizers(Created(Machine(""),
                               PolicyWith("edits: {fill-label: off, machine-finalizer: on}"))),
            json::array());
}

TEST(Edits, AnyOneSignSparesAControlPlaneProviderSpec) {
  for (const std::string platform : {"GCP", "OpenStack"}) {
    const json machine = Machine(kId, platform);
    const std::string type = "machine.openshift.io/cluster-api-machine-type";
    for (const json& review :
         {ReviewOf(Labelled(machine, kRole, "master")),
          ReviewOf(Labelled(machine, kRole, "control-plane")),
          ReviewOf(Labelled(machine, type, "master")),
          ReviewOf(Labelled(machine, type, "control-plane")),
          ReviewOf(Set(machine, "/metadata/ownerReferences/0/kind", "ControlPlaneMachineSet")),
          ReviewOf(Set(machine, "/metadata/generateName", "tmp-machine-dry-run")),
          ReviewOf(machine, nullptr, kOperator),
          ReviewOf(machine, Labelled(Created(machine), kRole, "master"))}) {
      EXPECT_EQ(Mutated(review)["spec"], machine["spec"]) << review;
      EXPECT_EQ(Mutated(review)["metadata"]["labels"][kMark], "owned");
    }
  }
}

TEST(Edits, SetsGetTheMarkAtMost) {
  EXPECT_EQ(Created(MachineSet("")), Labelled(MachineSet(""), kMark, "owned"));
  EXPECT_EQ(Created(ControlPlaneMachineSet()), ControlPlaneMachineSet());
  EXPECT_EQ(Created(ClusterApiMachine(kId)), ClusterApiMachine(kId));
}

TEST(Edits, AnIngressControllerIsFinalizedOnlyInItsOperatorsNamespace) {
  EXPECT_EQ(Created(IngressController()),
            Set(Labelled(IngressController(), kMark, "owned"), "/metadata/finalizers/0",
                "ingresscontroller.operator.openshift.io/finalizer-ingresscontroller"));
  const json stray = Set(IngressController("default"), "/metadata/namespace", "openshift-ingress");
  EXPECT_EQ(Created(stray), Labelled(stray, kMark, "owned"));
}

TEST(Edits, AnUpdateOnlyRestoresWhatWasThere) {
  const json stored = Set(Created(Machine()), "/metadata/finalizers/0", kMachineFinalizer);
  EXPECT_EQ(Mutated(ReviewOf(Machine(""), stored)),
            With(stored, R"({"metadata": {"finalizers": null}})"));
  EXPECT_THAT(Answer(Phase::kMutate, ReviewOf(Machine(""), stored)).warnings,
              ElementsAre(StartsWith("restored the label")));
  EXPECT_EQ(Mutated(ReviewOf(Machine(), Machine())), Machine());
  EXPECT_EQ(Mutated(ReviewOf(Machine(""), Machine(kWrongId))), Machine(""));
}

TEST(Edits, TerminatingObjectsAndMirrorsAreLeftAlone) {
  const json dying = Terminating(Machine(""));
  EXPECT_EQ(Mutated(ReviewOf(dying, Terminating(Created(Machine())))), dying);
  for (const char* pointer : {"/spec/authoritativeAPI", "/status/authoritativeAPI"}) {
    const json mirror = Set(Machine(""), pointer, "ClusterAPI");
    EXPECT_EQ(Created(mirror), mirror);
  }
  const json migrating = Set(Created(Machine()), "/status/authoritativeAPI", "Migrating");
  EXPECT_EQ(Mutated(ReviewOf(Machine(), migrating)), Machine());
  EXPECT_EQ(Created(dying), dying);
}

TEST(Edits, EachCanBeTurnedOff) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"fill-label", "/metadata/labels/machine.openshift.io~1cluster-api-cluster"},
      {"metadata-mark", "/metadata/labels/" + kMark},
      {"provider-mark", "/spec/providerSpec/value/labels"},
      {"owner-finalizer", "/metadata/finalizers"}};
  for (const auto& [edit, pointer] : cases) {
    const json object = edit == "owner-finalizer" ? IngressController() : Machine("");
    EXPECT_TRUE(Created(object).contains(json::json_pointer(pointer)));
    EXPECT_FALSE(Created(object, PolicyWith("edits: {" + edit + ": off}"))
                     .contains(json::json_pointer(pointer)));
  }
}

TEST(Edits, NoMarkThatTheCloudWouldRefuse) {
  EXPECT_EQ(Created(Machine("Prod"), {{.id = "Prod"}})["spec"], Machine()["spec"]);
  const json full =
      Set(Machine(kId, "OpenStack"), "/spec/providerSpec/value/tags", Strings(50, "tag"));
  EXPECT_EQ(Created(full)["spec"]["providerSpec"]["value"]["tags"].size(), 50);
}

TEST(Edits, OnlyAConfiguredParentGetsTheTeardownFinalizer) {
  const Policy policy = PolicyWith("teardown: [{preset: IngressController}]");
  const json parent = IngressController();
  EXPECT_EQ(Finalizers(Created(parent, policy)).back(), kTeardown);
  EXPECT_EQ(Finalizers(Created(parent)).size(), 1);
  EXPECT_EQ(Finalizers(Created(Set(parent, "/metadata/namespace", "other"), policy)).size(), 0);
  EXPECT_EQ(Finalizers(Mutated(ReviewOf(parent, Created(parent, policy)), policy)).size(), 0);
  EXPECT_EQ(
      Finalizers(
          Created(parent, PolicyWith("teardown: [{preset: IngressController, retired: true}]")))
          .size(),
      1);
}

}  // namespace
}  // namespace clustermark::test
