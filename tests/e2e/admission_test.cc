#include "tests/e2e/e2e.h"

namespace clustermark::test {
namespace {

const std::string kFinalizer = "machine.machine.openshift.io";

class Admission : public OnCluster {
 protected:
  static void TearDownTestSuite() {
    Pod().reset();
    OnCluster::TearDownTestSuite();
  }

  static std::unique_ptr<Webhook>& Pod() {
    static std::unique_ptr<Webhook> pod;
    return pod;
  }

  Admission() {
    if (Pod()) return;
    for (const json& old : {Machine(kWrongId, "GCP", "old"), MachineSet(kWrongId, "GCP", "old"),
                            Machine(kId, "GCP", "plain")}) {
      cluster.Create(old);
    }
    Pod() = Serve();
    cluster.Register(Pod()->Url());
  }

  Outcome Try(const json& object, const Arguments& more = {}) {
    return cluster.Kubectl(
        Arguments{"create", "--validate=false", "--dry-run=server", "-o", "json", "-f", "-"} + more,
        object.dump());
  }

  json Admitted(const json& object) { return Must(cluster.TryCreate(object, true)); }

  void UsePlatform(const std::string& platform) {
    cluster.SetStatus(Infrastructure(kId, platform));
    ASSERT_TRUE(Eventually([&] {
      return Pod()->Metric(
                 fmt::format(R"(cluster_info{{id="{}",platform="{}"}})", kId, platform)) == 1;
    }));
  }
};

TEST_F(Admission, DeniesAWrongIdOnEveryKind) {
  for (const json& wrong :
       {Machine(kWrongId), Set(Machine(kWrongId), "/metadata/namespace", "default"),
        MachineSet(kWrongId), ControlPlaneMachineSet(kWrongId), ClusterApiMachine(kWrongId),
        Set(ClusterApiMachine(kWrongId), "/kind", "MachineDeployment")}) {
    EXPECT_THAT(Try(wrong),
                AllOf(Exits(1, "(Forbidden)"), Exits(1, "[cluster-id]"), Exits(1, kWrongId)));
  }
  EXPECT_THAT(Try(Set(ClusterApiMachine(kWrongId), "/metadata/namespace", "default")), Exits(0));
}

TEST_F(Admission, TheOtherRulesDenyOrWarn) {
  EXPECT_THAT(Try(WithSpec(Machine(), R"({"labels": {"kubernetes-io-cluster-old": "owned"}})")),
              Exits(1, "[foreign-owner]"));
  EXPECT_THAT(Try(Labelled(IngressController(), "kubernetes-io-cluster-old", "owned")),
              Exits(0, "Warning: [foreign-owner]"));
  EXPECT_THAT(Try(WithSpec(Machine(), R"({"projectID": "other"})")),
              Exits(0, "Warning: [destroy-scope]"));
  EXPECT_THAT(Try(WithSpec(Machine(), R"({"deletionProtection": true})")),
              Exits(0, "Warning: [destroy-blocker]"));
}

TEST_F(Admission, MarksMachinesOnEveryPlatform) {
  for (const std::string& platform : PlatformNames()) {
    SCOPED_TRACE(platform);
    UsePlatform(platform);
    const json stored = Admitted(Machine("", platform));
    json spec = ProviderSpec(platform);
    if (platform == "GCP") spec["labels"][kMark] = "owned";
    if (platform == "OpenStack")
      spec.update({{"serverMetadata", {{"openshiftClusterID", kId}}},
                   {"tags", {"openshiftClusterID=" + kId}}});
    EXPECT_EQ(stored["metadata"]["labels"], json({{kLabel, kId}, {kMark, "owned"}}));
    EXPECT_FALSE(stored["metadata"].contains("finalizers"));
    EXPECT_EQ(stored["spec"]["providerSpec"]["value"], spec);
    EXPECT_THAT(Try(Machine(kWrongId, platform)),
                Exits(platform == "BareMetal" ? 0 : 1, "[cluster-id]"));
  }
  UsePlatform("GCP");
}

TEST_F(Admission, MarksSetsAndIngressControllers) {
  const json set = Admitted(MachineSet());
  EXPECT_EQ(set["metadata"]["labels"][kMark], "owned");
  EXPECT_THAT(set["spec"].dump(), Not(HasSubstr(kMark)));
  EXPECT_THAT(Admitted(ControlPlaneMachineSet()).dump(), Not(HasSubstr(kMark)));
  const json ingress = Admitted(IngressController());
  EXPECT_EQ(ingress["metadata"]["labels"][kMark], "owned");
  EXPECT_EQ(ingress["metadata"]["finalizers"],
            json({"ingresscontroller.operator.openshift.io/finalizer-ingresscontroller"}));
  EXPECT_FALSE(
      Admitted(Set(IngressController(), "/metadata/namespace", "default"))["metadata"].contains(
          "finalizers"));
}

TEST_F(Admission, LeavesTheControlPlaneAlone) {
  const json probe = With(Machine(kWrongId),
                          R"({"metadata": {"name": null, "generateName": "tmp-machine-dry-run"}})");
  EXPECT_EQ(Admitted(probe)["spec"]["providerSpec"]["value"], ProviderSpec("GCP"));
  EXPECT_FALSE(cluster.TryCreate(probe));
  EXPECT_EQ(Admitted(Labelled(Machine(), kRole, "master"))["spec"]["providerSpec"]["value"],
            ProviderSpec("GCP"));
  const Outcome replaced =
      Try(Machine(kWrongId), {"--as", kOperator, "--as-group", "system:masters"});
  ASSERT_THAT(replaced, Exits(0, "Warning: [cluster-id]"));
  EXPECT_EQ(json::parse(replaced.out)["spec"]["providerSpec"]["value"], ProviderSpec("GCP"));
}

TEST_F(Admission, ASecondApplyWritesNothingAndDiffsEmpty) {
  for (const Arguments& mode : {Arguments(), Arguments{"--server-side"}}) {
    const std::string name = mode.empty() ? "client-side" : "server-side";
    for (const json& object :
         {Machine("", "GCP", name), MachineSet(kId, "GCP", name), IngressController(name)}) {
      SCOPED_TRACE(name + object["kind"].dump());
      ASSERT_THAT(cluster.Apply(object, mode), Exits(0));
      const json first = cluster.Get(object);
      ASSERT_THAT(cluster.Apply(object, mode), Exits(0));
      EXPECT_EQ(json::diff(first, cluster.Get(object)), json::array());
      const Outcome diff = cluster.Kubectl(Arguments{"diff", "-f", "-"} + mode, object.dump());
      EXPECT_THAT(diff, Exits(0));
      EXPECT_EQ(diff.out, "");
    }
  }
}

TEST_F(Admission, UpdatesRestoreOrAreDeniedAndDeletionFinishes) {
  const json machine = cluster.Create(Held(Machine(kId, "GCP", "updated"), {kFinalizer}));
  EXPECT_THAT(cluster.TryPatch(machine, Labelled({}, kLabel, kWrongId)).error().message,
              HasSubstr("[cluster-id]"));
  EXPECT_EQ(cluster.Patch(machine, R"({"metadata": {"labels": null}})")["metadata"]["labels"],
            machine["metadata"]["labels"]);
  cluster.Delete(machine);
  EXPECT_FALSE(cluster.TryPatch(machine, Labelled({}, kLabel, kWrongId)));
  cluster.Patch(machine, R"({"metadata": {"finalizers": null}})");
  EXPECT_FALSE(cluster.Exists(machine));
}

TEST_F(Admission, AChangeOfTheControlPlanesNamePrefixIsJudged) {
  UsePlatform("IBMCloud");
  const json set = cluster.Create(ControlPlaneMachineSet());
  EXPECT_THAT(cluster.Kubectl({"patch", "-f", "-", "--type", "merge", "-p",
                               R"({"spec": {"machineNamePrefix": "short"}})"},
                              ControlPlaneMachineSet().dump()),
              Exits(0, "[destroy-scope] spec.machineNamePrefix"));
  cluster.Delete(set);
  UsePlatform("GCP");
}

TEST_F(Admission, OldObjectsCanBeAnnotatedScaledAndDeleted) {
  const auto kubectl = [&](const Arguments& arguments) {
    return cluster.Kubectl(arguments + Arguments{"-n", kMachineApi});
  };
  const Arguments old = {"machines.machine.openshift.io/old",
                         "machinesets.machine.openshift.io/old"};
  EXPECT_THAT(kubectl(Arguments{"annotate"} + old + Arguments{"a=b"}), Exits(0));
  EXPECT_THAT(kubectl(Arguments{"label"} + old + Arguments{"a=b"}),
              Exits(0, "Warning: [cluster-id]"));
  EXPECT_THAT(kubectl({"scale", old[1], "--replicas", "0"}), Exits(0));
  cluster.Patch(MachineSet(kId, "GCP", "old"), R"({"spec": {"replicas": 2}})");
  EXPECT_THAT(kubectl(Arguments{"delete"} + old), Exits(0));
  EXPECT_EQ(cluster.Patch(Machine(kId, "GCP", "plain"),
                          R"({"metadata": {"annotations": {"a": "b"}}})")["metadata"]["generation"],
            1);
}

}  // namespace
}  // namespace clustermark::test
