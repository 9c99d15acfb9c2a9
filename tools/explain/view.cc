#include "explain/view.h"
#include "base/text.h"
#include "install/installation.h"
#include "json/writer.h"

namespace clustermark {
namespace {

// Past this many namespaces, one list of each kind is quicker.
constexpr std::size_t kMostNamespacesListed = 3;

std::string Trimmed(Json object, bool keeps_data) {
  JsonWriter out(false);
  out.BeginObject();
  for (const auto& [key, value] : object.Members()) {
    if (key != "metadata" && (keeps_data || !IsOneOf(key, {"data", "binaryData", "stringData"})))
      out.Key(key).Value(value);
  }
  const Json metadata = object["metadata"];
  out.Key("metadata").BeginObject();
  for (const char* const key : {"name", "namespace", "labels", "deletionGracePeriodSeconds"}) {
    if (!metadata[key].IsMissing()) out.Key(key).Value(metadata[key]);
  }
  out.Key("ownerReferences").BeginArray();
  for (const Json owner : metadata["ownerReferences"].Items())
    out.Value(JsonTree{{"kind", owner["kind"].Text()}});
  out.End();
  out.Key("annotations").BeginObject();
  for (const auto& [key, value] : metadata["annotations"].Members()) {
    if (!key.ends_with("/last-applied-configuration")) out.Key(key).Value(value);
  }
  for (int open = 3; open > 0; --open) out.End();
  std::string text = out.Take();
  text.shrink_to_fit();
  return text;
}

}  // namespace

StoredObject StoredObject::Of(const Resource& resource, Json object, bool is_whole) {
  StoredObject stored{.meta = ObjectMeta::Of(resource, object), .is_whole = is_whole};
  const Json metadata = object["metadata"];
  for (const Json owner : metadata["ownerReferences"].Items())
    stored.owners.emplace_back(std::string(owner["uid"].Text()),
                               owner["blockOwnerDeletion"].IsTrue());
  if (is_whole || stored.meta.deleted_at)
    stored.json = Trimmed(object, resource.kind == "ConfigMap" && stored.meta.name == kAppName);
  if (!stored.meta.deleted_at) return stored;
  for (const Json entry : metadata["managedFields"].Items()) {
    for (const auto& [key, value] : entry["fieldsV1"]["f:metadata"]["f:finalizers"].Members()) {
      // Each is `v:"NAME"`.
      if (key.size() > 4)
        stored.managers.emplace(key.substr(3, key.size() - 4), entry["manager"].Text());
    }
  }
  return stored;
}

Json StoredObject::Parse(JsonDocument& document) const {
  return document.Parse(json.empty() ? "{}" : json).value_or(Json());
}

std::string StoredObject::Key() const {
  return fmt::format("{}/{}/{}/{}", meta.resource.Group(), meta.resource.kind, meta.name_space,
                     meta.name);
}

const StoredObjects* ClusterView::List(const KindQuery& query) {
  auto known = lists_.find(query);
  if (known == lists_.end()) known = lists_.emplace(query, ReadKind(query)).first;
  const std::optional<StoredObjects>& objects = known->second;
  return objects ? &*objects : nullptr;
}

std::optional<StoredObjects> ClusterView::Find(const KindQuery& query, KeysOf keys_of,
                                               const std::string& key) {
  const StoredObjects* const all = List(query);
  if (!all) return std::nullopt;
  const auto [entry, is_new] =
      indexes_.try_emplace({query, reinterpret_cast<std::uintptr_t>(keys_of)});
  if (is_new) {
    JsonDocument document;
    for (const StoredObject* const object : *all) {
      for (std::string& each : keys_of(object->Parse(document)))
        entry->second.emplace(std::move(each), object);
    }
  }
  const auto [first, last] = entry->second.equal_range(key);
  return StoredObjects(std::from_range, std::ranges::subrange(first, last) | std::views::values);
}

const Contents* ClusterView::AllContents() const {
  const auto all = contents_.find("");
  return all == contents_.end() ? nullptr : &all->second;
}

const Contents& ClusterView::ContentsOf(const std::string& name_space) {
  if (const auto known = contents_.find(name_space); known != contents_.end()) return known->second;
  const auto add = [](Contents& contents, const StoredObject* object) {
    contents.objects.push_back(object);
    for (const StoredObject::Owner& owner : object->owners)
      contents.by_owner.emplace(owner.uid, object);
  };
  if (!name_space.empty() && (AllContents() || contents_.size() >= kMostNamespacesListed)) {
    const Contents& all = ContentsOf("");
    // It is there by now, unless it has no objects.
    return contents_.try_emplace(name_space, Contents{.failures = all.failures}).first->second;
  }
  const Contents read = ReadContents(name_space);
  Contents& contents = contents_[name_space] = {.failures = read.failures};
  std::map<std::string, Contents> parts;
  for (const StoredObject* const object : read.objects) {
    add(contents, object);
    if (name_space.empty() && !object->meta.name_space.empty())
      add(parts[object->meta.name_space], object);
  }
  for (auto& [name, part] : parts) {
    part.failures = read.failures;
    contents_.try_emplace(name, std::move(part));
  }
  return contents;
}

}  // namespace clustermark
