#include "install/doctor.h"
#include "base/text.h"
#include "install/diagnosis.h"
#include "install/installation.h"
#include "model/names.h"
#include "survey/next_machine.h"
#include "teardown/children.h"
#include "teardown/plan.h"

namespace clustermark {
namespace {

// Helm 4 refuses to overwrite a field that someone has patched, unless it patches as Helm 3 does.
constexpr const char* kReinstall =
    "Apply the chart again, from the clone or the unpacked archive: `helm upgrade clustermark "
    "deploy/chart -n clustermark --reset-then-reuse-values $(helm version --template '{{if ge "
    ".Version \"v4\"}}--server-side=false{{end}}')`. If you installed it without Helm, apply its "
    "manifests again.";

constexpr const char* kInstall = "The chart is not installed. Follow docs/install.md.";

std::string Some(const std::vector<std::string>& names) { return FirstFew(names, 10); }

class Doctor {
 public:
  Doctor(KubeApi& client, const DoctorOptions& options, const InstalledObjects& installation)
      : client_(client), options_(options), installation_(installation) {}

  std::vector<Diagnosis> Run() {
    const Result<Cluster>& cluster = options_.cluster;
    Add(cluster
            ? Healthy("id",
                      fmt::format("{} on {}", cluster->id,
                                  cluster->platform.empty() ? "any platform" : cluster->platform))
            : Failed("id", cluster.error(), "The server needs the id too, and stops without it."));
    const Policy policy{cluster.value_or(Cluster()), ReadConfig(), options_.now};
    CheckExemptions(policy);
    for (const Resource& kind : RegistrationKinds()) CheckRegistration(kind, policy.config);
    Add(CheckEndpoints(client_, webhooks_.empty() ? Json() : webhooks_.back()["clientConfig"]));
    const ApiResult<Json> deployment = FetchDeployment();
    Add(deployment ? CheckCertificate(client_, webhooks_, *deployment, options_.now)
                   : Unknown("certificate", deployment.error().message));
    if (cluster) {
      JsonTree provider_spec;
      const Diagnosis sets = CheckMachineSets(policy, provider_spec);
      diagnoses_.append_range(TryMachines(client_, policy, provider_spec));
      Add(sets);
    }
    if (!policy.config.teardown.empty()) Add(CheckTeardownKinds(policy.config));
    Add(CheckFinalizers(policy.config));
    return std::move(diagnoses_);
  }

 private:
  void Add(Diagnosis diagnosis) { diagnoses_.push_back(std::move(diagnosis)); }

  ApiResult<Json> Keep(ApiResult<JsonDocument> document) {
    if (!document) return Propagate(document);
    return documents_.emplace_back(std::move(*document)).root();
  }

  // Missing if there is none.
  ApiResult<Json> FetchDeployment() {
    for (const ObjectMeta& object : installation_.installed) {
      if (object.resource == DeploymentKind()) return Keep(client_.Get(object.Path()));
    }
    return Json();
  }

  Config ReadConfig() {
    if (options_.config) return *options_.config;
    const auto installed = FindInstalledConfig(client_);
    if (!installed) {
      Add(installed.error().NotFound()
              ? Skipped("config",
                        "no ConfigMap was found, so the defaults are assumed; see --config")
              : Unknown("config", installed.error().message));
      return {};
    }
    const Result<Config>& config = installed->config;
    Add(config ? Healthy("config", config->enforce ? "mode: enforce" : "mode: warn")
               : Failed("config", config.error(),
                        "Correct the chart's values: no new pod can start."));
    return config.value_or(Config());
  }

  void CheckExemptions(const Policy& policy) {
    // Long enough to replace a MachineSet in a maintenance window.
    constexpr std::chrono::days kNotice{30};
    for (const auto& [index, exemption] : std::views::enumerate(policy.config.exemptions)) {
      const auto left = exemption.DaysLeft(policy.now);
      if (!left) continue;
      Diagnosis diagnosis = Healthy("exemption", exemption.DescribeExpiry(index, policy.now));
      if (*left <= kNotice) {
        diagnosis.status = Diagnosis::Status::kWarning;
        diagnosis.remedy = "Repair what it was for and remove it, or give it a later date.";
      }
      Add(diagnosis);
    }
  }

  void CheckRegistration(const Resource& kind, const Config& config) {
    const std::string check =
        kind.kind.starts_with("Mutating") ? "mutating webhooks" : "validating webhooks";
    const ApiResult<Json> stored = Keep(client_.Get(kind.Path({}, kRegistrationName)));
    if (!stored) {
      Add(stored.error().NotFound()
              ? Failed(check, fmt::format("the {} {} does not exist", kind.kind, kRegistrationName),
                       installation_.installed.empty() ? kInstall : kReinstall)
              : Unknown(check, stored.error().message));
      return;
    }
    webhooks_.append_range((*stored)["webhooks"].Items());
    const std::vector<std::string> faults = RegistrationFaults(kind.kind, *stored, config.enforce);
    Add(faults.empty() ? Healthy(check, "as shipped, with their matchConditions")
                       : Failed(check, Some(faults), kReinstall));
  }

  // Also finds a providerSpec that the cluster's other webhooks will accept.
  Diagnosis CheckMachineSets(const Policy& policy, JsonTree& provider_spec) {
    const std::string check = "MachineSets";
    std::vector<std::string> blocked;
    const Query sets{.resource = {"machine.openshift.io/v1beta1", "MachineSet", "machinesets"}};
    const auto listed = client_.List(sets, [&](Json item) {
      const Object set(item);
      if (DenialsOfNextMachine(set, policy).Denied()) {
        blocked.push_back(set.Describe());
      } else if (provider_spec.is_null() && set.ProviderSpec().value.IsObject() &&
                 !set.IsMirror() && !Validate({.object = set}, {policy.cluster}).Denied()) {
        provider_spec = ToTree(set.ProviderSpec().value);
      }
    });
    if (!listed) return Unknown(check, listed.error().message);
    if (blocked.empty()) return Healthy(check, "enforcement blocks none");
    return Failed(check, "enforcement stops these from creating Machines: " + Some(blocked),
                  "Replace them as `clustermark audit` describes, or exempt each with its "
                  "Machines, as docs/runbook.md shows.");
  }

  Diagnosis CheckTeardownKinds(const Config& config) {
    const std::string check = "teardown";
    const auto discovery = Discover(client_);
    if (!discovery) return Unknown(check, discovery.error().message);
    std::vector<std::string> faults;
    for (const auto& [entry, cause] : UnusableKinds(config.teardown, *discovery)) {
      faults.push_back(fmt::format("{}: {}", entry, cause));
    }
    if (faults.empty()) return Healthy(check, "every kind is served");
    return Failed(check, Some(faults),
                  "Until then each parent waits for its deadline, and leaves those children.");
  }

  Diagnosis CheckFinalizers(const Config& config) const {
    const std::string check = "finalizers";
    std::vector<std::string> abandoned;
    for (const ObjectMeta& object : installation_.held) {
      if (IsAbandoned(object, config.teardown)) abandoned.push_back(object.Describe());
    }
    if (!abandoned.empty()) {
      return Failed(check,
                    fmt::format("no teardown entry would take {} off {}", kTeardownFinalizer,
                                Some(abandoned)),
                    "List their kind under teardown with retired: true until it is gone.");
    }
    if (installation_.list_failures.empty())
      return Healthy(check, "ours is only on kinds under teardown");
    const auto& [what, cause] = installation_.list_failures.front();
    return Unknown(check,
                   fmt::format("could not list {}, such as {}: {}",
                               Count(installation_.list_failures.size(), "kind"), what, cause));
  }

  KubeApi& client_;
  const DoctorOptions& options_;
  const InstalledObjects& installation_;
  std::vector<JsonDocument> documents_;
  std::vector<Json> webhooks_;
  std::vector<Diagnosis> diagnoses_;
};

}  // namespace

Result<std::vector<Diagnosis>> Diagnose(KubeApi& client, const DoctorOptions& options) {
  return FindInstalledObjects(client).transform([&](const InstalledObjects& installation) {
    return Doctor(client, options, installation).Run();
  });
}

}  // namespace clustermark
