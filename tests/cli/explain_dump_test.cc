// `explain --dump`, and what an object shows by itself.
#include "tests/support/repository.h"
#include "tests/support/test.h"

namespace clustermark::test {
namespace {

json Stuck(const json& object, const std::string& finalizer) {
  return Terminating(Set(object, "/metadata/finalizers", {finalizer}));
}

Outcome Explain(const json& objects, const Arguments& target) {
  return Clustermark(Arguments{"explain", "--dump", "-"} + target, Yaml(ListOf(objects)));
}

json Tenant(const json& conditions = json::array()) {
  return Set(Stuck(Named("example.com/v1", "Tenant", "a", "b"), "example.com/x"),
             "/status/conditions", conditions);
}

TEST(ExplainDump, TheRootCauseComesFirstAndForceLast) {
  const json claim =
      Stuck(Named("v1", "PersistentVolumeClaim", "a", "data"), "kubernetes.io/pvc-protection");
  const json pod = Terminating(With(Named("v1", "Pod", "a", "user"), R"({"spec": {"nodeName": "one",
      "volumes": [{"persistentVolumeClaim": {"claimName": "data"}}]}})"));
  const json node = Set(Named("v1", "Node", "", "one"), "/status/conditions/0",
                        {{"type", "Ready"}, {"status", "Unknown"}});
  const Outcome outcome = Explain({claim, pod, node}, {"pvc/data"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(
      outcome.out,
      AllOf(StartsWith("Root cause: Node one is not ready"),
            ContainsRegex("Bring the Node back.*└─ Pod a/user, terminating.*Last resort:.*--force"),
            Not(HasSubstr("clustermark release"))));
}

TEST(ExplainDump, SaysWhichKindsItLacksAndForcesNothingThatTheyMayHold) {
  const json claim =
      Stuck(Named("v1", "PersistentVolumeClaim", "a", "data"), "kubernetes.io/pvc-protection");
  EXPECT_THAT(Explain({claim, Named("v1", "Pod", "other", "a")}, {"pvc/data"}).out,
              AllOf(ContainsRegex("The dump lacks events, .*pods in a"),
                    Not(HasSubstr("clustermark release"))));
  const json held =
      Set(Terminating(Named("v1", "Namespace", "", "a")), "/status/conditions/0",
          {{"type", "NamespaceContentRemaining"},
           {"status", "True"},
           {"message",
            "Some resources are remaining: persistentvolumeclaims. has 1 resource instances, "
            "widgets.example.com has 2 resource instances"}});
  EXPECT_THAT(Explain({claim, held}, {"project/a"}).out,
              AllOf(HasSubstr("Objects of widgets.example.com remain"),
                    Not(HasSubstr("Objects of persistent"))));
}

TEST(ExplainDump, ARouterIsForcedOnlyIfWhatItWaitsForWasRead) {
  const json controller = Stuck(
      IngressController(), "ingresscontroller.operator.openshift.io/finalizer-ingresscontroller");
  const json record =
      Named("ingress.operator.openshift.io/v1", "DNSRecord", "openshift-ingress-operator", "other");
  const json router = Named("apps/v1", "Deployment", "openshift-ingress", "other");
  EXPECT_THAT(Explain({controller, record}, {"-A"}).out,
              AllOf(HasSubstr("could not be read"), Not(HasSubstr("clustermark release"))));
  EXPECT_THAT(Explain({controller, record, router}, {"-A"}).out, HasSubstr("clustermark release"));
}

TEST(ExplainDump, ABudgetHoldsOnlyARunningPod) {
  const json machine =
      Set(Stuck(Machine(), "machine.machine.openshift.io"), "/status/nodeRef/name", "one");
  const json budget =
      Set(Named("policy/v1", "PodDisruptionBudget", "a", "all"), "/spec/selector", json::object());
  const json pod = Set(Named("v1", "Pod", "a", "b"), "/spec/nodeName", "one");
  for (const std::string phase : {"Pending", "Running", "Succeeded", "Failed"}) {
    EXPECT_EQ(Explain({machine, budget, Set(pod, "/status/phase", phase)}, {"-A"})
                  .out.contains("allows no disruption"),
              phase == "Running")
        << phase;
  }
}

TEST(ExplainDump, ReadsAMustGathersLayout) {
  const json service = With(
      Named("apiregistration.k8s.io/v1", "APIService", "", "v1.gone.example.com"),
      R"({"spec": {"group": "gone.example.com", "version": "v1", "service": {"namespace": "x", "name": "gone"}},
          "status": {"conditions": [{"type": "Available", "status": "False", "message": "no endpoints"}]}})");
  const json list =
      With(ListOf(json::array({With(Tenant(), R"({"kind": null, "apiVersion": null})")})),
           R"({"apiVersion": "example.com/v1", "kind": "TenantList"})");
  const Repo repo(
      {{"image/namespaces/a/a.yaml", Yaml(Terminating(Named("v1", "Namespace", "", "a")))},
       {"image/namespaces/b/b.yaml", Yaml(Terminating(Named("v1", "Namespace", "", "b")))},
       {"image/namespaces/a/example.com/tenants.yaml", Yaml(list)},
       {"image/namespaces/a/example.com/tenants/b.yaml", Yaml(Tenant())},
       {"image/namespaces/c/core/pods.yaml", Yaml(Named("v1", "Pod", "c", "fine"))},
       {"image/cluster-scoped-resources/apiservices/gone.yaml", Yaml(service)}});
  const Arguments explain = {"explain", "-A", "--dump", "."};
  EXPECT_THAT(repo.Clustermark(explain),
              AllOf(Exits(1,
                          "is unavailable (no endpoints), and no namespace finishes without it.\n  "
                          "It holds Namespace a, Namespace b."),
                    Exits(1, "3 objects stuck, for 2 root causes")));
  EXPECT_THAT(repo.Clustermark(explain + Arguments{"--stuck-after", "87000h"}),
              Exits(0,
                    "3 deletions more recent than --stuck-after. Give it 0 to see them "
                    "all.\nNothing in the dump is stuck"));
  EXPECT_THAT(repo.Clustermark(explain + Arguments{"--stuck-after", "0"}), Exits(1, "3 objects"));
  repo.Add("", {{"cut.yaml", "apiVersion: v1\nitems:\n"}});
  EXPECT_THAT(repo.Clustermark(explain), Exits(2, "cut.yaml"));
}

TEST(ExplainDump, AnObjectOfAnyKindSpeaksOfItsDeletionOnly) {
  const auto says = [](const char* type, const char* status, const char* message) {
    const Outcome outcome =
        Explain(json::array({Tenant({{{"type", type}, {"status", status}, {"message", message}}})}),
                {"tenant/b"});
    return std::pair(outcome.out.contains(message), outcome.out.contains("clustermark release"));
  };
  EXPECT_THAT(says("DeletionIsBlocked", "True", "3 images"), Pair(true, false));
  EXPECT_THAT(says("Ready", "False", "cannot delete: the bucket is not empty"), Pair(true, false));
  for (const char* const message :
       {"bucket contains 1200 objects; refusing to delete", "deleting: volume has 3 snapshots",
        "delete: DependencyViolation", "deletion waits, as it is being used"}) {
    EXPECT_THAT(says("Ready", "False", message), Pair(true, false)) << message;
  }
  EXPECT_THAT(says("Synced", "False", "delete failed: access denied"), Pair(true, true));
  EXPECT_THAT(says("DeletionIsBlocked", "False", "it has no dependents"), Pair(false, true));
  EXPECT_THAT(says("Ready", "True", "all is well"), Pair(false, true));
}

TEST(ExplainDump, OurOwnBlockedTeardownIsNotTakenForHeldData) {
  const json event = With(Named("v1", "Event", "a", "a"), R"({"type": "Warning",
      "reason": "TeardownBlocked", "message": "unable to find Widget",
      "involvedObject": {"kind": "Tenant", "namespace": "a", "name": "b"}})");
  EXPECT_THAT(Explain({Stuck(Tenant(), kTeardown), event}, {"tenant/b"}).out,
              AllOf(HasSubstr("unable to find Widget"), HasSubstr("Repair what it says"),
                    Not(HasSubstr("Save or move"))));
}

TEST(ExplainDump, AnEventOfAnEarlierObjectOfThatNameIsNotShown) {
  const auto event = [](const std::string& uid) {
    return With(Set(Named("v1", "Event", "a", uid), "/involvedObject",
                    {{"kind", "Tenant"}, {"namespace", "a"}, {"name", "b"}, {"uid", uid}}),
                json({{"type", "Warning"}, {"reason", uid}, {"message", "from " + uid}}).dump());
  };
  EXPECT_THAT(Explain({Set(Tenant(), "/metadata/uid", "this"), event("this"), event("earlier")},
                      {"tenant/b"})
                  .out,
              AllOf(HasSubstr("from this"), Not(HasSubstr("from earlier"))));
}

TEST(ExplainDump, AnUnknownFinalizersControllerIsAGuess) {
  const json tenant = Set(
      Tenant(), "/metadata/managedFields/0",
      json::parse(
          R"({"manager": "tenancy", "fieldsV1": {"f:metadata": {"f:finalizers": {"v:\"example.com/x\"": {}}}}})"));
  const json running = Set(Deployment("ops", "tenancy-operator", {}), "/status/readyReplicas", 1);
  EXPECT_THAT(Explain({tenant, running, Deployment("ops", "tenancy-ui", {})}, {"tenant/b"}),
              Exits(1, "this is a guess: Deployment ops/tenancy-operator runs."));
  EXPECT_THAT(Explain({tenant, Deployment("ops", "other", {})}, {"tenant/b"}),
              Exits(1, R"(has "tenancy" or "example" in its name)"));
}

TEST(ExplainDump, SaysWhyAControllerPassesAnObjectBy) {
  const std::string machine = "machine.machine.openshift.io";
  const json add_on =
      Named("addon.open-cluster-management.io/v1alpha1", "ManagedClusterAddOn", "spoke", "a");
  const std::vector<std::pair<json, std::string>> cases = {
      {Stuck(Set(Machine(), "/metadata/namespace", "other"), machine),
       "only in openshift-machine-api"},
      {Stuck(Machine(""), machine), "it ignores a Machine without one"},
      {Stuck(With(Machine(), R"({"spec": null})"), machine), "a providerSpec"},
      {Stuck(Set(Machine(), "/status/authoritativeAPI", "ClusterAPI"), machine),
       "Cluster API, which is in charge"},
      {Stuck(Set(Machine(), "/status/errorMessage", "quota"), machine), "errorMessage: quota"},
      {Stuck(add_on, "addon.open-cluster-management.io/addon-pre-delete"), "RegistrationApplied"},
      {Stuck(Set(ClusterApiMachine(kId), "/metadata/annotations/cluster.x-k8s.io~1paused", ""),
             "machine.cluster.x-k8s.io"),
       "paused is there"}};
  for (const auto& [object, text] : cases)
    EXPECT_THAT(Explain(json::array({object}), {"-A"}), Exits(1, text));
}

TEST(ExplainDump, AChainOfThousandsEndsInGoodOrder) {
  json objects;
  for (int i = 0; i < 3000; ++i) {
    objects.push_back(
        With(Stuck(Named("v1", "ConfigMap", "a", std::to_string(i)), "example.com/x"),
             fmt::format(R"({{"metadata": {{"uid": "{}", "ownerReferences": [{{"uid": "{}"}}]}}}})",
                         i, i - 1)));
  }
  EXPECT_THAT(Clustermark({"explain", "--dump", "-", "cm/0"}, ListOf(objects).dump()),
              Exits(1, "The chain goes on at ConfigMap a/100"));
}

TEST(ExplainDump, AnAuditGivesTheSameRootCause) {
  const json blocked =
      Tenant({{{"type", "DeletionIsBlocked"}, {"status", "True"}, {"message", "3 images"}}});
  const json held =
      Set(Terminating(Named("v1", "Namespace", "", "a")), "/spec/finalizers", {"kubernetes"});
  EXPECT_THAT(
      Clustermark({"audit", "--infrastructure-name", kId, "-"}, ListOf({held, blocked}).dump()).out,
      HasSubstr(
          "It stays until that is cleared.\n  Run `clustermark explain namespace/a`.\n"
          "  Root cause: Tenant a/b says that it cannot go yet. DeletionIsBlocked: 3 images\n"));
}

TEST(ExplainDump, ANamespaceThatOnlyTheDumpLacksCannotBeDeletedByItsSteps) {
  const auto named = [](const char* name) { return Named("v1", "Namespace", "", name); };
  json objects = {Named("v1", "ConfigMap", "a", "b"), named("default"), named("kube-system")};
  EXPECT_THAT(Explain(objects, {"-A"}), Exits(0));
  objects.push_back(named("kube-public"));
  EXPECT_THAT(Explain(objects, {"-A", "--context", "c"}),
              Exits(1,
                    "kubectl create namespace a --context c && kubectl delete --wait=false "
                    "namespace a --context c\n"));
}

TEST(ExplainDump, ANodeThatOnlyTheDumpLacksMakesForceTheLastResort) {
  const json pod = Terminating(Set(Named("v1", "Pod", "a", "b"), "/spec/nodeName", "one"));
  EXPECT_THAT(
      Explain({pod, Named("v1", "Node", "", "two")}, {"pod/b"}).out,
      AllOf(ContainsRegex("Last resort:.*--force"), Not(ContainsRegex("--force.*Last resort"))));
}

TEST(ExplainDump, WhatAnObjectSaysItHoldsComesBeforeWhatItOwns) {
  const json owner =
      Set(Tenant({{{"type", "DeletionIsBlocked"}, {"status", "True"}, {"message", "3 images"}}}),
          "/metadata/uid", "u");
  const json key = Set(Stuck(Named("v1", "Secret", "a", "key"), "example.com/key"),
                       "/metadata/ownerReferences/0/uid", "u");
  EXPECT_THAT(
      Explain({owner, key}, {"tenant/b"}).out,
      AllOf(StartsWith("Root cause: Tenant a/b says"), Not(HasSubstr("clustermark release"))));
}

TEST(ExplainDump, NothingIsForcedThatMayWaitForWhatTheDumpLacks) {
  const json pod = Set(Named("v1", "Pod", "a", "b"), "/spec/nodeName", "one");
  for (const json& object :
       {Stuck(Set(Machine(), "/status/nodeRef/name", "one"), "machine.machine.openshift.io"),
        Stuck(Named("ceph.rook.io/v1", "CephCluster", "a", "b"), "cephcluster.ceph.rook.io"),
        Stuck(With(Named("argoproj.io/v1alpha1", "Application", "a", "b"),
                   R"({"spec": {"destination": {"name": "in-cluster"}},
                       "status": {"resources": [{"kind": "Secret", "namespace": "a", "name": "b"}]}})"),
              "resources-finalizer.argocd.argoproj.io")}) {
    EXPECT_THAT(Explain({object, pod}, {"-A"}).out,
                AllOf(HasSubstr("could not be read"), Not(HasSubstr("clustermark release"))));
  }
}

TEST(ExplainDump, ANamespacesOwnAccountStandsInForWhatTheDumpLacks) {
  for (const char* const type :
       {"NamespaceDeletionContentFailure", "NamespaceDeletionDiscoveryFailure"}) {
    const json held = Set(Terminating(Named("v1", "Namespace", "", "a")), "/status/conditions/0",
                          {{"type", type}, {"status", "True"}, {"message", "the reason"}});
    EXPECT_THAT(
        Explain({held, Named("apiregistration.k8s.io/v1", "APIService", "", "v1.")}, {"ns/a"}).out,
        ContainsRegex("^Root cause: [^\n]*the reason"));
  }
}

TEST(ExplainDump, NoTerminatingObjectIsPassedOver) {
  const json project = Terminating(Named("project.openshift.io/v1", "Project", "", "a"));
  EXPECT_THAT(Explain(json::array({project}), {"-A"}), Exits(1, "It holds Namespace a."));
  EXPECT_THAT(Explain({project, Tenant()}, {"project/a"}), Exits(1, "The finalizer example.com/x"));
  EXPECT_THAT(Explain({project, Set(Tenant(), "/metadata/name", nullptr)}, {"-A"}),
              Exits(2, "no kind or no name"));
  EXPECT_THAT(Explain({project, Set(Tenant(), "/metadata/deletionTimestamp", "6/1/2026")}, {"-A"}),
              Exits(2, "which is no time"));
}

TEST(ExplainDump, AClusterApiMachinesDrainLeadsToItsBudget) {
  EXPECT_THAT(Explain({Stuck(Set(ClusterApiMachine(kId), "/status/nodeRef/name", "one"),
                             "machine.cluster.x-k8s.io"),
                       Set(Named("v1", "Pod", "a", "b"), "/spec/nodeName", "one"),
                       Set(Named("policy/v1", "PodDisruptionBudget", "a", "all"), "/spec/selector",
                           json::object())},
                      {"-A"}),
              Exits(1, "Root cause: PodDisruptionBudget a/all allows no disruption"));
}

TEST(ExplainDump, OurFinalizerIsNoCauseWhileItWaitsForAnother) {
  const json router =
      Set(Named("apps/v1", "Deployment", "openshift-ingress", "router-a"), "/metadata/labels",
          {{"ingresscontroller.operator.openshift.io/owning-ingresscontroller", "a"}});
  const json alone = Stuck(
      Named("operator.openshift.io/v1", "IngressController", "openshift-ingress-operator", "a"),
      "clustermark.dev/teardown");
  EXPECT_THAT(Explain({alone, router}, {"-A"}), Exits(1, "should have deleted"));
  const json shared = Set(alone, "/metadata/finalizers/1", "example.com/x");
  EXPECT_THAT(Explain({shared, router}, {"-A"}).out,
              AllOf(HasSubstr("example.com/x has not been cleared"), Not(HasSubstr("router-a")),
                    Not(HasSubstr("--finalizer clustermark.dev/teardown"))));
}

TEST(ExplainDump, AControllerThatPassesAnObjectByIsNotToBeRestarted) {
  const json stray =
      Stuck(Set(Machine(), "/metadata/namespace", "other"), "machine.machine.openshift.io");
  EXPECT_THAT(Explain(json::array({stray}), {"-A"}).out,
              AllOf(HasSubstr("will not help"), HasSubstr("clustermark release")));
}

TEST(ExplainDump, ACycleIsNotBrokenAtAnObjectThatHoldsData) {
  const auto link = [](const std::string& name, const std::string& owner, const json& conditions) {
    json object = Stuck(Set(Tenant(conditions), "/metadata/name", name), "foregroundDeletion");
    object["metadata"]["uid"] = name;
    return Set(object, "/metadata/ownerReferences/0",
               {{"kind", "Tenant"}, {"name", owner}, {"uid", owner}, {"blockOwnerDeletion", true}});
  };
  const auto explain = [&](const json& conditions) {
    return Explain({link("x", "y", conditions), link("y", "x", conditions)}, {"-A"}).out;
  };
  EXPECT_THAT(explain(json::array()), AllOf(HasSubstr("cycle"), HasSubstr("clustermark release")));
  const json holds = {
      {"type", "DeletionIsBlocked"}, {"status", "True"}, {"message", "pool contains images"}};
  EXPECT_THAT(explain(json::array({holds})),
              AllOf(HasSubstr("cycle"), Not(HasSubstr("clustermark release"))));
}

}  // namespace
}  // namespace clustermark::test
