#include <atomic>
#include <future>

#include "system/threads.h"
#include "tests/e2e/e2e.h"
#include "tests/support/relay.h"

namespace clustermark::test {
namespace {

class Outage : public OnCluster {};

TEST_F(Outage, WithTheServerDeadOnlyPeoplesMachinesWait) {
  const auto pod = Serve();
  cluster.Register(pod->Url());
  const json set = cluster.Create(MachineSet());
  const json machine = cluster.Create(Held(Machine(), {"machine.machine.openshift.io"}));
  pod->Kill();

  EXPECT_THAT(cluster.Apply(Machine(kWrongId, "GCP", "person")),
              Exits(1, "failed calling webhook"));
  EXPECT_FALSE(cluster.TryPatch(machine, Labelled({}, kLabel, kWrongId)));
  EXPECT_FALSE(cluster.TryPatch(machine, WithSpec({}, R"({"zone": "b"})")));
  EXPECT_FALSE(cluster.TryCreate(ClusterApiMachine(kWrongId)));
  for (const std::string home :
       {"openshift-machine-api", "openshift-cluster-api", "openshift-machine-config-operator"}) {
    const Arguments as = {"--as",           "controller", "--as-group",
                          "system:masters", "--as-group", "system:serviceaccounts:" + home};
    EXPECT_THAT(cluster.Apply(Machine(kId, "GCP", home), as), Exits(0));
    EXPECT_THAT(cluster.Apply(ClusterApiMachine(kId, home), as), Exits(0));
  }
  EXPECT_THAT(cluster.Kubectl({"scale", "-f", "-", "--replicas", "3"}, MachineSet().dump()),
              Exits(0));
  EXPECT_EQ(cluster.Patch(set, R"({"spec": {"replicas": 4}})")["spec"]["replicas"], 4);
  EXPECT_TRUE(cluster.TryCreate(IngressController()));
  EXPECT_TRUE(
      cluster.TryCreate(Set(ClusterApiMachine(kWrongId), "/metadata/namespace", "default")));
  cluster.Delete(machine);
  cluster.Patch(machine, R"({"metadata": {"finalizers": null}})");
  EXPECT_FALSE(cluster.Exists(machine));
}

TEST_F(Outage, AStoppedServerDoesNotBlockTheControlPlaneMachineSet) {
  const auto pod = Serve();
  cluster.Register(pod->Url());
  const json set = cluster.Create(ControlPlaneMachineSet());
  // The operator's own webhook has the default 10 s, in which it sends its probe.
  std::atomic<int> probes = 0;
  const auto probe = [&](std::string_view, const json&) {
    const Outcome sent =
        cluster.Kubectl(Arguments{"create", "--validate=false", "--dry-run=server", "-f", "-"} +
                            AsController(kOperator),
                        ControlPlaneProbe().dump());
    ++probes;
    return json{{"allowed", sent.status == 0}};
  };
  const json hook = RegisterWebhook("Validating", "operator", StartWebhook(probe),
                                    {"controlplanemachinesets"}, {"UPDATE"});
  const auto annotate = [&](const std::string& value) {
    return cluster.TryPatch(set, Set({}, "/metadata/annotations/a", value));
  };
  ASSERT_TRUE(Eventually([&] { return annotate("running") && probes > 0; }));

  pod->process().Signal(SIGSTOP);
  EXPECT_EQ(annotate("stopped").error_or(ApiError()).message, "");
  EXPECT_FALSE(cluster.TryCreate(Machine(kWrongId, "GCP", "person")));
  pod->process().Signal(SIGCONT);
  cluster.Delete(hook);
  listeners.clear();
}

TEST_F(Outage, TheRunbooksFirstCommandAndTheManualsPolicyNeedNoServer) {
  const auto pod = Serve();
  cluster.Register(pod->Url());
  pod->Kill();
  const auto admits = [&](const std::string& id) {
    return cluster.TryCreate(Machine(id, "GCP", "a"), true).has_value();
  };
  EXPECT_FALSE(admits(kWrongId));
  cluster.Kubectl({"delete", "validatingwebhookconfiguration", "ownership.clustermark.dev"});
  EXPECT_TRUE(Eventually([&] { return admits(kWrongId); }));

  const std::string policy = InSource("docs/examples/policy.yaml");
  ASSERT_THAT(cluster.Kubectl({"create", "-f", policy}), Exits(0));
  EXPECT_TRUE(Eventually([&] { return !admits(kWrongId) && admits(kId) && admits(""); }));
  cluster.Kubectl({"delete", "-f", policy});
}

TEST_F(Outage, TwoReplicasRestartInTurnAndNoCreateFails) {
  const auto serve = [&] { return Serve({"--shutdown-delay", "2s", "--audit-interval", "0"}); };
  std::array pods = {serve(), serve()};
  std::array<std::atomic<int>, 2> ready_ports = {pods[0]->address().port, pods[1]->address().port};
  std::atomic<std::size_t> turn = 0;
  const Relay balancer([&](int /*socket*/) {
    const std::size_t first = turn++ % 2;
    const int port = ready_ports.at(first);
    return Address{"127.0.0.1", port != 0 ? port : ready_ports.at(1 - first).load()};
  });
  cluster.Register("https://" + balancer.address().ToString());

  std::atomic<bool> restarted = false;
  std::atomic<int> created = 0;
  std::atomic<int> failed = 0;
  const auto create = [&](std::size_t /*thread*/) {
    while (created < 50'000 && (created < 2000 || !restarted)) {
      const auto answer = cluster.TryCreate(Machine(kId, "GCP", fmt::format("load-{}", created++)));
      // Mutation fails open, so a lost call shows as a missing mark.
      if (!answer || !(*answer)["metadata"]["labels"].contains(kMark)) ++failed;
    }
  };
  const auto load = std::async(std::launch::async, [&] { ParallelFor(4, 4, create); });
  for (std::size_t i = 0; i < pods.size(); ++i) {
    Eventually([&] { return pods.at(i)->Metric("open_connections") > 0; }, 2s);
    pods.at(i)->process().Signal(SIGTERM);
    EXPECT_TRUE(Eventually([&] { return pods.at(i)->Probe("/readyz").status != 200; }));
    ready_ports.at(i) = 0;
    EXPECT_EQ(pods.at(i)->process().Wait().status, 0);
    pods.at(i) = serve();
    ready_ports.at(i) = pods.at(i)->address().port;
  }
  restarted = true;
  load.wait();
  EXPECT_EQ(failed, 0) << "of " << created;
}

TEST_F(Outage, SigtermEndsTheServerWhileTheApiServerIsFrozen) {
  cluster.Unregister();
  const Address api = Must(ParseAddress(cluster.client().server()));
  std::atomic<bool> frozen = false;
  std::atomic<int> waiting = 0;
  // A frozen process's kernel still accepts connections, whose handshakes then hang.
  const Relay relay([&](int /*socket*/) {
    waiting += frozen ? 1 : 0;
    Eventually([&] { return !frozen; });
    return Address(api);
  });
  const Scratch folder;
  Webhook pod(
      {{"--shutdown-delay", "0", "--audit-interval", "0", "--config",
        folder.Write("config.yaml", "{}"), "--kubeconfig",
        cluster.KubeconfigFor(Admin(), {{"server", "https://" + relay.address().ToString()}})}});
  frozen = true;
  folder.Write("config.yaml", "teardown: [{preset: IngressController}]");
  EXPECT_TRUE(Eventually([&] { return waiting > 0; }));
  pod.process().Signal(SIGTERM);
  // A handshake gives up by itself after 10 s.
  EXPECT_TRUE(Eventually([&] { return pod.process().HasExited(); }, 7s));
  frozen = false;
  EXPECT_EQ(pod.process().Wait().status, 0);
}

TEST_F(Outage, TheIdOutlastsTheApiServerAndARotatedToken) {
  cluster.Unregister();
  const Scratch folder;
  const json account = Named("v1", "ServiceAccount", "default", "reader");
  cluster.Create(account);
  ASSERT_THAT(cluster.Kubectl({"create", "clusterrolebinding", "reader", "--clusterrole",
                               "cluster-admin", "--serviceaccount", "default:reader"}),
              Exits(0));
  const std::string token = folder.Write("token", cluster.ServiceAccountToken("default", "reader"));
  const Webhook pod({{"--kubeconfig", cluster.KubeconfigFor({{"tokenFile", token}})}});

  // A new account of the same name voids the old token.
  cluster.Delete(account);
  cluster.Create(account);
  folder.Write("token", cluster.ServiceAccountToken("default", "reader"));
  cluster.Do({"stop-api"});
  EXPECT_TRUE(pod.Logs("keeping the last good id"));
  EXPECT_TRUE(pod.Allows(Machine()));
  EXPECT_FALSE(pod.Allows(Machine(kWrongId)));
  EXPECT_EQ(pod.Probe("/readyz").status, 200);

  cluster.Do({"start-api"});
  EXPECT_TRUE(Eventually([&] {
    return cluster.TryPatch(Infrastructure(), Infrastructure("next-id"), "/status").has_value();
  }));
  EXPECT_TRUE(Eventually([&] { return pod.Allows(Machine("next-id")); }, 60s));
  cluster.SetStatus(Infrastructure());
}

}  // namespace
}  // namespace clustermark::test
