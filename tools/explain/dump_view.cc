// Reads a must-gather, an `oc adm inspect` or `oc get -o yaml` files. A dump has only some kinds,
// so an object is absent only if others of its kind are there, from the same namespace.
#include <set>
#include "base/text.h"
#include "explain/view.h"
#include "scan/dump.h"

namespace clustermark {
namespace {

constexpr std::string_view kLacked = "the dump has none";

// Right for Kubernetes' own kinds. A dumped definition corrects it for others.
std::string PluralOf(std::string_view kind) {
  std::string name = Lowercase(kind);
  if (name == "endpoints") return name;
  if (name.ends_with('s') || name.ends_with('x') || name.ends_with("ch")) return name + "es";
  if (name.size() > 1 && name.ends_with('y') && !std::string_view("aeou").contains(name.end()[-2]))
    return name.substr(0, name.size() - 1) + "ies";
  return name + "s";
}

std::vector<std::string> SpellingsOf(const Resource& resource) {
  std::vector<std::string> names = {Lowercase(resource.kind), resource.plural};
  const std::map<std::string_view, const char*> short_names = {{"ConfigMap", "cm"},
                                                               {"CustomResourceDefinition", "crd"},
                                                               {"Deployment", "deploy"},
                                                               {"Namespace", "ns"},
                                                               {"PersistentVolume", "pv"},
                                                               {"PersistentVolumeClaim", "pvc"},
                                                               {"Pod", "po"},
                                                               {"Service", "svc"}};
  if (short_names.contains(resource.kind)) names.emplace_back(short_names.at(resource.kind));
  return names;
}

class DumpView final : public ClusterView {
 public:
  Result<> Read(std::span<const Source> files) {
    parts_.resize(files.size());
    DumpSource source(files);
    const auto read = source.Read({}, [&](const SourcedObject& sourced) {
      const Object& object = sourced.object;
      if (object.kind_name().empty() || object.Name().empty()) {
        if (object.IsTerminating())
          sourced.report.errors.push_back(
              {files[sourced.part].Name(), {}, "a terminating object has no kind or no name"});
        return;
      }
      std::string api_version(object.root().value["apiVersion"].Text());
      // The item of a typed list has none, and its version matters to nothing here.
      if (api_version.empty())
        api_version = object.group().empty() ? "v1" : fmt::format("{}/v1", object.group());
      const Resource resource{api_version, std::string(object.kind_name()),
                              PluralOf(object.kind_name()),
                              object.metadata()["namespace"].IsString()};
      parts_[sourced.part].push_back(StoredObject::Of(resource, object.root().value, true));
    });
    if (!read) return Propagate(read);
    if (const auto& errors = read->report.errors; !errors.empty()) {
      return Fail("{}{}{}. Repair it, or leave it out with --exclude", errors.front().Prefix(),
                  errors.front().message,
                  errors.size() == 1 ? "" : fmt::format(" (and {} more)", errors.size() - 1));
    }
    AddProjectsAsNamespaces();
    Index();
    if (by_key_.empty()) return Fail("the dump holds no object");
    return {};
  }

  const Discovery& discovery() const override { return discovery_; }
  KubeApi* api() const override { return nullptr; }
  const StoredObject* Whole(const StoredObject* object) override { return object; }

  Presence Get(std::string_view group, std::string_view kind, std::string_view name_space,
               std::string_view name) override {
    for (const std::string_view place : {name_space, std::string_view()}) {
      const auto found = by_key_.find(fmt::format("{}/{}/{}/{}", group, kind, place, name));
      if (found != by_key_.end()) return {found->second};
    }
    // An inspection has some namespaces' own objects, and other objects from anywhere.
    if (kind == "Namespace" && !lists_namespaces_) return {};
    return {.is_absent =
                List({std::string(group), std::string(kind), std::string(name_space)}) != nullptr};
  }

 private:
  // They come last, so that each counts only if the dump lacks its namespace.
  void AddProjectsAsNamespaces() {
    std::vector<StoredObject> namespaces;
    for (const StoredObject& object : parts_ | std::views::join) {
      if (object.Is("project.openshift.io", "Project"))
        namespaces.emplace_back(object).meta.resource = {"v1", "Namespace", "namespaces", false};
    }
    parts_.push_back(std::move(namespaces));
  }

  void Index() {
    std::map<std::string, std::string> plurals;
    JsonDocument document;
    for (const StoredObject& object : parts_ | std::views::join) {
      if (!object.Is("apiextensions.k8s.io", "CustomResourceDefinition")) continue;
      const Json spec = object.Parse(document)["spec"];
      plurals[fmt::format("{}/{}", spec["group"].Text(), spec["names"]["kind"].Text())] =
          spec["names"]["plural"].Text();
    }
    for (std::vector<StoredObject>& part : parts_) {
      const auto is_built_in = [](const StoredObject& each) {
        return each.Is("", "Namespace") &&
               IsOneOf(each.meta.name, {"default", "kube-public", "kube-system"});
      };
      if (std::ranges::count_if(part, is_built_in) == 3) lists_namespaces_ = true;
      for (StoredObject& object : part) {
        Resource& resource = object.meta.resource;
        const std::string group(resource.Group());
        if (const auto plural = plurals.find(group + "/" + resource.kind); plural != plurals.end())
          resource.plural = plural->second;
        // A must-gather holds some objects both alone and in a list.
        if (!by_key_.try_emplace(object.Key(), &object).second) continue;
        StoredObjects& of_kind = by_kind_[{group, resource.kind}];
        if (of_kind.empty()) discovery_.kinds.push_back({resource, SpellingsOf(resource)});
        of_kind.push_back(&object);
        if (resource.namespaced)
          by_kind_[{group, resource.kind, object.meta.name_space}].push_back(&object);
      }
    }
    std::ranges::stable_partition(
        discovery_.kinds, [](const ServedKind& each) { return each.resource.Group().empty(); });
  }

  std::optional<StoredObjects> ReadKind(const KindQuery& query) override {
    const Resource* const resource = discovery_.Find(query.group, query.kind);
    const std::string place = resource && !resource->namespaced ? "" : query.name_space;
    const auto found = by_kind_.find({query.group, query.kind, place});
    if (found != by_kind_.end()) return found->second;
    const Resource named{query.group.empty() ? "v1" : query.group + "/v1", query.kind,
                         PluralOf(query.kind)};
    unread.emplace(named.FullName() + (resource ? " in " + place : ""), kLacked);
    return std::nullopt;
  }

  Contents ReadContents(const std::string& name_space) override {
    Contents contents;
    for (const StoredObject* const object : by_key_ | std::views::values) {
      if (object->meta.resource.Group() == "project.openshift.io") continue;
      if (name_space.empty() || object->meta.name_space == name_space)
        contents.objects.push_back(object);
    }
    return contents;
  }

  std::vector<std::vector<StoredObject>> parts_;
  std::map<std::string, const StoredObject*> by_key_;
  std::map<KindQuery, StoredObjects> by_kind_;
  Discovery discovery_;
  // One file has each namespace that every cluster has, so it is taken for a list of them all.
  bool lists_namespaces_ = false;
};

}  // namespace

Result<std::unique_ptr<ClusterView>> ViewOfDump(std::span<const Source> files) {
  auto view = std::make_unique<DumpView>();
  if (const auto read = view->Read(files); !read) return Propagate(read);
  return view;
}

}  // namespace clustermark
