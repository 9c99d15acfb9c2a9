#include "teardown/plan.h"

#include <algorithm>

#include "model/names.h"

namespace clustermark {
namespace {

Step NextStep(const TeardownEntry& entry, const ObjectMeta& parent, bool keeps_children) {
  if (!parent.Has(kTeardownFinalizer)) {
    return entry.retired || parent.deleted_at ? Step::kNothing : Step::kAddFinalizer;
  }
  if (entry.retired) return Step::kRemoveFinalizer;
  if (!parent.deleted_at) return Step::kNothing;
  // The parent's own controller goes first: it may still need its children, or make them again.
  const auto is_ours = [](std::string_view name) { return name == kTeardownFinalizer; };
  if (!std::ranges::all_of(parent.finalizers, is_ours)) return Step::kNothing;
  return keeps_children ? Step::kRemoveFinalizer : Step::kDeleteChildren;
}

}  // namespace

Parent PlanParent(const TeardownEntry& entry, const Resource& resource, Json object) {
  Parent parent{ObjectMeta::Of(resource, object)};
  const Json keep = object["metadata"]["annotations"][kKeepChildrenAnnotation];
  parent.step = NextStep(entry, parent.meta, keep.Text() == "true");
  return parent;
}

Time GiveUpAt(const TeardownEntry& entry, Time deleted_at, Time first_attempt) {
  constexpr auto kLeastWait = std::chrono::seconds(1);
  return std::max<Time>(deleted_at + entry.deadline, first_attempt + kLeastWait);
}

bool IsAbandoned(const ObjectMeta& object, std::span<const TeardownEntry> entries) {
  return object.Has(kTeardownFinalizer) &&
         std::ranges::none_of(entries, [&](const TeardownEntry& entry) {
           return entry.parent.IsKind(object.resource.Group(), object.resource.kind) &&
                  entry.parent.name_space == object.name_space;
         });
}

}  // namespace clustermark
