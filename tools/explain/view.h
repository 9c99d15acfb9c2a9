// What `explain` can see of a cluster, live or in a dump. Nothing is read until it is asked for,
// and nothing twice. Objects stay valid as long as the view.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include "kube/discovery.h"
#include "kube/object_meta.h"
#include "scan/sources.h"

namespace clustermark {

struct StoredObject {
  struct Owner {
    std::string uid;
    // A foreground deletion of the owner waits for this object.
    bool is_blocked = false;
  };

  // Drops what no explanation needs, such as a Secret's data.
  static StoredObject Of(const Resource& resource, Json object, bool is_whole);
  // An empty map if only the fields below were kept.
  Json Parse(JsonDocument& document) const;
  bool Is(std::string_view group, std::string_view kind) const {
    return meta.resource.kind == kind && meta.resource.Group() == group;
  }
  // Tells it from every other object, also in a dump without uids.
  std::string Key() const;

  ObjectMeta meta;
  std::vector<Owner> owners;
  // The field manager that set each finalizer, where that is recorded.
  std::map<std::string, std::string, std::less<>> managers;
  std::string json;
  // Otherwise it has only its metadata.
  bool is_whole = false;
};

using StoredObjects = std::vector<const StoredObject*>;

struct KindQuery {
  std::string group;
  std::string kind;
  // Empty for all.
  std::string name_space;
  // These only spare a live cluster work. The answer may hold objects that they do not select.
  std::string labels;
  std::string fields;
  bool metadata_only = false;

  auto operator<=>(const KindQuery&) const = default;
};

// Of a namespace, or of the cluster: at least what is terminating, what an owner may wait for, and
// all that is in a namespace that is terminating or gone.
struct Contents {
  StoredObjects objects;
  std::multimap<std::string_view, const StoredObject*> by_owner;
  std::vector<ListFailure> failures;
};

struct Presence {
  // Null if it is absent, or if that is not known.
  const StoredObject* object = nullptr;
  bool is_absent = false;
};

class ClusterView {
 public:
  using KeysOf = std::vector<std::string> (*)(Json object);

  virtual ~ClusterView() = default;

  virtual const Discovery& discovery() const = 0;
  // Null for a dump.
  virtual KubeApi* api() const = 0;
  virtual Presence Get(std::string_view group, std::string_view kind, std::string_view name_space,
                       std::string_view name) = 0;
  // With its spec and status, if they can be read.
  virtual const StoredObject* Whole(const StoredObject* object) = 0;

  // Null if the kind cannot be read. One that the cluster does not serve has no objects.
  const StoredObjects* List(const KindQuery& query);
  // Those of the list for which `keys_of` gives that key.
  std::optional<StoredObjects> Find(const KindQuery& query, KeysOf keys_of, const std::string& key);
  // With no namespace, those of the cluster.
  const Contents& ContentsOf(const std::string& name_space);

  // What was needed and could not be read, and why, by the kind's name.
  std::map<std::string, std::string> unread;

 protected:
  // Null until the cluster's have been asked for.
  const Contents* AllContents() const;

 private:
  virtual std::optional<StoredObjects> ReadKind(const KindQuery& query) = 0;
  virtual Contents ReadContents(const std::string& name_space) = 0;

  std::map<KindQuery, std::optional<StoredObjects>> lists_;
  std::map<std::pair<KindQuery, std::uintptr_t>, std::multimap<std::string, const StoredObject*>>
      indexes_;
  std::map<std::string, Contents> contents_;
};

// The client must outlive the view.
Result<std::unique_ptr<ClusterView>> ViewOfCluster(KubeApi& client);
// Fails if any file cannot be read.
Result<std::unique_ptr<ClusterView>> ViewOfDump(std::span<const Source> files);

// The kinds that run controllers.
inline constexpr auto kWorkloadKinds =
    std::to_array<std::string_view>({"Deployment", "StatefulSet", "DaemonSet"});

}  // namespace clustermark
