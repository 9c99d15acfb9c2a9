// Instances that would sit where destroy does not look.
#include "base/text.h"
#include "policy/rules.h"

namespace clustermark {
namespace {

std::string DestroyScopeRemedy(std::string_view wanted, const Subject& subject) {
  return subject.live && subject.object.kind() == Kind::kMachine
             ? fmt::format("Replace the Machine with one that has {}, or delete it before destroy.",
                           wanted)
             : fmt::format("Use {}, or delete such Machines before destroy.", wanted);
}

// What the instances' names start with. Without a prefix of its own, a ControlPlaneMachineSet names
// them after the id.
Field NamePrefix(const Object& object) {
  return object.kind() == Kind::kControlPlaneMachineSet ? object.root()["spec"]["machineNamePrefix"]
                                                        : object.NameField();
}

void CheckDestroyScope(const Subject& subject, const AddFinding& add) {
  const Field provider_spec = subject.object.ProviderSpec();
  if (!provider_spec.value.IsObject()) return;

  for (const Platform::Scope& scope : subject.platform.scopes) {
    const auto searched = subject.cluster.scope.find(scope.noun);
    if (searched == subject.cluster.scope.end()) continue;
    provider_spec.Select(scope.field, [&](const Field& field) {
      const std::string_view place = field.value.Text();
      // Unset means the cluster's own. Azure ignores case, and no other cloud has capitals here.
      if (place.empty() || Lowercase(place) == Lowercase(searched->second)) return;
      Finding* const finding = add(Severity::kWarn, field.path, place);
      if (!finding) return;
      finding->problem = fmt::format("is {}, but this cluster's {} is {}", Quote(place), scope.noun,
                                     Quote(searched->second));
      finding->consequence =
          "Destroy does not look there, so the instance would outlive the cluster.";
      finding->remedy =
          DestroyScopeRemedy(fmt::format("{} {}", scope.noun, Quote(searched->second)), subject);
    });
  }

  if (!subject.platform.destroy_needs_id_in_name) return;
  const Field name = NamePrefix(subject.object);
  if (name.value.Text().empty() || name.value.Text().contains(subject.cluster.id)) return;
  if (Finding* const finding = add(Severity::kWarn, name.path, name.value.Text())) {
    finding->problem = fmt::format("is {}, which lacks this cluster's id {}", name.value.Describe(),
                                   Quote(subject.cluster.id));
    finding->consequence =
        fmt::format("On {} destroy finds instances by name, so this one would outlive the cluster.",
                    subject.platform.name);
    finding->remedy = DestroyScopeRemedy("a name that contains the id", subject);
  }
}

}  // namespace

Rule DestroyScopeRule() {
  return {.id = "destroy-scope",
          .summary = "Instances must be where destroy looks",
          .scopes = kAnyObject,
          .reads = {"spec.machineNamePrefix", "spec.providerSpec", "spec.template"},
          .check = CheckDestroyScope};
}

}  // namespace clustermark
