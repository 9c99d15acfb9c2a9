#include "policy/edits.h"

#include "model/names.h"
#include "platform/platform.h"
#include "policy/control_plane.h"

namespace clustermark {
namespace {

// Collects the proposed edits that the config, the object and the operation allow.
class Plan {
 public:
  Plan(const Request& request, const Config& config) : request_(request), config_(config) {}

  bool Propose(Edit edit) {
    if (config_.disabled_edits.contains(edit.kind)) return false;
    // Adding anything new to an old object would change its spec on a mere annotate, and make the
    // next server-side apply conflict.
    if (request_.old_object && !edit.IsPresentIn(request_.old_object->root().value)) return false;
    if (!edit.Fits(request_.object.root().value)) return false;
    edits_.push_back(std::move(edit));
    return true;
  }

  // Putting back a finalizer that its controller has just cleared would wedge the object.
  void ProposeFinalizer(EditKind kind, std::string_view name) {
    if (!request_.old_object) Propose(AddItem(kind, request_.object.Finalizers().path, name));
  }

  std::vector<Edit> Take() { return std::move(edits_); }

 private:
  const Request& request_;
  const Config& config_;
  std::vector<Edit> edits_;
};

void PlanMetadataMark(const Object& object, const Cluster& cluster, Plan& plan) {
  plan.Propose(AddEntry(EditKind::kMetadataMark, object.Labels().path, cluster.MarkKey(), kOwned));
}

void PlanMachine(const Request& request, const Cluster& cluster, Plan& plan) {
  const Object& machine = request.object;
  const bool has_label = !machine.Label(kClusterIdLabel).empty() ||
                         plan.Propose(AddEntry(EditKind::kFillLabel, machine.Labels().path,
                                               kClusterIdLabel, cluster.id));
  PlanMetadataMark(machine, cluster, plan);

  const Field provider_spec = machine.ProviderSpec();
  if (!provider_spec.value.IsObject()) return;
  const Platform& platform = PlatformOf(machine, cluster);
  if (platform.provider_marks && !MayBeControlPlane(request)) {
    for (Edit& mark : platform.provider_marks(provider_spec, cluster)) {
      plan.Propose(std::move(mark));
    }
  }
  // Anywhere else no controller would clear it, and the Machine would hang in deletion.
  if (has_label && machine.name_space() == kMachineNamespace && platform.HasMachineController()) {
    plan.ProposeFinalizer(EditKind::kControllerFinalizer, kMachineFinalizer);
  }
}

void PlanOwnership(const Request& request, const Cluster& cluster, Plan& plan) {
  const Object& object = request.object;
  switch (object.kind()) {
    case Kind::kMachine:
      PlanMachine(request, cluster, plan);
      break;
    case Kind::kMachineSet:
      PlanMetadataMark(object, cluster, plan);
      break;
    case Kind::kIngressController:
      PlanMetadataMark(object, cluster, plan);
      // The operator tears down by bare name, so finalizing a stray `default` in another namespace
      // would delete the real router.
      if (object.name_space() == kIngressOperatorNamespace) {
        plan.ProposeFinalizer(EditKind::kOwnerFinalizer, kIngressFinalizer);
      }
      break;
    default:
      break;
  }
}

}  // namespace

std::vector<Edit> Mutate(const Request& request, const Cluster& cluster, const Config& config) {
  const auto is_off_limits = [](const Object& object) {
    return object.IsTerminating() || object.IsMirror();
  };
  if (is_off_limits(request.object) || (request.old_object && is_off_limits(*request.old_object))) {
    return {};
  }
  Plan plan(request, config);
  if (!cluster.id.empty()) PlanOwnership(request, cluster, plan);
  for (const TeardownEntry& entry : config.teardown) {
    if (!entry.retired && entry.parent.Holds(request.object)) {
      plan.ProposeFinalizer(EditKind::kTeardown, kTeardownFinalizer);
    }
  }
  return plan.Take();
}

}  // namespace clustermark
