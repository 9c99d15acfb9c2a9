#include "tests/e2e/e2e.h"

namespace clustermark::test {
namespace {

const std::string kPreDelete = "cluster.open-cluster-management.io/addon-pre-delete";

class Explain : public OnCluster {
 protected:
  Explain() {
    if (!std::filesystem::exists(cluster.Path("controllers.pid"))) cluster.Do({"controllers"});
  }

  json Stuck(const json& object, const Strings& finalizers) {
    json stored = cluster.Create(Held(object, finalizers));
    cluster.Delete(stored);
    return stored;
  }
};

TEST_F(Explain, AnAddOnIsNamedAndItsNamespaceGoesAfterTheGivenCommand) {
  cluster.Create(Namespace("spoke"));
  const json add_on = cluster.Create(Held(Named("addon.open-cluster-management.io/v1alpha1",
                                                "ManagedClusterAddOn", "spoke", "work-manager"),
                                          {kPreDelete}));
  EXPECT_THAT(cluster.Clustermark({"explain", "namespace/spoke"}), Exits(0, "Nothing is stuck."));
  cluster.Delete(Namespace("spoke"));
  ASSERT_TRUE(
      Eventually([&] { return cluster.Get(add_on)["metadata"].contains("deletionTimestamp"); }));

  EXPECT_THAT(cluster.Clustermark({"explain", "namespace/spoke"}),
              AllOf(Exits(1, "─ ManagedClusterAddOn spoke/work-manager, terminating for"),
                    Exits(1, "cleared by: the add-on manager"),
                    Exits(1, R"(waits for: the ManagedCluster "spoke", which is missing)")));
  const json report = json::parse(cluster.Clustermark({"explain", "ns/spoke", "-o", "json"}).out);
  const std::string command = report.at("/contents/0/finalizers/0/release"_json_pointer);
  const auto run = [&](const std::string& more) {
    return Execute({"bash", "-c", R"(clustermark() { "$0" "$@"; }; )" + command + more, kBinary},
                   "", cluster.Environment());
  };
  EXPECT_THAT(run(""), AllOf(Exits(0, "May leak: whatever the hook"), Exits(0, "add --yes")));
  EXPECT_TRUE(cluster.Exists(add_on));
  EXPECT_THAT(run(" --yes"), Exits(0, "Removed."));
  EXPECT_TRUE(Eventually([&] { return !cluster.Exists(Namespace("spoke")); }, 90s));
}

TEST_F(Explain, AMachinesHookAndAStrangersFinalizer) {
  Stuck(Set(Machine(), "/spec/lifecycleHooks/preDrain/0", {{"name", "Quorum"}, {"owner", "etcd"}}),
        {"machine.machine.openshift.io", "example.com/odd"});
  EXPECT_THAT(cluster.Clustermark({"explain", "machine", "prod-x7k2p-worker"}),
              AllOf(Exits(1, R"(the preDrain hook "Quorum")"),
                    Exits(1, "if forced, leaks: the cloud instance"),
                    Exits(1, R"(the field manager "clustermark" set it)")));
}

TEST_F(Explain, ReleaseRefusesAnythingButATerminatingObjectsFinalizer) {
  const auto release = [&](const std::string& object, const std::string& finalizer) {
    return cluster.Clustermark({"release", object, "--finalizer", finalizer, "--yes"});
  };
  const json map =
      cluster.Create(Held(Named("v1", "ConfigMap", "default", "a"), {"a.com/a", "a.com/b"}));
  EXPECT_THAT(release("cm/a", "a.com/a"), Exits(2, "is not being deleted"));
  cluster.Delete(map);
  EXPECT_THAT(release("cm/a", "a.com/c"), Exits(2, "it has a.com/a, a.com/b"));
  EXPECT_THAT(release("cm/b", "a.com/a"), Exits(2, "ConfigMap default/b does not exist"));
  EXPECT_THAT(release("widget/a", "a.com/a"), Exits(2, R"(serves no kind "widget")"));
  EXPECT_THAT(release("a", "a.com/a"), Exits(2, "not KIND/NAME"));
  EXPECT_THAT(release("configmap/a", "a.com/a"), Exits(0));
  EXPECT_EQ(cluster.Finalizers(map), json({"a.com/b"}));
}

TEST_F(Explain, ReleaseTakesSeveralObjectsWithOnePlan) {
  cluster.Create(Namespace("many"));
  const auto map = [](const std::string& name) { return Named("v1", "ConfigMap", "many", name); };
  for (const char* const name : {"a", "b", "c", "d"}) Stuck(map(name), {"a.com/a"});
  cluster.Create(Held(map("live"), {"a.com/a"}));
  const auto release = [&](const Arguments& objects) {
    return cluster.Clustermark(Arguments{"release", "-n", "many", "--finalizer", "a.com/a"} +
                               objects);
  };
  EXPECT_THAT(release({"cm/a", "cm/live", "--yes"}), Exits(2, "live is not being deleted"));
  EXPECT_THAT(release({"cm", "--all"}), Exits(0, "from 4 objects:\n  ConfigMap many/a\n"));
  EXPECT_THAT(release({"cm", "a", "b", "--yes"}), Exits(0, "gone from 2 of 2"));
  EXPECT_THAT(release({"cm", "--all", "--yes"}), Exits(0, "gone from 2 of 2"));
  EXPECT_FALSE(cluster.Exists(map("d")));
  EXPECT_EQ(cluster.Finalizers(map("live")), json({"a.com/a"}));
  EXPECT_THAT(release({"ns", "--all"}), Exits(2, "within a namespace"));
}

TEST_F(Explain, AMissingRightIsNotBlamedOnAWebhook) {
  Stuck(Named("v1", "ConfigMap", "default", "webhook-settings"), {"a.com/a"});
  cluster.Kubectl({"create", "clusterrole", "reader", "--verb", "get,list", "--resource", "*.*"});
  cluster.Kubectl(
      {"create", "clusterrolebinding", "reader", "--clusterrole", "reader", "--user", "reader"});
  const Outcome outcome = cluster.Clustermark(
      {"explain", "cm/webhook-settings", "--kubeconfig", KubeconfigAs("reader")});
  EXPECT_THAT(outcome, Exits(1, "Root cause: The finalizer a.com/a has not been cleared."));
  EXPECT_THAT(outcome.out, Not(HasSubstr("refuses")));
}

TEST_F(Explain, AnObjectThatIsNotBeingDeletedNeedsNoOtherRight) {
  cluster.Create(Named("v1", "ConfigMap", "default", "fine"));
  cluster.Kubectl({"create", "role", "narrow", "--verb", "get", "--resource", "configmaps"});
  cluster.Kubectl({"create", "rolebinding", "narrow", "--role", "narrow", "--user", "narrow"});
  EXPECT_THAT(cluster.Clustermark({"explain", "cm/fine", "--kubeconfig", KubeconfigAs("narrow")}),
              Exits(0, "Nothing is stuck."));
}

TEST_F(Explain, SaysWhereOpenShiftKeepsAnObjectThatTheContextsNamespaceLacks) {
  cluster.Create(IngressController("elsewhere"));
  const Scratch folder;
  const json config =
      Set(json::parse(Slurp(cluster.Kubeconfig())), "/contexts/0/context/namespace", "default");
  const std::string kubeconfig = folder.Write(
      "config",
      Set(config, "/clusters/0/cluster/certificate-authority", cluster.Path("tls/ca.crt")).dump());
  EXPECT_THAT(
      cluster.Clustermark({"explain", "ingresscontroller/elsewhere", "--kubeconfig", kubeconfig}),
      Exits(2, "where OpenShift keeps them; add -n openshift-ingress-operator"));
}

TEST_F(Explain, ReleaseAndUninstallNameANamespaceThatWasForcedAway) {
  cluster.Create(Namespace("forced"));
  const json tenant =
      Stuck(Named("example.com/v1", "Tenant", "forced", "left"), {"a.com/a", kTeardown});
  cluster.Delete(Namespace("forced"));
  ASSERT_TRUE(Eventually([&] {
    const json forced = With(cluster.Get(Namespace("forced")), R"({"spec": {"finalizers": []}})");
    cluster.Kubectl({"replace", "--raw", "/api/v1/namespaces/forced/finalize", "-f", "-"},
                    forced.dump());
    return !cluster.Exists(Namespace("forced"));
  }));
  ASSERT_TRUE(Eventually([&] { return !cluster.TryPatch(tenant, Labelled({}, "a", "b")); }));

  const Arguments release = {"release",     "tenant/left", "-n",   "forced",
                             "--finalizer", "a.com/a",     "--yes"};
  const auto refused = Exits(2, "`kubectl create namespace forced`");
  EXPECT_THAT(cluster.Clustermark(release), refused);
  EXPECT_THAT(cluster.Clustermark({"uninstall", "--yes"}), refused);

  ASSERT_THAT(cluster.Kubectl({"create", "namespace", "forced"}), Exits(0));
  EXPECT_THAT(cluster.Clustermark(release), Exits(0, "Removed."));
  EXPECT_THAT(cluster.Clustermark({"uninstall", "--yes"}), Exits(0));
  EXPECT_FALSE(cluster.Exists(tenant));
}

TEST_F(Explain, APartialLookNeverSaysNothingIsStuck) {
  ASSERT_THAT(cluster.Kubectl({"create", "clusterrole", "visitor", "--verb", "get", "--resource",
                               "namespaces"}),
              Exits(0));
  ASSERT_THAT(cluster.Kubectl({"create", "clusterrolebinding", "visitor", "--clusterrole",
                               "visitor", "--user", "visitor"}),
              Exits(0));
  const Outcome outcome =
      cluster.Clustermark({"explain", "ns/kube-public", "--kubeconfig", KubeconfigAs("visitor")});
  EXPECT_THAT(outcome, Exits(2, "Could not list secrets"));
  EXPECT_THAT(outcome.out, Not(HasSubstr("Nothing is stuck")));
}

TEST_F(Explain, ADeadWebhookAndAnUnavailableApiService) {
  cluster.Create(Namespace("blocked"));
  Stuck(Named("v1", "ConfigMap", "blocked", "held"), {"a.com/a"});
  const json secret = cluster.Create(Named("v1", "Secret", "blocked", "undeleted"));
  const json hook = DeadWebhook({"configmaps", "secrets"});
  // Its Service does not exist, so the API server dials nothing.
  const json service = cluster.Create(With(
      Named("apiregistration.k8s.io/v1", "APIService", "", "v1.gone.example.com"),
      R"({"spec": {"group": "gone.example.com", "version": "v1", "groupPriorityMinimum": 1, "versionPriority": 1,
                   "service": {"namespace": "default", "name": "gone"}}})"));
  ASSERT_TRUE(Eventually([&] { return !cluster.TryPatch(secret, Labelled({}, "a", "b")); }));
  ASSERT_TRUE(Eventually([&] { return cluster.Get(service).dump().contains("ServiceNotFound"); }));
  cluster.Delete(Namespace("blocked"));
  EXPECT_THAT(
      cluster.Clustermark({"explain", "ns/blocked"}),
      AllOf(Exits(1, "No finalizer can come off ConfigMap blocked/held"),
            Exits(1, "Nobody can delete Secret blocked/undeleted"), Exits(1, "dead.example.com"),
            Exits(1, "The API service for gone.example.com/v1 is unavailable")));
  EXPECT_THAT(cluster.Clustermark({"release", "ns/blocked", "--finalizer", "kubernetes", "--yes"}),
              Exits(2, "in etcd"));
  cluster.Delete(hook);

  const auto name = [](std::size_t i) { return Namespace(fmt::format("team-{}", i)); };
  cluster.CreateMany(40, name);
  for (std::size_t i = 0; i < 40; ++i) cluster.Delete(name(i));
  EXPECT_THAT(cluster.Clustermark({"explain", "-A"}).out, Not(HasSubstr("team-")));
  const json cause =
      json::parse(cluster.Clustermark({"explain", "-A", "--stuck-after", "0", "-o", "json"})
                      .out)["rootCauses"][0];
  EXPECT_THAT(cause.value("cause", ""), HasSubstr("gone.example.com/v1 is unavailable"));
  EXPECT_GE(cause["holds"].size(), 40);
  EXPECT_THAT(cause["steps"][0].value("text", ""), HasSubstr("Service default/gone"));
  EXPECT_THAT(Execute({"bash", "-c", cause["steps"][1]["command"]}, "", cluster.Environment()),
              Exits(0));
  EXPECT_TRUE(Eventually([&] { return !cluster.Exists(name(39)); }, 120s, 200ms));
}

}  // namespace
}  // namespace clustermark::test
