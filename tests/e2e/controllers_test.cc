// The test plays OpenShift's own controllers, making the calls that they make.
#include "tests/e2e/e2e.h"
#include "tests/support/repository.h"

namespace clustermark::test {
namespace {

const std::string kMachineControllers =
    "system:serviceaccount:openshift-machine-api:machine-api-controllers";

class Controllers : public OnCluster {
 protected:
  Controllers() { cluster.Register(pod->Url()); }

  ApiResult<json> CreateAs(const std::string& user, const json& machine, bool dry_run = false) {
    const json identity = {
        {"as", user}, {"as-groups", {"system:masters", "system:serviceaccounts:" + kMachineApi}}};
    const auto client =
        Must(KubeClient::Connect({cluster.KubeconfigFor(With(Admin(), identity.dump()))}));
    const Resource machines{"machine.openshift.io/v1beta1", "Machine", "machines"};
    return client
        ->Send({.method = "POST",
                .target = machines.Path(kMachineApi) + (dry_run ? "?dryRun=All" : ""),
                .body = machine.dump()})
        .transform([](const JsonDocument& answer) { return json::parse(answer.root().Dump()); });
  }

  // One pass of the MachineSet controller. Gives the denials of its creates, joined.
  std::string ScaleUp(const json& set, int replicas) {
    json machine = set["spec"]["template"];
    machine.update({{"apiVersion", set["apiVersion"]}, {"kind", "Machine"}});
    machine["metadata"]["generateName"] = set["metadata"].value("name", "") + "-";
    machine["metadata"]["ownerReferences"][0] = {{"apiVersion", set["apiVersion"]},
                                                 {"kind", "MachineSet"},
                                                 {"name", set["metadata"]["name"]},
                                                 {"uid", set["metadata"]["uid"]}};
    Strings denials;
    for (auto count = MachinesOf(set).size(); std::cmp_less(count, replicas); ++count) {
      const auto created = CreateAs(kMachineControllers, machine);
      if (!created) denials.push_back(created.error().message);
    }
    return fmt::to_string(fmt::join(denials, "; "));
  }

  json MachinesOf(const json& set) {
    Strings selector;
    for (const auto& [key, value] : set["spec"]["selector"]["matchLabels"].items()) {
      selector.push_back(key + "=" + value.get<std::string>());
    }
    return json::parse(cluster
                           .Kubectl({"get", "machines.machine.openshift.io", "-A", "-o", "json",
                                     "-l", fmt::to_string(fmt::join(selector, ","))})
                           .out)["items"];
  }

  std::unique_ptr<Webhook> pod = Serve();
};

TEST_F(Controllers, ASetScalesExactlyAndItsMachinesAwaitTheirControllersFinalizer) {
  const json set = cluster.Create(MachineSet());
  for (int pass = 0; pass < 2; ++pass) EXPECT_EQ(ScaleUp(set, 5), "");
  const json machines = MachinesOf(set);
  EXPECT_EQ(machines.size(), 5);
  for (const json& machine : machines) {
    EXPECT_EQ(machine["spec"]["providerSpec"]["value"]["labels"][kMark], "owned");
    EXPECT_FALSE(machine["metadata"].contains("finalizers"));
  }
}

TEST_F(Controllers, ABlockedSetShowsItsDenialsInOneEvent) {
  cluster.Unregister();
  const json set = cluster.Create(MachineSet(kWrongId, "GCP", "blocked"));
  cluster.Register(pod->Url());
  const std::string joined = ScaleUp(set, 4);
  EXPECT_THAT(joined, AllOf(HasSubstr("\"" + kWrongId + "\""), HasSubstr("\"" + kId + "\"")));
  EXPECT_THAT(MachinesOf(set), IsEmpty());

  json event = With(Named("events.k8s.io/v1", "Event", kMachineApi, "blocked"), R"({
      "eventTime": "2026-01-01T00:00:00.000000Z", "type": "Warning", "reason": "ReconcileError",
      "action": "Reconcile", "reportingController": "machineset", "reportingInstance": "one"})");
  event["regarding"] = {{"kind", "MachineSet"}, {"namespace", kMachineApi}, {"name", "blocked"}};
  event["note"] = "failed to sync machines: " + joined;
  EXPECT_EQ(cluster.TryCreate(event).error_or(ApiError()).message, "");
}

TEST_F(Controllers, TheRunbookReplacesAMislabelledSet) {
  cluster.Unregister();
  const json old_set = cluster.Create(SetOf(kOldId));
  ASSERT_EQ(ScaleUp(old_set, 2), "");
  cluster.Register(pod->Url());
  ASSERT_NE(ScaleUp(old_set, 3), "");

  const std::string runbook = Slurp(InSource("docs/runbook.md"));
  const std::size_t start = runbook.find("oc -n openshift-machine-api get machineset");
  const std::string steps = runbook.substr(start, runbook.find("```", start) - start);
  const Scratch folder;
  ASSERT_THAT(Execute({"bash", "-eo", "pipefail", "-c",
                       R"(cd "$1"; oc() { kubectl "$@"; }; clustermark() { "$0" "$@"; }; )" +
                           ReplaceAll(steps, "NAME", "prod-b2c8d-workers"),
                       kBinary, folder.Path()},
                      "", cluster.Environment()),
              Exits(0, "created"));
  EXPECT_FALSE(cluster.Exists(old_set));
  const json new_set =
      json::parse(cluster.Kubectl({"get", "-f", folder.Path("new.yaml"), "-o", "json"}).out);
  EXPECT_THAT(MachinesOf(new_set), IsEmpty());
  EXPECT_EQ(ScaleUp(new_set, 3), "");
  EXPECT_THAT(MachinesOf(new_set).dump(),
              AllOf(HasSubstr("prod-x7k2p-network"), Not(HasSubstr(kOldId))));
}

TEST_F(Controllers, TheControlPlaneProbeEqualsEveryMaster) {
  for (const std::string& platform : PlatformNames()) {
    SCOPED_TRACE(platform);
    cluster.SetStatus(Infrastructure(kId, platform));
    ASSERT_TRUE(Eventually([&] {
      return pod->Metric(fmt::format(R"(cluster_info{{id="{}",platform="{}"}})", kId, platform)) ==
             1;
    }));
    const auto master = [&](const std::string& name) {
      return Labelled(
          Machine(kId, platform, fmt::format("{}-{}{}", kId, Lowercase(platform), name)), kRole,
          "master");
    };
    const json probe = Must(CreateAs(kOperator, ControlPlaneProbe(platform), true));
    EXPECT_EQ(probe["spec"]["providerSpec"]["value"], ProviderSpec(platform));
    for (const json& stored :
         {cluster.Create(master("-by-hand")), Must(CreateAs(kOperator, master("-replacement")))}) {
      EXPECT_EQ(stored["spec"]["providerSpec"], probe["spec"]["providerSpec"]);
    }
  }
  cluster.SetStatus(Infrastructure());
}

}  // namespace
}  // namespace clustermark::test
