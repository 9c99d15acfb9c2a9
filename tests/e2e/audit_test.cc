#include "tests/e2e/e2e.h"
#include "tests/support/listings.h"

namespace clustermark::test {
namespace {

class Audit : public OnCluster {
 protected:
  // Each test has a cluster of its own, since it judges all that exists.
  ~Audit() override { TearDownTestSuite(); }
};

TEST_F(Audit, AnOldClusterBeforeEnforcement) {
  cluster.CreateMany(600, [](std::size_t i) {
    return Mutated(ReviewOf(Machine(kId, "GCP", fmt::format("m-{}", i))));
  });
  cluster.Create(With(MachineSet(kWrongId, "GCP", "old"), R"({"metadata": {"labels": null}})"));
  cluster.Create(IngressController("default"));
  cluster.Create(Service("openshift-ingress", "router-default", {{kOwnerLabel, "default"}}));
  cluster.Create(Service("openshift-ingress", "router-gone", {{kOwnerLabel, "gone"}}));
  cluster.Delete(cluster.Create(Namespace("leaving")));
  const Outcome outcome = cluster.Clustermark({"audit", "-o", "json", "--stuck-after", "0"});
  EXPECT_THAT(outcome,
              AllOf(Exits(1, "605 checked"), Exits(1, "cannot create Machines once you enforce")));
  EXPECT_THAT(
      Reported(outcome),
      UnorderedElementsAre("deny cluster-id old", "deny cluster-id old",
                           "warn missing-mark default", "warn missing-finalizer default",
                           "warn orphaned-child router-gone", "warn stuck-finalizer leaving"));
  EXPECT_THAT(cluster.Clustermark({"audit", "-o", "sarif"}).out,
              HasSubstr(R"("uri":"cluster/MachineSet/openshift-machine-api/old")"));

  Installation installation(cluster, json::object());
  const auto pod = installation.RunPod();
  ASSERT_TRUE(pod->Logs("audited"));
  EXPECT_EQ(pod->Metric(R"(audit_findings{rule="cluster-id",severity="deny"})"), 2);
  EXPECT_EQ(pod->Metric(R"(audit_findings{rule="orphaned-child",severity="warn"})"), 1);
  EXPECT_EQ(pod->Metric("audit_unreadable"), 0) << pod->Log();

  ASSERT_THAT(installation.Helm({{"rules", {{"cluster-id", "off"}}}}), Exits(0));
  EXPECT_THAT(cluster.Clustermark({"audit"}),
              Exits(0, "using the config in ConfigMap clustermark/clustermark"));

  // Without the right to see parents, no child may be called an orphan.
  ASSERT_THAT(
      cluster.Kubectl(
          {"patch", "clusterrole", "clustermark", "--type", "json", "-p",
           R"([{"op": "test", "path": "/rules/3/resources/0", "value": "ingresscontrollers"},
                                   {"op": "remove", "path": "/rules/3"}])"}),
      Exits(0));
  const Outcome partial = cluster.Clustermark({"audit", "--kubeconfig", installation.kubeconfig()});
  EXPECT_THAT(partial, Exits(2, "ingresscontrollers.operator.openshift.io: error:"));
  EXPECT_THAT(partial.out, Not(HasSubstr("orphaned-child")));
}

TEST_F(Audit, AHealthChecksSelectorShowsAnOldIdThatOtherKindsHold) {
  cluster.Create(
      Set(Named("autoscaling.openshift.io/v1beta1", "MachineAutoscaler", kMachineApi, "scaler"),
          "/spec/scaleTargetRef/name", "prod-b2c8d-workers"));
  EXPECT_THAT(Reported(cluster.Clustermark({"audit", "-o", "json"})), IsEmpty());
  cluster.Create(
      Set(Named("machine.openshift.io/v1beta1", "MachineHealthCheck", kMachineApi, "health"),
          "/spec/selector/matchLabels", {{kLabel, "prod-b2c8d"}}));
  EXPECT_THAT(Reported(cluster.Clustermark({"audit", "-o", "json"})),
              ElementsAre("warn stale-id health", "warn stale-id scaler"));
}

TEST_F(Audit, TheServersOwnStaysSmallOverTheDensestMachines) {
  if (kIsSanitized) GTEST_SKIP() << "a sanitizer multiplies memory";
  for (int i = 0; i < 8; ++i) {
    const json machine =
        WithSpec(Machine(kId, "GCP", fmt::format("dense-{}", i)), R"({"disks": "DENSE"})");
    Must(cluster.client().Send(
        {.method = "POST",
         .target = "/apis/machine.openshift.io/v1beta1/namespaces/" + kMachineApi + "/machines",
         .body = WithDenseList(machine, "{}", 480'000)}));
  }
  const auto pod = Serve();
  ASSERT_TRUE(pod->Logs("audited"));
  EXPECT_EQ(pod->Metric(R"(audit_findings{rule="destroy-blocker",severity="warn"})"), 8 * 480'000);
  EXPECT_LT(pod->process().Megabytes("VmHWM"), 96);
}

TEST_F(Audit, BackfillMarksOnlyWhatIsOursAndLeaksReadsTheCluster) {
  const std::vector<json> ours = {cluster.Create(GcpMachine("one-off")),
                                  cluster.Create(MachineSet()),
                                  cluster.Create(IngressController())};
  cluster.Delete(cluster.Create(Held(Machine(kId, "GCP", "dying"), {"a.com/a"})));
  const json mirror =
      cluster.Create(Set(Machine(kId, "GCP", "mirror"), "/spec/authoritativeAPI", "ClusterAPI"));
  std::vector<json> others = {
      cluster.Create(Machine(kWrongId, "GCP", "wrong")), cluster.Create(Machine("", "GCP", "bare")),
      cluster.Create(MachineSet(kWrongId, "GCP", "wrong")),
      cluster.Create(ControlPlaneMachineSet()), cluster.Get(Machine(kId, "GCP", "dying"))};
  // Some releases of the CRD drop the field that makes a mirror.
  const bool has_mirrors = mirror["spec"].contains("authoritativeAPI");
  has_mirrors ? others.push_back(mirror) : cluster.Delete(mirror);
  const auto pod = Serve();
  cluster.Register(pod->Url());

  EXPECT_THAT(cluster.Clustermark({"backfill"}), Exits(0, "=owned to 3 objects"));
  for (const char* output : {">&-", ">/dev/full"}) {
    EXPECT_THAT(Execute({"bash", "-c", fmt::format(R"("$0" backfill --yes {})", output), kBinary},
                        "", cluster.Environment()),
                Exits(2, "nothing was changed"));
  }
  EXPECT_EQ(cluster.Get(ours[0]), ours[0]);
  EXPECT_THAT(cluster.Clustermark({"backfill", "--yes"}), Exits(0, "Marked 3 of 3."));
  for (const json& before : ours) {
    const std::string volatile_fields =
        R"({"metadata": {"managedFields": null, "resourceVersion": null}})";
    EXPECT_EQ(With(cluster.Get(before), volatile_fields),
              With(Labelled(before, kMark, "owned"), volatile_fields));
  }
  for (const json& before : others) EXPECT_EQ(cluster.Get(before), before);
  EXPECT_THAT(cluster.Clustermark({"backfill", "--yes"}), Exits(0, "Nothing is to be marked."));
  EXPECT_THAT(cluster.Clustermark({"backfill", "--yes", "--infrastructure-name", kWrongId}),
              Exits(2, "is the context right"));

  const Scratch folder;
  cluster.Create(CsiVolume("data", "pd.csi.storage.gke.io",
                           "projects/prod-project/zones/us-central1-a/disks/pvc-1"));
  const std::string listing = folder.Write(
      "all.json", json({GcpInstance("one-off"), GcpDisk("pvc-1"), GcpDisk("other")}).dump());
  EXPECT_THAT(Reported(cluster.Clustermark({"leaks", "--inventory", listing, "-o", "json"})),
              ElementsAre("deny will-leak one-off", "deny will-leak pvc-1"));
}

TEST_F(Audit, TheLoginsIdIsNeitherOverriddenNorBorrowed) {
  const Scratch folder;
  cluster.Create(GcpMachine("one-off"));
  const Arguments dead = {"--infrastructure",
                          folder.Write("metadata.json", R"({"infraID": "dead-b2c8d"})")};
  const Arguments leaks = {
      "leaks", "-o", "script", "--inventory",
      folder.Write("instances.json", json::array({GcpInstance("one-off")}).dump())};
  for (const Arguments& command : {leaks, Arguments{"audit"}}) {
    const Outcome outcome = cluster.Clustermark(command + dead);
    EXPECT_THAT(outcome, Exits(2, "is the context right"));
    EXPECT_EQ(outcome.out, "");
  }

  const Arguments audit = {"audit", folder.Write("dump.json", MachineSet("other-b2c8d").dump())};
  EXPECT_THAT(cluster.Clustermark(audit), Exits(2, "the files hold no cluster id"));
  EXPECT_THAT(cluster.Clustermark(audit + Arguments{"--context", "local"}),
              Exits(1, "[cluster-id]"));
}

TEST_F(Audit, TheLoginsIdIsNotWrittenIntoAnotherClustersFolder) {
  const Scratch folder;
  const std::string text = Machine("stage-m5n6q").dump();
  const std::string file = folder.Write("stage/sets/a.json", text);
  const std::string metadata = folder.Write("stage/metadata.json", R"({"infraID": "stage-m5n6q"})");
  const std::string doubt = "metadata.json names \"stage-m5n6q\"";
  EXPECT_THAT(cluster.Clustermark({"check", file}), Exits(1, doubt));
  EXPECT_THAT(cluster.Clustermark({"mutate", file}), Exits(2, doubt));
  EXPECT_THAT(cluster.Clustermark({"fix", "--yes", folder.Path("stage/sets/")}), Exits(2, doubt));
  EXPECT_THAT(cluster.Clustermark({"fix", "--yes", file, metadata}), Exits(0, "Nothing is to be"));
  EXPECT_EQ(Slurp(file), text);

  folder.Write("stage/sets/.git", "");
  EXPECT_THAT(cluster.Clustermark({"fix", "--yes", file}), Exits(0, "in 1 file"));
}

}  // namespace
}  // namespace clustermark::test
