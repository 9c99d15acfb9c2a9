#include "tests/support/listings.h"
#include "tests/support/test.h"

namespace clustermark::test {
namespace {

json Admitted(const json& object) { return Mutated(ReviewOf(object)); }

Outcome Audit(json objects, const Arguments& more = {"-o", "json"},
              const std::string& platform = "GCP") {
  objects.push_back(Infrastructure(kId, platform));
  return Clustermark(Arguments{"audit", "-"} + more, ListOf(objects).dump(2));
}

TEST(AuditDump, ACleanOneClaimsNothingAboutLeaks) {
  EXPECT_THAT(Audit({Admitted(Machine()), Admitted(MachineSet())}, {}),
              AllOf(Exits(0, "2 checked"), Exits(0, "cannot say that nothing will leak")));
}

TEST(AuditDump, DoesNotMutateFirst) {
  EXPECT_THAT(Reported(Audit({Machine("", "GCP", "bare"), Machine(kId, "GCP", "old")})),
              ElementsAre("deny cluster-id bare", "warn missing-mark old"));
}

TEST(AuditDump, NeverAsksForTheMachineControllersFinalizer) {
  const Scratch folder;
  const std::string config = folder.Write("config.yaml", "edits: {machine-finalizer: on}");
  EXPECT_THAT(Audit(json::array({Admitted(Machine())}), {"--strict", "--config", config}),
              Exits(0, "1 checked"));
}

TEST(AuditDump, OffersOurMarkToNothingOfAnotherClusters) {
  EXPECT_THAT(
      Reported(Audit({Machine(kWrongId), Labelled(MachineSet(), "capg-cluster-old", "owned")})),
      AllOf(Contains("deny cluster-id prod-x7k2p-worker"),
            Contains("warn foreign-owner prod-x7k2p-workers"),
            Not(Contains(HasSubstr("missing-mark")))));
}

TEST(AuditDump, GivesOwnerConsequenceAndRepairButNeverARelabelling) {
  const json machine = Set(Machine(kWrongId), "/metadata/ownerReferences/0",
                           {{"kind", "MachineSet"}, {"name", "old"}});
  EXPECT_THAT(Audit({MachineSet(kWrongId), machine, Machine(kWrongId, "GCP", "alone")}, {}).out,
              AllOf(HasSubstr("cannot create Machines once you enforce"),
                    HasSubstr("scale the old one to 0"), HasSubstr("Its owner is MachineSet old."),
                    Not(HasSubstr("Set it to"))));
}

TEST(AuditDump, OpensWithWhatToDoAndGivesEachCauseOnce) {
  json objects = {Machine(kId, "GCP", "unmarked-1"), Machine(kId, "GCP", "unmarked-2"),
                  Admitted(WithSpec(Machine(), R"({"deletionProtection": true})"))};
  for (int i = 0; i < 20; ++i) {
    objects.push_back(Set(Machine(kWrongId, "GCP", fmt::format("old-{}", i)),
                          "/metadata/ownerReferences/0",
                          {{"kind", "MachineSet"}, {"name", "old"}}));
  }
  objects.push_back(Labelled(MachineSet(kWrongId, "GCP", "old"), "capg-cluster-old", "owned"));
  const std::string text = Audit(objects, {}).out;
  EXPECT_THAT(text, StartsWith(R"(What to do first:
  1. Repair or replace what has a wrong cluster id: MachineSet old.
     This prints a set's replacement:
     oc get machinesets.machine.openshift.io old -n openshift-machine-api -o yaml | clustermark fix -
  2. Change the settings that outlast a deletion, in Machine prod-x7k2p-worker.
  3. Run `clustermark backfill`: this cluster's mark is missing from 2 objects [missing-mark].
)"));
  EXPECT_THAT(
      text, AllOf(HasSubstr("20 Machines of this set: old-0, old-1, old-2 and 17 more."),
                  Not(HasSubstr("unmarked-1")), Not(HasSubstr("old-5")), HasSubstr("23 denials")));
  EXPECT_LT(text.find("[cluster-id]"), text.find("[destroy-blocker]"));
}

TEST(AuditDump, AnExemptionMustCoverASetsMachinesToo) {
  const Scratch folder;
  const auto audit = [&](const std::string& who) {
    const std::string config =
        folder.Write("config.yaml", "exemptions: [{rules: [cluster-id], " + who + "}]");
    return Audit(json::array({MachineSet(kWrongId, "GCP", "old")}), {"--config", config});
  };
  EXPECT_THAT(audit("names: [old]"), Exits(1, "cannot create Machines"));
  EXPECT_THAT(audit("names: ['old*']"), Exits(0, "0 denials"));
  EXPECT_THAT(audit("groups: ['system:serviceaccounts:openshift-machine-api']").out,
              AllOf(HasSubstr("scale the old one to 0"), Not(HasSubstr("cannot create Machines"))));
}

TEST(AuditDump, CountsWhatIsExemptedOnlyInASetsMachines) {
  const Scratch folder;
  const std::string config = folder.Write(
      "config.yaml",
      "{edits: {fill-label: off}, exemptions: [{rules: [cluster-id], names: ['s-*']}]}");
  EXPECT_THAT(Audit(json::array({MachineSet("", "GCP", "s")}), {"--config", config}),
              Exits(0, "1 exempted"));
}

TEST(AuditDump, OnOpenStackTheProviderMarkMatters) {
  const json machine = Labelled(Machine(kId, "OpenStack"), "kubernetes-io-cluster-old", "owned");
  EXPECT_THAT(Audit(json::array({machine}), {}, "OpenStack"),
              Exits(0, "serverMetadata.openshiftClusterID is missing"));
}

TEST(AuditDump, FindsOrphansOnlyWhenItHasSeenParents) {
  json objects = {Deployment("openshift-ingress", "router-gone", {{kOwnerLabel, "gone"}}),
                  Service("openshift-ingress", "router-shard", {{kOwnerLabel, "shard"}})};
  EXPECT_THAT(Audit(objects), Exits(0, "no IngressController was read"));
  EXPECT_THAT(Audit(objects, {"--strict"}), Exits(0, "2 checked"));
  objects.push_back(Admitted(IngressController("shard")));
  EXPECT_THAT(Reported(Audit(objects)), ElementsAre("warn orphaned-child router-gone"));
}

TEST(AuditDump, FindsStuckFinalizersOnAnyKind) {
  const json held = Terminating(
      Set(Named("v1", "ConfigMap", "a", "b"), "/metadata/finalizers/0", "example.com/x"));
  EXPECT_THAT(Audit(json::array({held}), {}), Exits(0, "clustermark explain configmap/b -n a"));
  EXPECT_THAT(Audit({held, Admitted(Machine())}, {"--strict", "--stuck-after", "87000h"}),
              Exits(0, "1 checked"));
}

TEST(AuditDump, AppliesForeignOwnerToBalancersAndStorageClasses) {
  const auto storage = [](const char* name, const char* key, const char* value) {
    return Set(Named("storage.k8s.io/v1", "StorageClass", "", name), "/parameters", {{key, value}});
  };
  json service = BalancedService("web", "a.example.com");
  service["metadata"]["annotations"]
         ["service.beta.kubernetes.io/aws-load-balancer-additional-resource-tags"] =
             "team=a, kubernetes.io/cluster/old=owned";
  EXPECT_THAT(
      Reported(Audit({service, storage("legacy", "tagSpecification_1", "KubernetesCluster=old"),
                      storage("reserved", "tagSpecification_1", "kubernetes.io/cluster/old=owned"),
                      storage("disks", "labels", "a=b,kubernetes-io-cluster-old=owned"),
                      storage("fine", "labels", "kubernetes-io-cluster-old=shared")})),
      ElementsAre("deny foreign-owner web", "deny foreign-owner legacy",
                  "warn foreign-owner reserved", "deny foreign-owner disks"));
}

TEST(AuditDump, AMustGatherGivesItsOwnIdAndCountsEachObjectOnce) {
  const Scratch folder;
  folder.Write("cluster-scoped-resources/infrastructures.yaml",
               ListOf(json::array({Infrastructure()})).dump());
  folder.Write("namespaces/machines/a.yaml", Machine(kWrongId).dump());
  folder.Write("namespaces/machines.yaml", ListOf(json::array({Machine(kWrongId)})).dump());
  EXPECT_THAT(Clustermark({"audit", folder.Path()}), Exits(1, "1 checked"));
  folder.Write("second/infrastructure.yaml", Infrastructure("other").dump());
  EXPECT_THAT(Clustermark({"audit", folder.Path()}), Exits(2, "two clusters"));
}

TEST(AuditDump, CountsEveryFindingOfAHugeSetAndPrintsAHundred) {
  const Scratch folder;
  const json set = Set(Admitted(MachineSet()), "/spec/template/spec/providerSpec/value/disks",
                       std::vector(20'000, json::object()));
  const Outcome outcome =
      Audit(json::array({set}),
            {"-o", "json", "--config", folder.Write("c.yaml", "rules: {destroy-blocker: deny}")});
  EXPECT_THAT(outcome, Exits(1, "20000 denials"));
  EXPECT_EQ(Reported(outcome).size(), 100);
}

TEST(AuditDump, AFailedOrPartialExportIsUnreadableBesideAGoodOne) {
  const Scratch folder;
  const json good = ListOf({Infrastructure(), Admitted(Machine())});
  folder.Write("good.json", good.dump());
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "this is empty"},
      {ListOf(json::array()).dump(), "this export is empty"},
      {Set(good, "/metadata/continue", "token").dump(), "one page"},
      {R"({"apiVersion": "v1", "kind": "Status", "code": 403})", "the API server's error"},
      {"Error from server (Forbidden): machines is forbidden: User cannot list\n", "more.yaml"},
      {"error: You must be logged in to the server (Unauthorized)\n", "the API server's error"},
      {"apiVersion: v1\nitems:\n", "cut short"},
      {R"({"apiVersion": "meta.k8s.io/v1", "kind": "Table", "rows": []})", "not the output of"},
      {"NAME   PHASE\nworker Running\n", "not the output of"},
      {Deployment("a", "b", {}).dump().substr(0, 60), "error"}};
  for (const auto& [text, error] : cases) {
    folder.Write("more.yaml", text);
    EXPECT_THAT(Clustermark({"audit", folder.Path()}),
                AllOf(Exits(2, error), Exits(2, "1 unreadable")));
  }
  folder.Write("more.yaml", Set(ListOf(json::array()), "/kind", "PodList").dump());
  EXPECT_THAT(Clustermark({"audit", folder.Path()}), Exits(0, "1 checked"));
}

TEST(AuditDump, DifferingObjectsOfOneNameAreAllJudged) {
  for (const char* naming : {R"({"metadata": {}})", R"({"metadata": {"uid": "same"}})",
                             R"({"metadata": {"name": null, "generateName": "worker-"}})"}) {
    const Scratch folder;
    folder.Write("a.json", With(Admitted(Machine()), naming).dump());
    folder.Write("b.json", With(Machine(kWrongId), naming).dump());
    EXPECT_THAT(Clustermark({"audit", "--infrastructure-name", kId, folder.Path()}),
                AllOf(Exits(1, "b.json:1:"), Exits(1, "2 checked")));
  }
}

TEST(AuditDump, TakesNeitherAMaskedIdNorOneThatIsNotItsOwn) {
  const std::string archive = ListOf({Infrastructure("xxxx-xxxxx"), Admitted(MachineSet())}).dump();
  EXPECT_THAT(Clustermark({"audit", "-"}, archive), Exits(2, "only a masked one"));
  EXPECT_THAT(Clustermark({"audit", "-", "--infrastructure-name", kId}, archive),
              Exits(0, "1 checked"));
  EXPECT_THAT(Audit(json::array({MachineSet()}), {"--infrastructure-name", "other"}),
              Exits(2, R"(that of <stdin> is "prod-x7k2p")"));
}

TEST(AuditDump, WritesAnOpenReport) {
  const json report =
      json::parse(Audit({Machine(kWrongId), Admitted(MachineSet())}, {"-o", "openreports"}).out);
  EXPECT_EQ(report["apiVersion"], "openreports.io/v1alpha1");
  EXPECT_EQ(report["summary"]["fail"], 1);
  EXPECT_EQ(report["summary"]["pass"], 1);
  EXPECT_EQ(report["results"][0]["policy"], "cluster-id");
  EXPECT_EQ(report["results"][0]["resources"][0]["name"], "prod-x7k2p-worker");
}

TEST(AuditDump, ASyntaxErrorThatHidesTheIdIsNamed) {
  EXPECT_THAT(Clustermark({"audit", "-"}, "status:\n\tinfrastructureName: a\n"),
              Exits(2, ":2:1: YAML cannot be indented with tabs"));
}

}  // namespace
}  // namespace clustermark::test
