// Sends Machines through the cluster's real admission chain as dry runs, and compares what comes
// back with what the engine expects.
#include <algorithm>
#include "base/text.h"
#include "install/diagnosis.h"
#include "model/names.h"
#include "platform/platform.h"
#include "policy/edits.h"

namespace clustermark {
namespace {

constexpr const char* kSeeLogs =
    "A changed config takes two minutes to reach the server. Otherwise mend any failure above, and "
    "read its log, as with `oc logs -n clustermark deployment/clustermark`.";

class Trial {
 public:
  Trial(KubeApi& client, std::string_view generate_name, std::string_view label,
        const JsonTree& provider_spec) {
    JsonTree machine = {{"apiVersion", "machine.openshift.io/v1beta1"}, {"kind", "Machine"}};
    machine["metadata"] = {{"generateName", generate_name}, {"namespace", kMachineNamespace}};
    machine["metadata"]["labels"][kClusterIdLabel] = label;
    machine["metadata"]["annotations"][kDoctorAnnotation] = "dry-run";
    machine["spec"]["providerSpec"]["value"] = provider_spec;
    const Resource machines{"machine.openshift.io/v1beta1", "Machine", "machines"};
    sent_.Parse(machine.dump()).value();
    answer = client.Send({.method = "POST",
                          .target = machines.Path(kMachineNamespace) + "?dryRun=All",
                          .body = machine.dump(),
                          .on_warning = [&](std::string_view text) { warnings += text; }});
  }

  Request request() const { return {.object = Object(sent_.root()), .dry_run = true}; }

  // What to say when the answer is an error that was not expected.
  Diagnosis Refusal(std::string check) const {
    const std::string& message = answer.error().message;
    if (!message.contains("clustermark.dev")) return Unknown(std::move(check), message);
    return Failed(std::move(check), message, kSeeLogs);
  }

  ApiResult<JsonDocument> answer;
  std::string warnings;

 private:
  JsonDocument sent_;
};

Diagnosis CheckGood(const Trial& trial, const Policy& policy) {
  const std::string check = "good Machine";
  if (!trial.answer) return trial.Refusal(check);
  for (const Edit& edit : Mutate(trial.request(), policy.cluster, policy.config)) {
    if (edit.IsPresentIn(trial.answer->root())) continue;
    return Failed(check,
                  fmt::format("it was admitted without {}, so the mutating webhook is not "
                              "reached, or the server has another id or config",
                              edit.Target().ToString()),
                  kSeeLogs);
  }
  return Healthy(check, "admitted with its marks");
}

Diagnosis CheckBad(const Trial& trial, const Policy& policy) {
  const std::string check = "bad Machine";
  constexpr std::string_view kSign = "[cluster-id]";
  const Verdict expected = Admit(trial.request(), policy);
  if (!trial.answer && !trial.answer.error().message.contains(kSign)) return trial.Refusal(check);
  if (!trial.answer) {
    return expected.Denied()
               ? Healthy(check, "denied")
               : Failed(check, "it was denied, though the config says not to", kSeeLogs);
  }
  if (!std::ranges::contains(expected.findings, "cluster-id", &Finding::rule)) {
    return Skipped(check, "the config turns cluster-id off for it");
  }
  if (!expected.Denied() && trial.warnings.contains(kSign)) {
    return Healthy(check, "admitted with a warning, as configured");
  }
  return Failed(check, "a Machine with a wrong id was admitted", kSeeLogs);
}

Diagnosis CheckProbe(const Trial& trial, const Policy& policy) {
  const std::string check = "control-plane probe";
  if (!trial.answer) return trial.Refusal(check);
  const Object sent = trial.request().object;
  if (const auto marks = PlatformOf(sent, policy.cluster).provider_marks) {
    for (const Edit& mark : marks(sent.ProviderSpec(), policy.cluster)) {
      if (mark.IsPresentIn(sent.root().value) || !mark.IsPresentIn(trial.answer->root())) continue;
      return Failed(check,
                    fmt::format("it came back with {}, so the operator will replace every master",
                                mark.Target().ToString()),
                    "Find the mutating webhook or policy that adds it, and remove it now.");
    }
  }
  return Healthy(check, "its providerSpec came back without our marks");
}

}  // namespace

std::vector<Diagnosis> TryMachines(KubeApi& client, const Policy& policy, JsonTree provider_spec) {
  const Cluster& cluster = policy.cluster;
  const Platform* const platform = FindPlatform(cluster.platform);
  if (provider_spec.is_null()) provider_spec["kind"] = platform ? platform->provider_kind : "";
  if (platform && platform->provider_marks) {
    // Marks that were sent would hide whether admission adds them.
    for (const Edit& mark : platform->provider_marks({}, cluster))
      provider_spec.erase(mark.container.Pointer().substr(1));
  }
  const std::string name = Lowercase(cluster.id) + "-doctor-";
  return {CheckGood(Trial(client, name, cluster.id, provider_spec), policy),
          CheckBad(Trial(client, name, cluster.id + "-invalid", provider_spec), policy),
          CheckProbe(Trial(client, "tmp-machine-dry-run", cluster.id, provider_spec), policy)};
}

}  // namespace clustermark
