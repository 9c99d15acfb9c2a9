#include <sys/resource.h>

#include <atomic>
#include <thread>

#include "system/threads.h"
#include "tests/e2e/e2e.h"

namespace clustermark::test {
namespace {

const json kPreset = {{"preset", "IngressController"}};
const std::string kTenantLabel = "example.com/tenant";

json Tenants(const std::string& name_space, const std::string& deadline = "5m") {
  return {
      {"parent", {{"apiVersion", "example.com/v1"}, {"kind", "Tenant"}, {"namespace", name_space}}},
      {"children", json::array({{{"apiVersion", "apps/v1"},
                                 {"kind", "Deployment"},
                                 {"namespace", "default"},
                                 {"ownerLabel", kTenantLabel}}})},
      {"deadline", deadline}};
}

json Values(const json& entry) { return {{"teardown", json::array({entry})}}; }

json WithCoreChildren(const std::string& kind) {
  json entry = Tenants("default");
  entry["children"][0].update({{"apiVersion", "v1"}, {"kind", kind}});
  return Values(entry);
}

json Tenant(const std::string& name, const std::string& name_space = "default") {
  return Named("example.com/v1", "Tenant", name_space, name);
}

class Teardown : public OnCluster {
 protected:
  struct Router {
    json parent;
    std::vector<json> children;
  };

  Teardown() {
    if (!std::filesystem::exists(cluster.Path("controllers.pid"))) cluster.Do({"controllers"});
  }

  Router MakeRouter(const std::string& name) {
    const json labels = {{kOwnerLabel, name}};
    const json record =
        With(Set(Named("ingress.operator.openshift.io/v1", "DNSRecord",
                       "openshift-ingress-operator", name),
                 "/metadata/labels", labels),
             R"({"spec": {"dnsName": "a.example.com.", "recordType": "A", "recordTTL": 30,
                                          "targets": ["192.0.2.1"], "dnsManagementPolicy": "Managed"}})");
    return {cluster.Create(IngressController(name)),
            {cluster.Create(Deployment("openshift-ingress", "router-" + name, labels)),
             cluster.Create(Service("openshift-ingress", "router-" + name, labels)),
             cluster.Create(record)}};
  }

  void StandInForTheOperator(const json& parent) {
    Must(cluster.TryPatch(parent, Held({}, {kTeardown})));
  }

  bool IsIntact(const json& object) {
    const json found = cluster.Get(object);
    return !found.is_null() && !found["metadata"].contains("deletionTimestamp");
  }

  void ExpectIntact(const std::vector<json>& objects) {
    for (const json& object : objects) EXPECT_TRUE(IsIntact(object)) << object["metadata"]["name"];
  }

  void ExpectGone(const Router& router) {
    EXPECT_TRUE(Goes(router.parent));
    for (const json& child : router.children) EXPECT_FALSE(cluster.Exists(child)) << child["kind"];
  }

  bool Finalized(const json& parent, bool wanted = true) {
    return Eventually(
        [&] { return cluster.Finalizers(parent).dump().contains(kTeardown) == wanted; });
  }
};

TEST_F(Teardown, ARoutersChildrenGoAfterTheOperatorAndNoOthers) {
  Installation installation(cluster, Values(kPreset));
  const auto pod = installation.Start();
  const Router test0 = MakeRouter("test0");
  const Router test1 = MakeRouter("test1");
  const std::vector<json> bystanders = {
      cluster.Create(Deployment("default", "elsewhere", {{kOwnerLabel, "test0"}})),
      cluster.Create(Deployment("openshift-ingress", "prefixed", {{kOwnerLabel, "test0-b"}}))};
  EXPECT_EQ(test0.parent["metadata"]["finalizers"].back(), kTeardown);

  cluster.Delete(test0.parent);
  // Once a later parent is done, the controller has seen this one, and left it to the operator.
  const Router later = MakeRouter("later");
  cluster.Delete(later.parent);
  StandInForTheOperator(later.parent);
  ExpectGone(later);
  ExpectIntact(test0.children);

  StandInForTheOperator(test0.parent);
  ExpectGone(test0);
  ExpectIntact(test1.children);
  ExpectIntact(bystanders);
  EXPECT_TRUE(
      Eventually([&] { return pod->Metric(R"(teardowns_total{result="finished"})") == 2; }));
  EXPECT_THAT(pod->Log(), Not(HasSubstr("forbidden")));
}

TEST_F(Teardown, TwoReplicasAndAKillLoseNothing) {
  Installation installation(cluster, Values(kPreset));
  const auto first = installation.Start();
  const auto second = installation.RunPod();
  std::vector<Router> routers;
  for (int i = 0; i < 20; ++i)
    cluster.Delete(routers.emplace_back(MakeRouter(fmt::format("many-{}", i))).parent);
  const Router survivor = MakeRouter("survivor");
  for (int i = 0; i < 10; ++i) StandInForTheOperator(routers[i].parent);
  for (int i = 0; i < 10; ++i) ExpectGone(routers[i]);

  // Midway: its children are deleted, and one of them lingers.
  const json slow = routers[10].children[1];
  Must(cluster.TryPatch(slow, Held({}, {"example.com/slow"})));
  StandInForTheOperator(routers[10].parent);
  EXPECT_TRUE(Eventually([&] { return !IsIntact(slow); }));
  for (int i = 11; i < 15; ++i) StandInForTheOperator(routers[i].parent);
  first->Kill();
  second->Kill();
  for (int i = 15; i < 20; ++i) StandInForTheOperator(routers[i].parent);
  const auto restarted = installation.RunPod();
  for (int i = 11; i < 20; ++i) ExpectGone(routers[i]);
  EXPECT_TRUE(cluster.Exists(routers[10].parent));
  Must(cluster.TryPatch(slow, Held({}, {})));
  ExpectGone(routers[10]);
  ExpectIntact(survivor.children);
}

TEST_F(Teardown, AChildThatWillNotGoFreesItsParentAtTheDeadline) {
  Installation installation(cluster, Values(Tenants("default", "2s")));
  const auto pod = installation.Start();
  const json parent = cluster.Create(Tenant("stubborn"));
  cluster.Create(
      Held(Deployment("default", "immortal", {{kTenantLabel, "stubborn"}}), {"example.com/never"}));
  cluster.Delete(parent);
  EXPECT_TRUE(Goes(parent));
  EXPECT_THAT(cluster.Kubectl({"get", "events", "--field-selector",
                               "type=Warning,involvedObject.name=stubborn"}),
              AllOf(Exits(0, "TeardownTimedOut"), Exits(0, "leaving Deployment default/immortal")));
  EXPECT_TRUE(
      Eventually([&] { return pod->Metric(R"(teardowns_total{result="timed_out"})") == 1; }));
}

TEST_F(Teardown, ChildrenAreDeletedEvenPastTheDeadlineUnlessKept) {
  Installation installation(cluster, Values(Tenants("default", "1ms")));
  const auto pod = installation.Start();
  const json late = cluster.Create(Tenant("late"));
  const json keeper = cluster.Create(
      Set(Tenant("keeper"), "/metadata/annotations/clustermark.dev~1keep-children", "true"));
  const json doomed = cluster.Create(Deployment("default", "doomed", {{kTenantLabel, "late"}}));
  const json kept = cluster.Create(Deployment("default", "kept", {{kTenantLabel, "keeper"}}));
  const json long_name = cluster.Create(Tenant(std::string(100, 'a')));
  for (const json& parent : {late, keeper, long_name}) {
    cluster.Delete(parent);
    EXPECT_TRUE(Goes(parent));
  }
  EXPECT_FALSE(cluster.Exists(doomed));
  ExpectIntact({kept});
  EXPECT_THAT(pod->Log(), Not(HasSubstr("ran out of time")));
}

TEST_F(Teardown, ALateParentWaitsOutAFailingDelete) {
  cluster.Unregister();
  const Scratch folder;
  const json parent = cluster.Create(Held(Tenant("unlucky"), {kTeardown}));
  const json child = cluster.Create(Deployment("default", "guarded", {{kTenantLabel, "unlucky"}}));
  cluster.Delete(parent);
  const json hook = DeadWebhook({"deployments"});
  std::this_thread::sleep_for(6s);
  const auto pod =
      Serve({"--config", folder.Write("config.json", Values(Tenants("default", "6s")).dump())});
  std::this_thread::sleep_for(2s);
  cluster.Delete(hook);
  EXPECT_TRUE(Goes(parent));
  EXPECT_FALSE(cluster.Exists(child));
}

TEST_F(Teardown, TheFinalizerFollowsTheConfig) {
  cluster.Unregister();
  cluster.Create(Namespace("moved"));
  const json before = cluster.Create(Held(Tenant("before"), {"example.com/other"}));
  const json elsewhere = cluster.Create(Tenant("elsewhere", "moved"));
  Installation installation(cluster, Values(Tenants("default")));
  const auto pod = installation.RunPod();
  EXPECT_TRUE(Finalized(before));
  EXPECT_EQ(cluster.Finalizers(elsewhere), json::array());

  ASSERT_THAT(installation.Helm(Values(Tenants("moved"))), Exits(0, "clustermark uninstall --yes"));
  EXPECT_TRUE(Finalized(elsewhere));
  EXPECT_TRUE(Finalized(before, false));
  EXPECT_EQ(cluster.Finalizers(before), json({"example.com/other"}));

  ASSERT_THAT(installation.Helm(Values(Set(Tenants("moved"), "/retired", true))), Exits(0));
  EXPECT_TRUE(Finalized(elsewhere, false));
}

TEST_F(Teardown, ANamespaceOfParentsIsNotHeld) {
  cluster.Create(Namespace("tenants"));
  Installation installation(cluster, Values(Tenants("tenants")));
  const auto pod = installation.Start();
  EXPECT_TRUE(Finalized(cluster.Create(Tenant("inside", "tenants"))));
  const json child = cluster.Create(Deployment("default", "outside", {{kTenantLabel, "inside"}}));
  cluster.Delete(Namespace("tenants"));
  EXPECT_TRUE(Eventually([&] { return !cluster.Exists(Namespace("tenants")); }, 90s));
  EXPECT_FALSE(cluster.Exists(child));
}

TEST_F(Teardown, AChildKindOfAnotherScopeIsNeverSearched) {
  cluster.Unregister();
  const Scratch folder;
  json entry = Tenants("default", "1s");
  entry["children"][0].merge_patch({{"namespace", nullptr}, {"clusterScoped", true}});
  const auto pod = Serve({"--config", folder.Write("config.json", Values(entry).dump())});
  const json parent = cluster.Create(Held(Tenant("wide"), {kTeardown}));
  const json stranger =
      cluster.Create(Deployment("kube-system", "stranger", {{kTenantLabel, "wide"}}));
  cluster.Delete(parent);
  EXPECT_TRUE(Goes(parent));
  ExpectIntact({stranger});
  EXPECT_TRUE(pod->Logs("must give Deployment a namespace"));
}

TEST_F(Teardown, TwoReplicasNeverTakeASuccessorOfTheSameName) {
  constexpr int kNames = 4;
  static const int kRoundsEach = kIsSanitized ? 50 : 500;
  Installation installation(cluster, Values(Tenants("default")));
  const std::array pods = {installation.RunPod(), installation.RunPod()};
  std::atomic<int> lost = 0;
  ParallelFor(kNames, kNames, [&](std::size_t i) {
    const json tenant = Held(Tenant(fmt::format("reborn-{}", i)), {kTeardown});
    const auto recreate = [&] { return cluster.TryCreate(tenant).has_value(); };
    for (int round = 0; round <= kRoundsEach; ++round) {
      // The create succeeds the moment that the old parent is gone.
      ASSERT_TRUE(Eventually(recreate, 30s, 0ms));
      std::this_thread::sleep_for(10ms);
      if (!IsIntact(tenant)) {
        ++lost;
      } else if (round < kRoundsEach) {
        lost += cluster.TryDelete(tenant) ? 0 : 1;
      }
    }
  });
  EXPECT_EQ(lost, 0) << "of " << kNames * kRoundsEach;
}

TEST_F(Teardown, AServerThatCanStartNoThreadCarriesOnAndCatchesUp) {
  if (kIsSanitized) GTEST_SKIP() << "a sanitizer needs unlimited address space";
  cluster.Unregister();
  const Scratch folder;
  const json parent = cluster.Create(Tenant("patient"));
  const auto pod = Serve({"--audit-interval", "0", "--config", folder.Write("config.json", "{}")});
  const auto wire = pod->Connect();
  const std::string request = PostText("/validate", ReviewOf(Machine()).dump());
  ASSERT_EQ(wire->Ask(request).status, 200);

  // Root has no limit on threads, but each needs room for its stack.
  rlimit limit{static_cast<rlim_t>(pod->process().Megabytes("VmSize") + 4) << 20U, RLIM_INFINITY};
  ASSERT_EQ(prlimit(pod->process().id(), RLIMIT_AS, &limit, nullptr), 0);
  folder.Write("config.json", Values(Tenants("default")).dump());
  EXPECT_TRUE(pod->Logs("a job failed"));
  EXPECT_EQ(wire->Ask(request).status, 200);

  limit.rlim_cur = RLIM_INFINITY;
  ASSERT_EQ(prlimit(pod->process().id(), RLIMIT_AS, &limit, nullptr), 0);
  EXPECT_TRUE(Finalized(parent));
}

TEST_F(Teardown, ALargeFamilyDoesNotDelayASmallOne) {
  Installation installation(cluster, WithCoreChildren("ConfigMap"));
  const auto pod = installation.Start();
  const auto child = [](const std::string& parent, std::size_t i) {
    return Labelled(Named("v1", "ConfigMap", "default", fmt::format("{}-{}", parent, i)),
                    kTenantLabel, parent);
  };
  const auto children_of_large = [&] {
    int count = 0;
    Must(cluster.client().List({.resource = {"v1", "ConfigMap", "configmaps"},
                                .labels = kTenantLabel + "=large",
                                .metadata_only = true},
                               [&](Json) { ++count; }));
    return count;
  };
  const json large = cluster.Create(Tenant("large"));
  const json small = cluster.Create(Tenant("small"));
  cluster.CreateMany(1500, std::bind_front(child, "large"));
  cluster.Create(child("small", 0));

  cluster.Delete(large);
  ASSERT_TRUE(Eventually([&] { return children_of_large() < 1500; }));
  cluster.Delete(small);
  EXPECT_TRUE(Goes(small));
  EXPECT_GT(children_of_large(), 0);
  EXPECT_TRUE(Eventually([&] { return !cluster.Exists(large); }, 120s));
  EXPECT_EQ(children_of_large(), 0);
}

TEST_F(Teardown, AMistypedKindIsNamedAndNeverCountsAsFinished) {
  Installation installation(cluster, WithCoreChildren("Configmap"));
  const auto pod = installation.Start();
  const json parent = cluster.Create(Tenant("typo"));
  const json child =
      cluster.Create(Labelled(Named("v1", "ConfigMap", "default", "typo"), kTenantLabel, "typo"));
  cluster.Delete(parent);

  const std::string cause = "the cluster serves no Configmap in v1; write ConfigMap in v1";
  EXPECT_TRUE(Eventually([&] {
    return cluster.Kubectl({"get", "events", "--field-selector", "involvedObject.name=typo"})
        .out.contains(cause);
  }));
  EXPECT_THAT(cluster.Clustermark({"doctor"}), Exits(1, "FAILED  teardown: teardown[0]: " + cause));
  EXPECT_THAT(cluster.Clustermark({"audit"}), Exits(2, cause));
  EXPECT_TRUE(cluster.Exists(parent));
  EXPECT_EQ(pod->Metric(R"(teardowns_total{result="finished"})"), 0);

  ASSERT_THAT(installation.Helm(WithCoreChildren("ConfigMap")), Exits(0));
  EXPECT_TRUE(Goes(parent));
  EXPECT_FALSE(cluster.Exists(child));
}

}  // namespace
}  // namespace clustermark::test
