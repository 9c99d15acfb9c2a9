#include "explain/inquiry.h"
#include "explain/target.h"

namespace clustermark {

Presence Inquiry::Get(const KindQuery& place, std::string_view name) {
  const Presence found = view.Get(place.group, place.kind, place.name_space, name);
  is_unsure = is_unsure || (!found.object && !found.is_absent);
  return found;
}

StoredObjects Inquiry::Find(const KindQuery& query, ClusterView::KeysOf keys_of,
                            const std::string& key) {
  std::optional<StoredObjects> found = view.Find(query, keys_of, key);
  is_unsure = is_unsure || !found;
  return std::move(found).value_or(StoredObjects());
}

StoredObjects Inquiry::List(const KindQuery& query) {
  const StoredObjects* const all = view.List(query);
  is_unsure = is_unsure || !all;
  return all ? *all : StoredObjects();
}

const Contents& Inquiry::ContentsOf(const std::string& name_space) {
  const Contents& contents = view.ContentsOf(name_space);
  for (const auto& [what, cause] : contents.failures) view.unread.emplace(what, cause);
  // Nothing shows whether a dump has every kind.
  is_unsure = is_unsure || !contents.failures.empty() || !view.api();
  return contents;
}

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

void Inquiry::WaitOnEach(const StoredObjects& others, std::string_view role, Undeleted remedy) {
  for (const StoredObject* const other : others) WaitOn(*other, role, remedy);
}

void Inquiry::WaitOnAll(const KindQuery& query, std::string_view role, Undeleted remedy) {
  WaitOnEach(List(query), role, remedy);
}

void Inquiry::WaitOnNamed(const KindQuery& place, std::string_view name, std::string_view role,
                          Undeleted remedy) {
  if (name.empty()) return;
  if (const StoredObject* const other = Get(place, name).object) WaitOn(*other, role, remedy);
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

std::string_view GoneWording(const ClusterView& view) {
  return view.api() ? "is gone" : "seems to be gone, since the dump lacks it";
}

}  // namespace clustermark
