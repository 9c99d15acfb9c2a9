// Stuck deletions of every kind that `explain` follows, on a real API server and its controllers.
#include "tests/e2e/e2e.h"
#include "tests/support/repository.h"

namespace clustermark::test {
namespace {

constexpr const char* kKinds = R"(ceph.rook.io v1 CephCluster Namespaced
ceph.rook.io v1 CephBlockPool Namespaced
example.com v1 Widget Namespaced
kubevirt.io v1 KubeVirt Namespaced
kubevirt.io v1 VirtualMachine Namespaced
kubevirt.io v1 VirtualMachineInstance Namespaced
snapshot.storage.k8s.io v1 VolumeSnapshot Namespaced
snapshot.storage.k8s.io v1 VolumeSnapshotContent Cluster
argoproj.io v1alpha1 Application Namespaced
metal3.io v1alpha1 BareMetalHost Namespaced
hive.openshift.io v1 ClusterDeployment Namespaced
project.openshift.io v1 Project Cluster
)";
const std::string kMachineFinalizer = "machine.machine.openshift.io";

struct Case {
  // `KIND/NAME`, with its namespace.
  Arguments target;
  // In the first root cause.
  std::string cause;
  // How often the printed steps are run until the object goes. 0 where that takes an operator.
  int rounds = 1;
  // No command may name it.
  std::string spared;
  bool dump_shows_it = true;
};

class StuckCatalogue : public OnCluster {
 protected:
  // With its namespace, and its status.
  json Put(const json& object) {
    const std::string place = object["metadata"].value("namespace", "");
    if (!place.empty() && !cluster.Exists(Named("v1", "ServiceAccount", place, "default"))) {
      std::ignore = cluster.TryCreate(Namespace(place));
      cluster.Create(Named("v1", "ServiceAccount", place, "default"));
    }
    json stored = cluster.Create(object);
    if (object.contains("status")) cluster.SetStatus(object);
    return stored;
  }

  json Stuck(const json& object, const Strings& finalizers) {
    json stored = Put(Held(object, finalizers));
    cluster.Delete(stored);
    return stored;
  }

  static json Map(const std::string& place, const std::string& name = "a") {
    return Named("v1", "ConfigMap", place, name);
  }

  static json OwnedBy(const json& object, const json& owner) {
    return Set(object, "/metadata/ownerReferences/0",
               {{"apiVersion", owner["apiVersion"]},
                {"kind", owner["kind"]},
                {"name", owner["metadata"]["name"]},
                {"uid", owner["metadata"]["uid"]},
                {"blockOwnerDeletion", true}});
  }

  static json Saying(const json& object, const std::string& type, const std::string& status,
                     const std::string& message) {
    return Set(object, "/status/conditions/0",
               {{"type", type}, {"status", status}, {"message", message}});
  }

  static json Pod(const std::string& place, const std::string& node) {
    return With(
        Set(Named("v1", "Pod", place, "user"), "/spec/nodeName", node),
        R"({"metadata": {"labels": {"app": "db"}}, "spec": {"containers": [{"name": "a", "image": "a"}],
                    "volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]}})");
  }

  json StuckClaim(const std::string& place) {
    return Stuck(
        With(
            Named("v1", "PersistentVolumeClaim", place, "data"),
            R"({"spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}})"),
        {"kubernetes.io/pvc-protection"});
  }

  void AddStorage() {
    Put(Saying(Named("v1", "Node", "", "ready"), "Ready", "True", ""));
    Put(Saying(Named("v1", "Node", "", "silent"), "Ready", "Unknown", ""));
    Put(Pod("used", "ready"));
    StuckClaim("used");
    cases.push_back({{"pvc/data", "-n", "used"}, "Pod used/user uses the claim", 0, "release"});

    cluster.Delete(Put(Pod("lost", "vanished")));
    StuckClaim("lost");
    cases.push_back({{"pvc/data", "-n", "lost"}, "Node vanished ", 1, "release"});

    Put(Pod("bound", "silent"));
    const json claim = StuckClaim("bound");
    Stuck(With(Set(Named("v1", "PersistentVolume", "", "disk"), "/spec/claimRef",
                   {{"namespace", "bound"}, {"name", "data"}, {"uid", claim["metadata"]["uid"]}}),
               R"({"status": {"phase": "Bound"}, "spec": {"accessModes": ["ReadWriteOnce"],
                   "capacity": {"storage": "1Gi"}, "hostPath": {"path": "/a"}}})"),
          {"kubernetes.io/pv-protection"});
    // The volume itself waits for a binder, which does not run here.
    cases.push_back({{"pv/disk"}, "Node silent is not ready", 0, "release"});
    cases.push_back({{"pvc/data", "-n", "bound"}, "Node silent is not ready", 1, "release"});

    const std::string prefix = "snapshot.storage.kubernetes.io/volumesnapshot";
    Stuck(Set(Named("snapshot.storage.k8s.io/v1", "VolumeSnapshotContent", "", "content"),
              "/status/error/message", "access denied"),
          {prefix + "content-bound-protection"});
    Stuck(Set(Named("snapshot.storage.k8s.io/v1", "VolumeSnapshot", "snap", "a"),
              "/status/boundVolumeSnapshotContentName", "content"),
          {prefix + "-bound-protection"});
    cases.push_back({{"volumesnapshot/a", "-n", "snap"},
                     "content says: error: access denied",
                     2,
                     "volumesnapshots."});

    Put(Held(Saying(Named("ceph.rook.io/v1", "CephCluster", "ceph", "store"), "DeletionIsBlocked",
                    "True", "waiting for CephBlockPool fast"),
             {"cephcluster.ceph.rook.io"}));
    Put(Held(Saying(Named("ceph.rook.io/v1", "CephBlockPool", "ceph", "fast"), "DeletionIsBlocked",
                    "True", "the pool still holds 3 images"),
             {"cephblockpool.ceph.rook.io"}));
    Put(Held(Named("v1", "Secret", "ceph", "rook-ceph-mon"), {"ceph.rook.io/disaster-protection"}));
    cluster.Delete(Namespace("ceph"));
    cases.push_back({{"namespace/ceph"}, "the pool still holds 3 images", 0, "release"});
  }

  void AddOwners() {
    Put(Held(Named("example.com/v1", "Widget", "team-a", "left-over"), {"example.com/cleanup"}));
    cluster.Delete(
        Named("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", "widgets.example.com"));
    cases.push_back(
        {{"crd/widgets.example.com"}, "The finalizer example.com/cleanup", 1, "customresource"});

    const auto delete_in_foreground = [&](const std::string& place, const std::string& name) {
      cluster.Kubectl(
          {"delete", "configmap", name, "-n", place, "--cascade=foreground", "--wait=false"});
    };
    Put(Held(OwnedBy(Map("front", "child"), Put(Map("front"))), {"front.example.org/hold"}));
    delete_in_foreground("front", "a");
    cases.push_back(
        {{"cm/a", "-n", "front"}, "The finalizer front.example.org/hold", 1, "foregroundDeletion"});

    const json second = Put(OwnedBy(Map("ring", "b"), Put(Map("ring"))));
    Must(cluster.TryPatch(Map("ring"), OwnedBy({}, second)));
    for (const char* const name : {"a", "b"}) delete_in_foreground("ring", name);
    cases.push_back({{"cm/a", "-n", "ring"},
                     "cycle: ConfigMap ring/a -> ConfigMap ring/b -> ConfigMap ring/a"});

    Stuck(Service("openshift-ingress", "router-shard", {{kOwnerLabel, "shard"}}),
          {"service.kubernetes.io/load-balancer-cleanup"});
    Stuck(IngressController(), {kTeardown});
    cases.push_back(
        {{"ingresscontroller/shard"}, "for the cloud controller manager", 2, "ingresscontrollers"});

    Stuck(Map("deployed"), {"deployed.example.org/hold"});
    Stuck(With(Named("argoproj.io/v1alpha1", "Application", "argo", "a"),
               R"({"spec": {"destination": {"name": "in-cluster"}},
              "status": {"resources": [{"kind": "ConfigMap", "namespace": "deployed", "name": "a"}]}})"),
          {"resources-finalizer.argocd.argoproj.io"});
    cases.push_back(
        {{"application/a", "-n", "argo"}, "deployed.example.org/hold", 2, "applications"});

    Stuck(Named("kubevirt.io/v1", "VirtualMachineInstance", "guests", "a"),
          {"kubevirt.io/foregroundDeleteVirtualMachine"});
    Stuck(Named("kubevirt.io/v1", "VirtualMachine", "guests", "a"),
          {"kubevirt.io/virtualMachineControllerFinalize"});
    cases.push_back({{"virtualmachine/a", "-n", "guests"},
                     "foregroundDeleteVirtualMachine has not",
                     2,
                     "virtualmachines."});
  }

  void AddMachines() {
    const auto hooked = [](const std::string& name, const std::string& hook) {
      return Set(Machine(kId, "GCP", name), "/spec/lifecycleHooks/preDrain/0",
                 {{"name", hook}, {"owner", "someone"}});
    };
    Stuck(hooked("hooked", "Backup"), {kMachineFinalizer});
    cases.push_back(
        {{"machines.machine.openshift.io/hooked"}, R"(The preDrain hook "Backup")", 2, "release"});
    Stuck(hooked("master", "EtcdQuorumOperator"), {kMachineFinalizer});
    cases.push_back({{"machines.machine.openshift.io/master"}, "EtcdQuorumOperator", 0, "master"});

    Put(Set(Pod("budget", "draining"), "/status/phase", "Running"));
    Put(With(Named("policy/v1", "PodDisruptionBudget", "budget", "db"),
             R"({"spec": {"minAvailable": 1, "selector": {"matchLabels": {"app": "db"}}}})"));
    Stuck(Set(Machine(kId, "GCP", "drained"), "/status/nodeRef/name", "draining"),
          {kMachineFinalizer});
    cases.push_back({{"machines.machine.openshift.io/drained"},
                     "PodDisruptionBudget budget/db allows no disruption",
                     0,
                     "release"});

    const json machine = Stuck(Machine(kId, "GCP", "refused"), {kMachineFinalizer});
    Put(With(
        Set(Named("v1", "Event", kMachineApi, "refused"), "/involvedObject",
            {{"kind", "Machine"},
             {"namespace", kMachineApi},
             {"name", "refused"},
             {"uid", machine["metadata"]["uid"]}}),
        R"({"type": "Warning", "reason": "FailedDelete", "message": "the instance is protected"})"));
    cases.push_back(
        {{"machines.machine.openshift.io/refused"}, "FailedDelete: the instance is protected"});

    Stuck(Set(Named("metal3.io/v1alpha1", "BareMetalHost", kMachineApi, "host"),
              "/metadata/annotations", {{"baremetalhost.metal3.io/paused", ""}}),
          {"baremetalhost.metal3.io"});
    cases.push_back(
        {{"baremetalhost/host"}, "baremetalhost.metal3.io/paused is there", 2, "release"});
  }

  void AddOperators() {
    Stuck(Map("stranger"), {"gizmo.example.org/hold"});
    cases.push_back(
        {{"cm/a", "-n", "stranger"}, "guess: Deployment tools/gizmo-operator is scaled to 0"});
    Put(Set(Deployment("tools", "gizmo-operator", {}), "/spec/replicas", 0));

    const std::string prefix = "addon.open-cluster-management.io/hosting-";
    Put(Held(Named("addon.open-cluster-management.io/v1alpha1", "ManagedClusterAddOn", "spoke",
                   "policy"),
             {prefix + "manifests-cleanup", prefix + "addon-pre-delete"}));
    Stuck(Named("cluster.open-cluster-management.io/v1", "ManagedCluster", "", "spoke"),
          {"cluster.open-cluster-management.io/api-resource-cleanup"});
    cluster.Delete(Namespace("spoke"));
    cases.push_back({{"project/spoke"}, "for the add-on manager on the hub", 1, "namespaces"});
    cases.push_back(
        {{"managedcluster/spoke"}, "for the add-on manager on the hub", 1, "managedclusters"});

    Stuck(Set(Named("hive.openshift.io/v1", "ClusterDeployment", "hive", "a"),
              "/metadata/annotations", {{"hive.openshift.io/protected-delete", "true"}}),
          {"hive.openshift.io/deprovision"});
    cases.push_back(
        {{"clusterdeployment/a", "-n", "hive"}, "is protected from deletion", 0, "release"});

    for (const auto& [name, finalizer, owner] : std::vector<std::array<std::string, 3>>{
             {"olm", "operators.coreos.com/csv-cleanup", "for OLM"},
             {"velero", "restores.velero.io/external-resources-finalizer", "for Velero"},
             {"tekton", "chains.tekton.dev/pipelinerun", "for Tekton Chains"},
             {"knative", "routes.serving.knative.dev", "for Knative Serving"}}) {
      Stuck(Named("example.com/v1", "Tenant", "known", name), {finalizer});
      cases.push_back({{"tenant/" + name, "-n", "known"}, owner});
    }
  }

  void AddNamespaces() {
    Stuck(Named("kubevirt.io/v1", "KubeVirt", "virt", "kubevirt"), {"foregroundDeleteKubeVirt"});
    cluster.Delete(Namespace("virt"));
    cluster.Kubectl({"replace", "--raw", "/api/v1/namespaces/virt/finalize", "-f", "-"},
                    With(cluster.Get(Namespace("virt")), R"({"spec": {"finalizers": []}})").dump());
    cases.push_back({{"kubevirt/kubevirt", "-n", "virt"}, "It was forced away"});

    cluster.Delete(
        Put(Set(Namespace("spec"), "/spec/finalizers", {"kubernetes", "spec.example.org/hold"})));
    cases.push_back({{"ns/spec"}, "The finalizer spec.example.org/hold"});

    const auto only_in = [](const std::string& place) {
      return json{{"matchLabels", {{"kubernetes.io/metadata.name", place}}}};
    };
    Stuck(Map("guarded"), {"guarded.example.org/hold"});
    // Its Service does not exist, so the API server dials nothing.
    const json hook = With(
        Named("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "", "guard"),
        R"({"webhooks": [{"name": "guard.example.org", "sideEffects": "None", "admissionReviewVersions": ["v1"],
            "clientConfig": {"service": {"namespace": "default", "name": "guard"}},
            "rules": [{"apiGroups": [""], "apiVersions": ["*"], "resources": ["configmaps"], "operations": ["UPDATE"]}]}]})");
    Put(Set(hook, "/webhooks/0/namespaceSelector", only_in("guarded")));
    cases.push_back({{"cm/a", "-n", "guarded"},
                     "ValidatingWebhookConfiguration guard is down, and refuses the writes that a "
                     "deletion needs: its Service default/guard "});

    Stuck(Map("frozen", "0-free"), {"frozen.example.org/hold"});
    Stuck(Map("frozen"), {"frozen.example.org/hold"});
    Put(With(
        Named("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", "", "freeze"),
        R"({"spec": {"validations": [{"expression": "object.metadata.name != 'a'", "reason": "Forbidden"}], "matchConstraints": {"resourceRules":
                 [{"apiGroups": [""], "apiVersions": ["*"], "resources": ["configmaps"], "operations": ["UPDATE"]}]}}})"));
    Put(Set(With(Named("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicyBinding", "",
                       "freeze"),
                 R"({"spec": {"policyName": "freeze", "validationActions": ["Deny"]}})"),
            "/spec/matchResources/namespaceSelector", only_in("frozen")));
    cases.push_back({{"cm/a", "-n", "frozen"}, "ValidatingAdmissionPolicy 'freeze'", 0, "", false});
  }

  json Explain(const Case& each, const Arguments& more = {}) {
    const Outcome outcome =
        cluster.Clustermark(Arguments{"explain", "-o", "json"} + each.target + more);
    return outcome.out.empty() ? json{{"error", outcome.err}} : json::parse(outcome.out);
  }

  static std::string FirstCause(const json& report) {
    return report.value("/rootCauses/0/cause"_json_pointer, report.dump());
  }

  static Strings CommandsOf(const json& report) {
    Strings commands;
    for (const json& cause : report.value("rootCauses", json::array())) {
      for (const json& step : cause["steps"]) {
        if (step["command"].is_string()) commands.push_back(step["command"]);
      }
    }
    return commands;
  }

  void Follow(const Case& each) {
    for (int round = 0; round < each.rounds; ++round) {
      for (const std::string& command : CommandsOf(Explain(each))) {
        const std::string script = R"(clustermark() { "$0" "$@" --yes; }; )" + command;
        // The API server takes a moment to drop a webhook, or to see a new namespace.
        EXPECT_TRUE(Eventually(
            [&] {
              return Execute({"bash", "-c", script, kBinary}, "", cluster.Environment()).status ==
                     0;
            },
            10s))
            << command;
      }
    }
  }

  std::vector<Case> cases;
};

TEST_F(StuckCatalogue, EachNamesItsRootCauseLiveAndInADumpAndItsStepsFreeIt) {
  cluster.AddKinds(kKinds);
  AddStorage();
  AddOwners();
  AddMachines();
  AddOperators();
  AddNamespaces();
  cluster.Do({"controllers"});
  ASSERT_GE(cases.size(), 20);
  for (const Case& each : cases) {
    json report;
    Eventually([&] { return FirstCause(report = Explain(each)).contains(each.cause); }, 20s, 200ms);
    EXPECT_THAT(FirstCause(report), HasSubstr(each.cause));
    if (each.spared.empty()) continue;
    EXPECT_THAT(CommandsOf(report), Not(Contains(HasSubstr(each.spared)))) << each.cause;
  }

  const std::string kinds = cluster.Kubectl({"api-resources", "--verbs", "list", "-o", "name"}).out;
  const Scratch dump;
  dump.Write("all.json", cluster
                             .Kubectl({"get", "-A", "-o", "json", "--show-managed-fields",
                                       ReplaceAll(std::string(Trim(kinds)), "\n", ",")})
                             .out);
  const std::string all = cluster.Clustermark({"explain", "-A", "--stuck-after", "0"}).out;
  for (const Case& each : cases) {
    EXPECT_THAT(all, HasSubstr(each.cause));
    if (!each.dump_shows_it) continue;
    EXPECT_THAT(FirstCause(Explain(each, {"--dump", dump.Path()})), HasSubstr(each.cause));
  }

  for (const Case& each : cases) Follow(each);
  for (const Case& each : cases | std::views::filter(&Case::rounds)) {
    json report;
    EXPECT_TRUE(Eventually([&] { return (report = Explain(each)).contains("error"); }, 90s, 500ms))
        << report.dump(2);
    EXPECT_THAT(report.value("error", ""), ContainsRegex("does not exist|serves no kind"));
  }
}

}  // namespace
}  // namespace clustermark::test
