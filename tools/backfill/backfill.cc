#include "backfill/backfill.h"
#include "kube/list_many.h"
#include "kube/writes.h"
#include "model/edit.h"

namespace clustermark {
namespace {

JsonPatch MarkPatch(Json root, const Policy& policy) {
  std::vector<Edit> edits = MissingEdits(Object(root), policy);
  std::erase_if(edits, [](const Edit& edit) { return edit.kind != EditKind::kMetadataMark; });
  return BuildPatch(edits, root);
}

}  // namespace

Result<BackfillPlan> PlanBackfill(KubeApi& client, const Policy& policy) {
  const auto discovery = Discover(client, JudgedGroups());
  if (!discovery) return std::unexpected(discovery.error().message);
  BackfillPlan plan{.list_failures = discovery->list_failures};
  for (const JudgedKind& kind : JudgedKinds()) {
    const Resource* const resource = discovery->Find(kind.group, kind.name);
    if (!resource || kind.kind == Kind::kClusterApi || kind.kind == Kind::kControlPlaneMachineSet) {
      continue;
    }
    const Query query{.resource = *resource, .labels = "!" + policy.cluster.MarkKey()};
    plan.list_failures.append_range(ListMany(client, {&query, 1}, [&](std::size_t, Json object) {
      if (!MarkPatch(object, policy).empty())
        plan.objects.push_back(ObjectMeta::Of(*resource, object));
    }));
  }
  return plan;
}

ApiResult<bool> Backfill(KubeApi& client, const ObjectMeta& object, const Policy& policy) {
  return PatchObject(client, object, [&](Json current) { return MarkPatch(current, policy); });
}

}  // namespace clustermark
