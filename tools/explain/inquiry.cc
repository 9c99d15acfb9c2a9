#include "explain/inquiry.h"
#include "explain/target.h"

namespace clustermark {

void Inquiry::WaitOn(const StoredObject& other, std::string_view role, Undeleted remedy) {
  if (other.meta.deleted_at) {
    blockers.push_back(&other);
    return;
  }
  const std::string name = other.meta.Describe();
  causes.push_back(
      {fmt::format("{} {}, and nobody has deleted it.", name, role),
       {remedy == Undeleted::kDelete
            ? RepairStep{"Delete it, unless it is meant to stay.",
                         Kubectl("delete --wait=false", other.meta)}
            : RepairStep{"If it is meant to go too, save what it holds and then delete it."}}});
}

void Inquiry::WaitOnEach(const std::optional<StoredObjects>& others, std::string_view role,
                         Undeleted remedy) {
  is_unsure = is_unsure || !others;
  for (const StoredObject* const other : others.value_or(StoredObjects()))
    WaitOn(*other, role, remedy);
}

void Inquiry::WaitOnAll(const KindQuery& query, std::string_view role, Undeleted remedy) {
  const StoredObjects* const all = view.List(query);
  WaitOnEach(all ? std::optional(*all) : std::nullopt, role, remedy);
}

void Inquiry::WaitOnNamed(const KindQuery& place, std::string_view name, std::string_view role,
                          Undeleted remedy) {
  if (name.empty()) return;
  const Presence other = view.Get(place.group, place.kind, place.name_space, name);
  is_unsure = is_unsure || (!other.object && !other.is_absent);
  if (other.object) WaitOn(*other.object, role, remedy);
}

std::string Kubectl(std::string_view verb, const ObjectMeta& object) {
  return fmt::format("kubectl {} {}", verb, TargetArguments(object));
}

Json ConditionOf(Json object, std::string_view type) {
  for (const Json condition : object["status"]["conditions"].Items()) {
    if (condition["type"].Text() == type) return condition;
  }
  return {};
}

std::string_view IsGone(const ClusterView& view) {
  return view.api() ? "is gone" : "seems to be gone, since the dump lacks it";
}

}  // namespace clustermark
