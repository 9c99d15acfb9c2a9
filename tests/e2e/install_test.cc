#include "base/text.h"
#include "tests/e2e/e2e.h"

namespace clustermark::test {
namespace {

const json kWithTeardown = {{"teardown", json::array({{{"preset", "IngressController"}}})}};

json Registration(const std::string& phase) {
  return Named("admissionregistration.k8s.io/v1", phase + "WebhookConfiguration", "",
               "ownership.clustermark.dev");
}

class Install : public OnCluster {
 protected:
  Outcome Doctor() { return cluster.Clustermark({"doctor"}); }

  void Edit(const json& object, const std::string& pointer, const json& value) {
    Must(cluster.TryPatch(object, Set(cluster.Get(object), pointer, value)));
  }

  bool Can(const Arguments& what) {
    return cluster
               .Kubectl(Arguments{"auth", "can-i", "--as",
                                  "system:serviceaccount:clustermark:clustermark"} +
                        what)
               .status == 0;
  }
};

TEST_F(Install, EveryCertificateModeIsAcceptedAtTheRestrictedLevel) {
  Installation installation(cluster, json::object());
  Must(cluster.TryPatch(Namespace("clustermark"),
                        Labelled({}, "pod-security.kubernetes.io/warn", "restricted")));
  for (const std::string source : {"service-ca", "cert-manager", "secret"}) {
    MustRun({"helm", "uninstall", "clustermark", "-n", "clustermark"}, "", cluster.Environment());
    const Outcome installed = installation.Helm(
        {{"certificates", {{"source", source}}}, {"monitoring", {{"enabled", true}}}});
    EXPECT_THAT(installed, Exits(0, "STATUS: deployed"));
    EXPECT_THAT(installed.err, Not(HasSubstr("PodSecurity")));
    EXPECT_EQ(cluster.Get(Registration("Validating")).dump().contains("\"caBundle\""),
              source == "secret");
  }
  EXPECT_THAT(cluster.Apply(Deployment("clustermark", "lax", json::object()), {"--dry-run=server"}),
              Exits(0, "PodSecurity"));
  EXPECT_THAT(installation.Helm({{"image", nullptr}}), Exits(1, "image is required"));
}

TEST_F(Install, RightsAndFailurePoliciesFollowTheValues) {
  Installation installation(cluster, {{"mode", "warn"}});
  EXPECT_THAT(cluster.Get(Registration("Validating"))["webhooks"].dump(),
              Not(HasSubstr("\"Fail\"")));
  EXPECT_FALSE(Can({"patch", "ingresscontrollers", "-n", "openshift-ingress-operator"}));
  EXPECT_FALSE(Can({"delete", "deployments", "-n", "openshift-ingress"}));
  EXPECT_FALSE(Can({"list", "secrets"}));
  const auto pod = installation.Start();
  EXPECT_THAT(Doctor(), Exits(0, "admitted with a warning, as configured"));

  ASSERT_THAT(installation.Helm(kWithTeardown), Exits(0));
  EXPECT_TRUE(Can({"delete", "deployments", "-n", "openshift-ingress"}));
  EXPECT_FALSE(Can({"delete", "deployments", "-n", "default"}));
  EXPECT_FALSE(Can({"patch", "machines.machine.openshift.io", "-n", kMachineApi}));
}

TEST_F(Install, DoctorNamesEachPlantedFault) {
  Installation installation(cluster, json::object());
  // As installed, it points at a Service behind which no kubelet has started a pod.
  EXPECT_THAT(Doctor(),
              AllOf(Exits(1, "FAILED  endpoints"), Exits(1, "ok      validating webhooks")));
  cluster.Unregister();
  EXPECT_THAT(Doctor(), AllOf(Exits(1, "FAILED  mutating webhooks"),
                              Exits(1, "a Machine with a wrong id was admitted")));
  const json blocked = cluster.Create(MachineSet(kWrongId, "GCP", "blocked"));
  const json left =
      cluster.Create(Held(Named("example.com/v1", "Tenant", "default", "left"), {kTeardown}));
  const auto pod = installation.Start();
  EXPECT_THAT(Doctor(),
              AllOf(Exits(1, "from creating Machines: MachineSet openshift-machine-api/blocked"),
                    Exits(1, "clustermark.dev/teardown off Tenant default/left")));
  cluster.Delete(blocked);
  Must(cluster.TryPatch(left, Held({}, {})));
  EXPECT_THAT(Doctor(),
              AllOf(Exits(0, "bad Machine: denied"), Exits(0, "trusted by every caBundle")));

  const Scratch other;
  MustRun({kBinary, "certs", "--dir", other.Path(), "--days", "3"});
  Edit(Registration("Mutating"), "/webhooks/0/clientConfig/caBundle",
       EncodeBase64(Slurp(other.Path("ca.crt"))));
  Edit(Registration("Validating"), "/webhooks/0/matchConditions", json::array());
  Edit(Registration("Mutating"), "/webhooks/0/timeoutSeconds", 5);
  EXPECT_THAT(
      Doctor(),
      AllOf(Exits(1, "does not vouch for the serving certificate"),
            Exits(1, "FAILED  good Machine"), Exits(1, "waits 5 s for a hung server, not 3"),
            Exits(1, "machines.clustermark.dev has changed or lost its matchConditions")));
  const json secret = Named("v1", "Secret", "clustermark", "clustermark-tls");
  Edit(secret, "/stringData/tls.crt", Slurp(other.Path("tls.crt")));
  EXPECT_THAT(Doctor(), Exits(1, "FAILED  certificate: it expires at"));
  cluster.Delete(secret);
}

TEST_F(Install, DoctorDoesNotSkipWhatItMayNotRead) {
  Installation installation(cluster, json::object());
  for (const char* const command :
       {"serviceaccount lister -n default", "clusterrole lister --verb list --resource *.*",
        "clusterrolebinding lister --clusterrole lister --serviceaccount default:lister"}) {
    ASSERT_THAT(installation.Shell(fmt::format("set -f; oc create {}", command)), Exits(0));
  }
  const std::string lister =
      cluster.KubeconfigFor({{"token", cluster.ServiceAccountToken("default", "lister")}});
  EXPECT_THAT(Clustermark({"doctor", "--kubeconfig", lister, "--infrastructure-name", kId}).out,
              ContainsRegex("certificate: [^\n]*cannot get resource \"deployments\""));
}

TEST_F(Install, TheRunbooksExemptionCoversASetAndItsMachinesButNotItsReplacement) {
  const Scratch folder;
  const std::string page = Slurp(InSource("docs/runbook.md"));
  const std::size_t start = page.find("exemptions:\n");
  const auto pod =
      Serve({"--config",
             folder.Write("config.yaml", page.substr(start, page.find("```", start) - start))});
  cluster.Unregister();
  cluster.Register(pod->Url());
  const auto admits_machine_of = [&](const std::string& set) {
    json machine = Set(Machine(kWrongId), "/metadata/generateName", set + "-");
    machine["metadata"].erase("name");
    return cluster.TryCreate(machine, true).has_value();
  };
  for (const std::string set : {"old-workers", "old-workers-7e79"}) {
    EXPECT_EQ(cluster.TryCreate(MachineSet(kWrongId, "GCP", set), true).has_value(),
              set == "old-workers");
    EXPECT_EQ(admits_machine_of(set), set == "old-workers");
  }
  cluster.Unregister();
}

TEST_F(Install, ARecordingLeavesOutDoctorsMachines) {
  const Scratch folder;
  Installation installation(cluster, json::object());
  auto pod = Serve({"--record", folder.Path()});
  installation.RegisterAt(pod->Url());
  EXPECT_THAT(Doctor().out, HasSubstr("bad Machine: denied"));
  Must(cluster.TryCreate(Machine(kId, "GCP", "by-hand"), true));
  pod.reset();
  Strings files;
  for (const auto& file : std::filesystem::directory_iterator(folder.Path()))
    files.push_back(file.path().filename());
  EXPECT_THAT(files, AllOf(Contains(HasSubstr("by-hand")), Not(Contains(HasSubstr("doctor"))),
                           Not(Contains(HasSubstr("dry-run")))));
}

TEST_F(Install, DoctorAndAuditGiveNoticeOfAnExemptionsEnd) {
  const auto exemption = [](int days) {
    const Time last = std::chrono::system_clock::now() + std::chrono::days(days);
    return json{{"rules", {"cluster-id"}},
                {"names", {"old*"}},
                {"expires", FormatTime(last).substr(0, 10)}};
  };
  Installation installation(cluster,
                            {{"exemptions", {exemption(-2), exemption(10), exemption(100)}}});
  const auto pod = installation.Start();
  EXPECT_THAT(Doctor(),
              AllOf(Exits(0, "WARNING exemption: exemptions[0] (cluster-id) expired after"),
                    Exits(0, "WARNING exemption: exemptions[1] (cluster-id) expires in"),
                    Exits(0, "ok      exemption: exemptions[2]")));
  EXPECT_THAT(cluster.Clustermark({"audit"}).err,
              HasSubstr("note: exemptions[1] (cluster-id) expires in"));
}

TEST_F(Install, DoctorNoticesAMarkedControlPlaneProbe) {
  cluster.Unregister();
  // clustermark never does this, so another webhook has to.
  const std::string patch =
      R"([{"op": "add", "path": "/spec/providerSpec/value/labels", "value": {")" + kMark +
      R"(": "owned"}}])";
  cluster.Do({"register", StartWebhook([patch](std::string_view path, const json&) {
                return path == "/mutate" ? Patching(patch) : json{{"allowed", true}};
              })});
  EXPECT_TRUE(Eventually([&] { return Doctor().out.contains("will replace every master"); }));
  cluster.Unregister();
}

TEST_F(Install, UninstallNeedsNoServerAndLeavesNothingHanging) {
  Installation installation(cluster, kWithTeardown);
  const auto pod = installation.Start();
  const json parent = cluster.Create(IngressController("shard"));
  const json alone =
      cluster.Create(Held(Named("example.com/v1", "Tenant", "default", "alone"), {kTeardown}));
  const std::vector<json> not_ours = {
      cluster.Create(Named("v1", "ConfigMap", "default", "clustermark")),
      cluster.Create(Labelled(Named("example.com/v1", "Tenant", "clustermark", "clustermark"),
                              "app.kubernetes.io/name", "clustermark")),
      cluster.Create(Set(Named("v1", "Secret", "default", "release"), "/metadata/labels",
                         {{"owner", "helm"}, {"name", "other"}}))};
  Must(cluster.TryPatch(Namespace("clustermark"),
                        Labelled({}, "app.kubernetes.io/name", "clustermark")));
  pod->Kill();
  EXPECT_THAT(cluster.Clustermark({"uninstall"}),
              Exits(0, "IngressController openshift-ingress-operator/shard"));
  EXPECT_TRUE(cluster.Exists(Registration("Validating")));

  // Whoever cannot see the registrations must not stop the server behind them.
  cluster.Kubectl({"create", "clusterrole", "editor", "--verb", "*", "--resource", "deployments"});
  cluster.Kubectl(
      {"create", "clusterrolebinding", "editor", "--clusterrole", "editor", "--user", "editor"});
  EXPECT_THAT(cluster.Clustermark({"uninstall", "--yes", "--kubeconfig", KubeconfigAs("editor")}),
              Exits(2, "needs a cluster admin's view"));

  // As an interrupted run would leave it.
  cluster.Delete(Registration("Mutating"));
  EXPECT_THAT(cluster.Clustermark({"uninstall", "--yes"}), Exits(0, "Deleted the rest"));
  EXPECT_EQ(cluster.Finalizers(parent),
            json({"ingresscontroller.operator.openshift.io/finalizer-ingresscontroller"}));
  EXPECT_EQ(cluster.Get(parent)["metadata"]["labels"][kMark], "owned");
  cluster.Delete(alone);
  EXPECT_FALSE(cluster.Exists(alone));
  for (const json& object : not_ours) EXPECT_TRUE(cluster.Exists(object)) << object["kind"];
  EXPECT_FALSE(cluster.Get(Namespace("clustermark"))["metadata"].contains("deletionTimestamp"));
  EXPECT_FALSE(cluster.Exists(Registration("Validating")));
  EXPECT_EQ(
      cluster
          .Kubectl({"get",
                    "all,cm,sa,pdb,netpol,roles,rolebindings,clusterroles,clusterrolebindings",
                    "-A", "-l", "app.kubernetes.io/name=clustermark", "-o", "name"})
          .out,
      "");
  EXPECT_THAT(
      Execute({"helm", "status", "clustermark", "-n", "clustermark"}, "", cluster.Environment()),
      Exits(1, "not found"));
  EXPECT_THAT(cluster.Clustermark({"uninstall", "--yes"}),
              Exits(0, "Nothing of clustermark's was found."));
  EXPECT_THAT(Doctor(), Exits(1, "The chart is not installed"));
}

TEST_F(Install, UninstallKeepsTheServerWhileARegistrationLingers) {
  const Installation installation(cluster, json::object());
  Must(cluster.TryPatch(Registration("Validating"), Held({}, {"example.com/hold"})));
  EXPECT_THAT(cluster.Clustermark({"uninstall", "--yes"}),
              Exits(2, "is still held by example.com/hold"));
  EXPECT_TRUE(cluster.Exists(Named("apps/v1", "Deployment", "clustermark", "clustermark")));
  Must(cluster.TryPatch(Registration("Validating"), Held({}, {})));
  EXPECT_THAT(cluster.Clustermark({"uninstall", "--yes"}), Exits(0, "Deleted the rest"));
}

TEST_F(Install, UninstallDoesNotClaimSuccessBesideARunningServer) {
  const Scratch folder;
  cluster.Unregister();
  const json parent = cluster.Create(IngressController("watched"));
  const auto pod = Serve({"--config", folder.Write("config.json", kWithTeardown.dump())});
  ASSERT_TRUE(Eventually([&] { return !cluster.Finalizers(parent).empty(); }));
  EXPECT_THAT(cluster.Clustermark({"uninstall", "--yes"}), Exits(2, "still running"));
}

}  // namespace
}  // namespace clustermark::test
