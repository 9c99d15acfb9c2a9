// Reads a cluster through its API server. Most of it is seen only as metadata, a tenth of the size.
#include <set>
#include <unordered_set>
#include "base/text.h"
#include "explain/view.h"
#include "kube/list_many.h"

namespace clustermark {
namespace {

// Past this many objects of a kind, one list is quicker than a call for each.
constexpr int kMostSingleReads = 8;

bool HasOnlyMetadataToShow(const StoredObject& object) {
  return object.meta.resource.Group() == "rbac.authorization.k8s.io" ||
         (object.meta.resource.Group().empty() &&
          IsOneOf(object.meta.resource.kind, {"ConfigMap", "Secret", "ServiceAccount"}));
}

class LiveView final : public ClusterView {
 public:
  LiveView(KubeApi& client, Discovery discovery)
      : client_(client), discovery_(std::move(discovery)) {}

  const Discovery& discovery() const override { return discovery_; }
  KubeApi* api() const override { return &client_; }

  Presence Get(std::string_view group, std::string_view kind, std::string_view name_space,
               std::string_view name) override {
    const Resource* const resource = discovery_.Find(group, kind);
    if (!resource || name.empty()) return {.is_absent = !IsUnavailable(group)};
    const std::string path = resource->Path(name_space, name);
    const auto [known, is_new] = by_path_.try_emplace(path);
    if (!is_new) return known->second;
    if (const auto found = client_.Get(path)) {
      known->second.object = Keep(*resource, found->root(), true);
    } else if (found.error().NotFound()) {
      known->second.is_absent = true;
    } else {
      unread.emplace(resource->FullName(), found.error().message);
    }
    return known->second;
  }

  const StoredObject* Whole(const StoredObject* object) override {
    const ObjectMeta& meta = object->meta;
    if (object->is_whole || HasOnlyMetadataToShow(*object)) return object;
    const std::string place = AllContents() ? "" : meta.name_space;
    if (!by_path_.contains(meta.Path()) &&
        ++single_reads_[meta.resource.Path(place)] == kMostSingleReads) {
      std::ignore = client_.List({meta.resource, place}, [&](Json item) {
        if (!item["metadata"]["deletionTimestamp"].IsString()) return;
        const StoredObject* const whole = Keep(meta.resource, item, true);
        by_path_.try_emplace(whole->meta.Path(), whole);
      });
    }
    const Presence found =
        Get(meta.resource.Group(), meta.resource.kind, meta.name_space, meta.name);
    return found.object && found.object->meta.uid == meta.uid ? found.object : object;
  }

 private:
  const StoredObject* Keep(const Resource& resource, Json object, bool is_whole) {
    return &kept_.emplace_back(StoredObject::Of(resource, object, is_whole));
  }

  bool IsUnavailable(std::string_view group) const {
    return std::ranges::any_of(discovery_.list_failures, [&](const ListFailure& failure) {
      return failure.what.starts_with(fmt::format("{}/", group));
    });
  }

  static bool IsWorkload(std::string_view group, std::string_view kind) {
    return group == "apps" && std::ranges::contains(kWorkloadKinds, kind);
  }

  std::optional<StoredObjects> ReadKind(const KindQuery& query) override {
    const Resource* const resource = discovery_.Find(query.group, query.kind);
    StoredObjects objects;
    if (!resource) return IsUnavailable(query.group) ? std::nullopt : std::optional(objects);
    const Contents* const all = AllContents();
    if (all && all->failures.empty() && query.metadata_only &&
        IsWorkload(query.group, query.kind)) {
      std::ranges::copy_if(
          all->objects, std::back_inserter(objects),
          [&](const StoredObject* each) { return each->Is(query.group, query.kind); });
      return objects;
    }
    const auto listed = client_.List(
        {*resource, query.name_space, query.labels, query.fields, query.metadata_only},
        [&](Json item) { objects.push_back(Keep(*resource, item, !query.metadata_only)); });
    if (!listed && !listed.error().NotFound()) {
      unread.emplace(resource->FullName(), listed.error().message);
      return std::nullopt;
    }
    for (const StoredObject* const object : objects) {
      if (object->is_whole) by_path_.try_emplace(object->meta.Path(), object);
    }
    return objects;
  }

  Contents ReadContents(const std::string& name_space) override {
    std::set<std::string_view> healthy;
    if (const StoredObjects* const all = name_space.empty() ? List({"", "Namespace"}) : nullptr) {
      healthy.emplace("");
      for (const StoredObject* const each : *all) {
        if (!each->meta.deleted_at) healthy.insert(each->meta.name);
      }
    }
    std::vector<Query> queries = EveryKind(discovery_, name_space, {"list", "delete"});
    // These two only show the core group's objects again.
    std::erase_if(queries, [](const Query& query) {
      return IsOneOf(query.resource.Group(), {"events.k8s.io", "project.openshift.io"});
    });
    std::vector<std::deque<StoredObject>> parts(queries.size());
    Contents contents{.failures = discovery_.list_failures};
    contents.failures.append_range(ListMany(client_, queries, [&](std::size_t i, Json object) {
      const Resource& resource = queries[i].resource;
      const Json metadata = object["metadata"];
      const auto blocks = [](Json owner) { return owner["blockOwnerDeletion"].IsTrue(); };
      if (metadata["deletionTimestamp"].IsString() ||
          !healthy.contains(metadata["namespace"].Text()) ||
          std::ranges::any_of(metadata["ownerReferences"].Items(), blocks) ||
          IsWorkload(resource.Group(), resource.kind)) {
        parts[i].push_back(StoredObject::Of(resource, object, false));
      }
    }));
    // OpenShift serves roles and their bindings under two names.
    std::unordered_set<std::string_view> uids;
    for (std::deque<StoredObject>& part : parts) {
      for (const StoredObject& object : listed_.emplace_back(std::move(part))) {
        if (object.meta.uid.empty() || uids.insert(object.meta.uid).second)
          contents.objects.push_back(&object);
      }
    }
    return contents;
  }

  KubeApi& client_;
  Discovery discovery_;
  std::deque<StoredObject> kept_;
  std::deque<std::deque<StoredObject>> listed_;
  std::map<std::string, Presence> by_path_;
  std::map<std::string, int> single_reads_;
};

}  // namespace

Result<std::unique_ptr<ClusterView>> ViewOfCluster(KubeApi& client) {
  auto discovery = Discover(client);
  if (!discovery) return std::unexpected(discovery.error().message);
  return std::make_unique<LiveView>(client, std::move(*discovery));
}

}  // namespace clustermark
