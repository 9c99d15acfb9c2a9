// The commands that use a live cluster, beside kubectl on the same real API server.
#include <algorithm>
#include <thread>

#include "base/text.h"
#include "tests/bench/bench.h"
#include "tests/support/control_plane.h"
#include "tests/support/webhook.h"

namespace clustermark::test {
namespace {

Cost Timed(const std::function<void()>& job) {
  const auto start = std::chrono::steady_clock::now();
  job();
  return {std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()};
}

void MakeRouters(ControlPlane& cluster, std::size_t count, const Arguments& finalizers) {
  cluster.CreateMany(4 * count, [&](std::size_t i) {
    const std::string name = fmt::format("r{}", i / 4);
    const json labels = {{kOwnerLabel, name}};
    if (i % 4 == 0) return Set(IngressController(name), "/metadata/finalizers", finalizers);
    return (i % 4 == 1 ? Deployment : Service)("openshift-ingress",
                                               fmt::format("{}-{}", name, i % 4), labels);
  });
}

void BenchTeardown(ControlPlane& cluster, std::size_t count) {
  const Query parents{
      .resource = {"operator.openshift.io/v1", "IngressController", "ingresscontrollers"},
      .name_space = "openshift-ingress-operator"};
  const Arguments children = {"deployments,services", "-n", "openshift-ingress", "-l", kOwnerLabel};
  Cost ours;
  {
    const Scratch folder;
    MakeRouters(cluster, count, {kTeardown});
    const Webhook pod({{"--kubeconfig", cluster.Kubeconfig(), "--audit-interval", "0", "--config",
                        folder.Write("config.yaml", "teardown: [{preset: IngressController}]")}});
    std::this_thread::sleep_for(1s);
    ours = Timed([&] {
      Must(cluster.client().Send(
          {.method = "DELETE", .target = parents.resource.Path(parents.name_space)}));
      Eventually(
          [&] {
            return pod.Metric(R"(teardowns_total{result="finished"})") >=
                   static_cast<double>(count);
          },
          5min, 5ms);
    });
  }
  if (!cluster.Kubectl(Arguments{"get"} + children).out.empty())
    throw std::runtime_error("children are left");
  MakeRouters(cluster, count, {});
  const Cost theirs = Timed([&] {
    cluster.Kubectl(
        {"delete", "--wait=false", "ingresscontrollers", "--all", "-n", parents.name_space});
    cluster.Kubectl(Arguments{"delete", "--wait=false"} + children);
  });
  PrintComparison(fmt::format("teardown, {} with 3 children each", Count(count, "parent")), ours,
                  "kubectl delete", theirs);
}

void BenchExplain(ControlPlane& cluster, Random& random, std::size_t count) {
  const std::string name_space = fmt::format("full-{}", count);
  const json stored = cluster.Create(Named("v1", "Namespace", "", name_space));
  const std::string filling = RandomWord(random, 1000);
  cluster.CreateMany(count, [&](std::size_t i) {
    const std::string name = fmt::format("o{}", i);
    if (i % 4 == 0) return Deployment(name_space, name, {{"app", name}});
    if (i % 4 == 1) return Set(Named("v1", "Secret", name_space, name), "/stringData/key", filling);
    return Set(Named("v1", "ConfigMap", name_space, name), "/data/key", filling);
  });
  cluster.Delete(cluster.Create(Set(Named("addon.open-cluster-management.io/v1alpha1",
                                          "ManagedClusterAddOn", name_space, "culprit"),
                                    "/metadata/finalizers/0",
                                    "cluster.open-cluster-management.io/addon-pre-delete")));
  cluster.Delete(stored);
  std::string kinds(Trim(
      cluster.Kubectl({"api-resources", "--verbs", "list", "--namespaced", "-o", "name"}).out));
  std::ranges::replace(kinds, '\n', ',');
  PrintComparison(
      fmt::format("explain, namespace of {} objects", count),
      Measure({{kBinary, "explain", "ns/" + name_space}, cluster.Environment()}, "culprit", 9),
      "kubectl get, all kinds",
      Measure({{"kubectl", "get", kinds, "-n", name_space}, cluster.Environment()}, "culprit", 9));
}

// A tenth of the namespaces are terminating, and a tenth of their objects are held.
void BenchExplainAll(Random& random, std::size_t namespaces, std::size_t count) {
  ControlPlane cluster;
  const auto place = [](std::size_t i) {
    return Named("v1", "Namespace", "", fmt::format("team-{}", i));
  };
  cluster.CreateMany(namespaces, place);
  const std::string filling = RandomWord(random, 1000);
  const auto is_held = [&](std::size_t i) {
    return i % namespaces % 10 == 0 && i / namespaces % 10 == 0;
  };
  const auto make = [&](std::size_t i) {
    const std::string name_space = place(i % namespaces)["metadata"]["name"];
    const std::string name = fmt::format("o{}", i);
    if (is_held(i))
      return Set(Named("example.com/v1", "Tenant", name_space, name), "/metadata/finalizers/0",
                 "example.com/culprit");
    if (i / namespaces % 4 == 0) return Deployment(name_space, name, {{"app", name}});
    if (i / namespaces % 4 == 1)
      return Set(Named("v1", "Secret", name_space, name), "/stringData/key", filling);
    return Set(Named("v1", "ConfigMap", name_space, name), "/data/key", filling);
  };
  cluster.CreateMany(count, make);
  for (std::size_t i = 0; i < count; ++i) {
    if (is_held(i)) cluster.Delete(make(i));
  }
  for (std::size_t i = 0; i < namespaces; i += 10) cluster.Delete(place(i));
  std::string kinds(Trim(cluster.Kubectl({"api-resources", "--verbs", "list", "-o", "name"}).out));
  std::ranges::replace(kinds, '\n', ',');
  const Cost ours =
      Measure({{kBinary, "explain", "-A", "--stuck-after", "0"}, cluster.Environment()},
              "example.com/culprit", 5);
  for (const std::string format : {"json", "wide"}) {
    PrintComparison(
        fmt::format("explain -A, {} objects in {} namespaces", count, namespaces), ours,
        "kubectl get -A -o " + format,
        Measure({{"kubectl", "get", kinds, "-A", "-o", format}, cluster.Environment()}, "team-1"));
  }
}

void BenchAudit(ControlPlane& cluster, Random& random, std::size_t have, std::size_t count) {
  std::vector<json> machines(count - have);
  for (json& machine : machines)
    machine = With(NewMachine(random, "GCP"), R"({"metadata": {"managedFields": null}})");
  cluster.CreateMany(machines.size(), [&](std::size_t i) { return machines[i]; });
  PrintComparison(fmt::format("audit, {} live Machines, one finding each", count),
                  Measure({{kBinary, "audit", "-o", "json"}, cluster.Environment()},
                          fmt::format("{} warnings", count)),
                  "kubectl get -o json",
                  Measure({{"kubectl", "get", "machines.machine.openshift.io", "-A", "-o", "json"},
                           cluster.Environment()},
                          kId));
}

}  // namespace

void BenchStuck(Random& random) {
  PrintComparisonHead();
  BenchExplainAll(random, 20, 1000);
  BenchExplainAll(random, 200, 20'000);
}

void BenchCluster(Random& random) {
  PrintComparisonHead();
  {
    ControlPlane cluster;
    for (const std::size_t count : {1, 50, 500}) BenchTeardown(cluster, count);
    for (const std::size_t count : {1000, 10'000}) BenchExplain(cluster, random, count);
  }
  ControlPlane cluster;
  BenchAudit(cluster, random, 0, 1000);
  BenchAudit(cluster, random, 1000, 10'000);
}

}  // namespace clustermark::test
