// The chart over its life: the manual's own commands, on both Helms, and from the last release.
#include <regex>

#include "tests/e2e/e2e.h"

namespace clustermark::test::upgrade_test {
namespace {

const json kPreset = {{"teardown", json::array({{{"preset", "IngressController"}}})}};
const json kServer = Named("apps/v1", "Deployment", "clustermark", "clustermark");
const json kValidating = Named("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration",
                               "", "ownership.clustermark.dev");

// Each with its continued lines.
Strings UpgradesIn(const std::string& page) {
  const std::string text = Slurp(InSource(page));
  const std::regex command(R"(helm upgrade clustermark([^\n]*\\\n)*[^\n]*)");
  return {std::sregex_token_iterator(text.begin(), text.end(), command), {}};
}

class Upgrade : public OnCluster {
 protected:
  ~Upgrade() override { cluster.Clustermark({"uninstall", "--yes"}); }

  json PodSpec() { return cluster.Get(kServer)["spec"]["template"]["spec"]; }
  bool CanUpdateRouters() {
    return cluster
               .Kubectl({"auth", "can-i", "--as", "system:serviceaccount:clustermark:clustermark",
                         "update", "ingresscontrollers", "-n", "openshift-ingress-operator"})
               .status == 0;
  }
};

TEST_F(Upgrade, EveryPrintedCommandUndoesAPatchByHandOnBothHelms) {
  for (const auto& [installer, upgrader] : {std::pair(3, 3), {3, 4}, {4, 4}, {4, 3}}) {
    SCOPED_TRACE(fmt::format("installed by Helm {}, upgraded by {}", installer, upgrader));
    Installation installation(cluster, json::object(), installer);
    installation.helm_version = upgrader;
    ASSERT_THAT(installation.Shell("helm version --short").out,
                StartsWith(fmt::format("v{}.", upgrader)));
    const auto patch = [&] {
      return cluster.Kubectl(
          {"patch", "validatingwebhookconfiguration", "ownership.clustermark.dev", "--type", "json",
           "-p", R"([{"op": "replace", "path": "/webhooks/0/failurePolicy", "value": "Ignore"}])"});
    };
    ASSERT_THAT(patch(), Exits(0));
    const std::string advice = cluster.Clustermark({"doctor"}).out;
    const std::size_t start = advice.find("`helm upgrade") + 1;
    Strings commands = {advice.substr(start, advice.find('`', start) - start)};
    for (const char* const page : {"docs/install.md", "docs/runbook.md", "docs/fixtures.md"}) {
      ASSERT_THAT(UpgradesIn(page), Not(IsEmpty())) << page;
      if (installer == upgrader) commands.append_range(UpgradesIn(page));
    }
    for (const std::string& command : commands) {
      patch();
      EXPECT_THAT(installation.Shell("IMAGE=registry.invalid/clustermark:next; " + command),
                  Exits(0, "STATUS: deployed"))
          << command;
      EXPECT_EQ(cluster.Get(kValidating)["webhooks"][0]["failurePolicy"], "Fail") << command;
    }
    ASSERT_THAT(cluster.Clustermark({"uninstall", "--yes"}), Exits(0));
  }
}

TEST_F(Upgrade, FromTheFirstReleaseWithTeardownAndAFixture) {
  const Strings steps = UpgradesIn("CHANGELOG.md");
  ASSERT_THAT(steps, SizeIs(1));
  for (const int version : {3, 4}) {
    Installation installation(cluster, kPreset, version, "tests/released/chart-0.1.0");
    const json parent = cluster.Create(Held(IngressController(), {kTeardown}));
    const json child =
        cluster.Create(Service("openshift-ingress", "router-shard", {{kOwnerLabel, "shard"}}));
    EXPECT_FALSE(CanUpdateRouters());
    EXPECT_TRUE(PodSpec().contains("nodeSelector"));
    // The values of the old chart must be enough, too.
    EXPECT_THAT(
        installation.Shell(
            "helm upgrade clustermark deploy/chart -n clustermark --reuse-values --dry-run=server"),
        Exits(0));

    ASSERT_THAT(installation.Shell("IMAGE=registry.invalid/clustermark:next; " + steps.front()),
                Exits(0));
    EXPECT_FALSE(PodSpec().contains("nodeSelector"));
    auto pod = installation.Start();
    EXPECT_THAT(cluster.Clustermark({"doctor"}), Exits(0));
    cluster.Delete(parent);
    EXPECT_TRUE(Goes(parent));
    EXPECT_FALSE(cluster.Exists(child));
    pod.reset();
    ASSERT_THAT(cluster.Clustermark({"uninstall", "--yes"}), Exits(0));
  }
  const Scratch folder;
  folder.Write("a.json", Slurp(InSource("tests/released/fixture-0.1.0.json")));
  EXPECT_THAT(Clustermark({"replay", folder.Path(), "--update"}), Exits(0));
  EXPECT_THAT(Clustermark({"replay", folder.Path()}), Exits(0, "1 replayed, 0 changed"));
}

TEST_F(Upgrade, NoKindOfNodeIsRequiredAndASelectorCanBeChanged) {
  Installation installation(cluster, json::object());
  EXPECT_FALSE(PodSpec().contains("nodeSelector"));
  EXPECT_THAT(PodSpec()["affinity"].dump(),
              AllOf(HasSubstr("preferred"), Not(HasSubstr("required"))));
  const Outcome applied = installation.Shell(
      "helm get manifest clustermark -n clustermark | oc replace --dry-run=server -f -");
  EXPECT_THAT(applied, Exits(0, "deployment.apps/clustermark replaced"));
  EXPECT_EQ(applied.err, "");
  ASSERT_THAT(installation.Shell("helm upgrade clustermark deploy/chart -n clustermark "
                                 "--reuse-values --set nodeSelector.infra=yes"),
              Exits(0));
  EXPECT_EQ(PodSpec()["nodeSelector"], json({{"infra", "yes"}}));
}

TEST_F(Upgrade, ItSurvivesATeardownNamespaceThatIsMissingOrTerminating) {
  const auto entry = [](const std::string& name_space) {
    return json{
        {"teardown",
         json::array(
             {{{"parent",
                {{"apiVersion", "example.com/v1"}, {"kind", "Tenant"}, {"namespace", name_space}}},
               {"children", json::array({{{"apiVersion", "v1"},
                                          {"kind", "Service"},
                                          {"namespace", name_space},
                                          {"ownerLabel", "example.com/tenant"}}})}}})}};
  };
  cluster.Delete(cluster.Create(Namespace("leaving")));
  Installation installation(cluster, entry("default"));
  for (const std::string name_space : {"absent", "leaving"})
    EXPECT_THAT(installation.Helm(entry(name_space)),
                Exits(0, "The namespace " + name_space + " is missing or terminating"));
  // The release's own namespace is made only after the chart is rendered.
  const Scratch folder;
  EXPECT_THAT(installation.Shell("helm template fresh deploy/chart -n fresh --dry-run=server "
                                 "--take-ownership --set image=a -f " +
                                 folder.Write("values.json", entry("fresh").dump())),
              Exits(0, "clustermark-teardown-0-child-0"));
  cluster.Create(Namespace("absent"));
  EXPECT_THAT(installation.Helm(entry("absent")).out, Not(HasSubstr("is missing")));
  EXPECT_TRUE(cluster.Exists(
      Named("rbac.authorization.k8s.io/v1", "Role", "absent", "clustermark-teardown-0-child-0")));
}

TEST_F(Upgrade, OneCommandBringsTheFixturesOutOfEveryReplica) {
  Installation installation(cluster, {{"record", {{"enabled", true}}}});
  EXPECT_EQ(PodSpec()["volumes"][0]["name"], "record");
  for (const std::string name : {"one", "two"}) {
    json pod = Named("v1", "Pod", "clustermark", name);
    pod["metadata"]["labels"] = cluster.Get(kServer)["spec"]["template"]["metadata"]["labels"];
    cluster.Create(Set(pod, "/spec", PodSpec()));
    EXPECT_TRUE(installation.RunPod(name)->Allows(Machine(kId, "GCP", name)));
  }
  // With no kubelet, this stands in for `oc exec`: it runs the command on that pod's volume.
  const Scratch folder;
  const std::string oc = folder.Write("oc", fmt::format(R"(#!/bin/bash
[[ "$1 $2 $3 $4 $5 $7 $8" == "exec --namespace clustermark --container clustermark -- /usr/bin/clustermark" ]] || exit 1
volume={}$6
shift 8
exec {} "${{@/\/var\/lib\/clustermark/$volume}}"
)",
                                                        installation.Volume(""), kBinary));
  std::filesystem::permissions(oc, std::filesystem::perms::owner_all);
  const auto fetch = [&] {
    return installation.Shell(
        fmt::format("PATH={}:$PATH clustermark fixtures {}", folder.Path(), folder.Path("out")));
  };
  EXPECT_THAT(fetch(), Exits(0, "Saved 1 fixture from one.\nSaved 1 fixture from two."));
  EXPECT_THAT(Clustermark({"replay", folder.Path("out")}), Exits(0, "2 replayed, 0 changed"));

  std::filesystem::remove_all(installation.Volume("one"));
  EXPECT_THAT(fetch(), AllOf(Exits(2, "error: one: `oc exec` failed"),
                             Exits(2, "Saved 1 fixture from two.")));
  folder.Write("oc", "#!/bin/bash\necho '{\"../escaped.json\": \"\"}'");
  EXPECT_THAT(fetch(), Exits(2, "not named as a fixture is"));
  EXPECT_FALSE(std::filesystem::exists(folder.Path("escaped.json")));
}

}  // namespace
}  // namespace clustermark::test::upgrade_test
