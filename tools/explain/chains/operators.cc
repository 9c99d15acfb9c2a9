// The finalizers of operators that wait for other objects, our own teardown among them.
#include <set>
#include "base/object_name.h"
#include "base/text.h"
#include "explain/chains.h"
#include "install/installation.h"
#include "model/names.h"
#include "settings/settings_files.h"

namespace clustermark {
namespace {

constexpr const char* kWorks = "work.open-cluster-management.io";
constexpr const char* kCeph = "ceph.rook.io";

std::vector<std::string> LabelsOf(Json object) {
  std::vector<std::string> labels;
  for (const auto& [key, value] : object["metadata"]["labels"].Members())
    labels.push_back(fmt::format("{}={}", key, value.Text()));
  return labels;
}

StoredObjects Labelled(KindQuery query, std::string_view key, std::string_view value,
                       Inquiry& inquiry) {
  query.labels = key;
  return inquiry.Find(query, LabelsOf, fmt::format("{}={}", key, value));
}

// Only an admin can write the binding that names our namespace, while anyone can make a ConfigMap
// of our name. The preset stands in for a config that cannot be read.
std::vector<TeardownEntry> InstalledTeardown(ClusterView& view) {
  JsonDocument document;
  std::vector<TeardownEntry> entries;
  std::string name_space(kAppName);
  if (const auto* const binding =
          view.Get("rbac.authorization.k8s.io", "ClusterRoleBinding", "", kAppName).object) {
    for (const Json subject : binding->Parse(document)["subjects"].Items() | std::views::take(1))
      name_space = subject["namespace"].Text();
  }
  if (const auto* const map = view.Get("", "ConfigMap", name_space, kAppName).object) {
    const std::string text(map->Parse(document)["data"]["config.yaml"].Text());
    entries = ParseConfigText(text, "").value_or(Config()).teardown;
  }
  entries.push_back(IngressControllerPreset());
  return entries;
}

// On a hub, a managed cluster's objects are in the namespace of its name.
bool NoteMissingCluster(Inquiry& inquiry) {
  const std::string& name = inquiry.stored.meta.name_space;
  const Presence cluster =
      inquiry.Get({"cluster.open-cluster-management.io", "ManagedCluster"}, name);
  JsonDocument document;
  if (cluster.is_absent) {
    inquiry.WaitForever(fmt::format("the ManagedCluster {}, which is missing", Quote(name)));
  } else if (cluster.object && IsOneOf(ConditionOf(cluster.object->Parse(document),
                                                   "ManagedClusterConditionAvailable")["status"]
                                           .Text(),
                                       {"False", "Unknown"})) {
    inquiry.waits.push_back(
        fmt::format("the ManagedCluster {}, which is not available", Quote(name)));
  }
  return !inquiry.waits.empty();
}

std::vector<std::string> ProjectOfApplication(Json application) {
  return {std::string(application["spec"]["project"].Text())};
}

}  // namespace

void FollowTeardown(Inquiry& inquiry) {
  const ObjectMeta& parent = inquiry.stored.meta;
  const std::vector<TeardownEntry> entries = InstalledTeardown(inquiry.view);
  const auto entry = std::ranges::find_if(
      entries, [&](const TeardownEntry& each) { return each.parent.Holds(inquiry.object); });
  if (entry == entries.end() || entry->retired) return;
  // Until then the other controllers may need the children, or make them again.
  if (parent.finalizers.size() > 1) {
    inquiry.waits.emplace_back("the other finalizers");
    inquiry.outlook = Outlook::kAfterOthers;
    return;
  }
  for (const auto& [collection, label] : entry->children) {
    const KindQuery query{std::string(GroupOf(collection.api_version)), collection.kind,
                          collection.name_space};
    const auto children = Labelled(query, label, parent.name, inquiry);
    inquiry.WaitOnEach(children, "is a child that clustermark's server should have deleted",
                       Undeleted::kDelete);
  }
}

void FollowIngressController(Inquiry& inquiry) {
  const ObjectMeta& controller = inquiry.stored.meta;
  if (controller.name_space != kIngressOperatorNamespace) {
    inquiry.WaitForever(fmt::format("nothing: it works only in {}", kIngressOperatorNamespace));
    return;
  }
  const Presence record =
      inquiry.Get({"ingress.operator.openshift.io", "DNSRecord", controller.name_space},
                  controller.name + "-wildcard");
  const Presence router =
      inquiry.Get({"apps", "Deployment", "openshift-ingress"}, "router-" + controller.name);
  // The operator deletes these itself, so one that is not terminating points back at it.
  for (const StoredObject* const child : {record.object, router.object}) {
    if (child && child->meta.deleted_at) inquiry.blockers.push_back(child);
  }
}

void FollowManifestWork(Inquiry& inquiry) {
  if (inquiry.object.kind_name() == "RoleBinding") {
    inquiry.WaitOnAll({kWorks, "ManifestWork", inquiry.stored.meta.name_space}, "needs the binding",
                      Undeleted::kDecide);
  } else {
    NoteMissingCluster(inquiry);
  }
}

void FollowAddOn(Inquiry& inquiry) {
  if (!NoteMissingCluster(inquiry) &&
      ConditionOf(inquiry.object.root().value, "RegistrationApplied").IsMissing())
    inquiry.waits.emplace_back("the RegistrationApplied condition, without which it runs no hook");
}

void FollowHostedAddOn(Inquiry& inquiry) {
  const ObjectMeta& add_on = inquiry.stored.meta;
  const std::string host(
      inquiry.object
          .metadata()["annotations"]["addon.open-cluster-management.io/hosting-cluster-name"]
          .Text());
  if (NoteMissingCluster(inquiry) || host.empty()) return;
  const auto works =
      Labelled({kWorks, "ManifestWork", host}, "open-cluster-management.io/addon-namespace",
               add_on.name_space, inquiry);
  for (const StoredObject* const work : works) {
    if (work->meta.deleted_at && work->meta.name.starts_with("addon-" + add_on.name + "-"))
      inquiry.blockers.push_back(work);
  }
}

void FollowManagedCluster(Inquiry& inquiry) {
  if (inquiry.object.kind_name() != "ManagedCluster") return;
  const std::string& name = inquiry.stored.meta.name;
  inquiry.WaitOnAll({kWorks, "ManifestWork", name}, "is the managed cluster's", Undeleted::kDecide);
  inquiry.WaitOnAll({"addon.open-cluster-management.io", "ManagedClusterAddOn", name},
                    "is the managed cluster's", Undeleted::kDecide);
}

void FollowClusterDeployment(Inquiry& inquiry) {
  constexpr std::string_view kProtection = "hive.openshift.io/protected-delete";
  if (inquiry.object.metadata()["annotations"][kProtection].Text() != "true") return;
  inquiry.causes.push_back(
      {fmt::format("{} is protected from deletion by the annotation {}.",
                   inquiry.stored.meta.Describe(), kProtection),
       {{"Remove the annotation only if the cluster is meant to be destroyed."}}});
}

void FollowCephCluster(Inquiry& inquiry) {
  const std::string& name_space = inquiry.stored.meta.name_space;
  // A dump must have at least the kinds that hold data.
  std::set<std::string> kinds = {"CephBlockPool", "CephFilesystem", "CephObjectStore"};
  for (const ServedKind& served : inquiry.view.discovery().kinds) {
    const Resource& resource = served.resource;
    if (resource.Group() == kCeph && !IsOneOf(resource.kind, {"CephCluster", "CephCOSIDriver"}))
      kinds.insert(resource.kind);
  }
  for (const std::string& kind : kinds)
    inquiry.WaitOnAll({kCeph, kind, name_space}, "depends on the Ceph cluster", Undeleted::kDecide);
}

void FollowCephProtection(Inquiry& inquiry) {
  inquiry.WaitOnAll({kCeph, "CephCluster", inquiry.stored.meta.name_space}, "still needs it",
                    Undeleted::kDecide);
}

void FollowApplication(Inquiry& inquiry) {
  constexpr const char* kArgo = "argoproj.io";
  // Each costs a call, and an Application seldom has more.
  constexpr int kMostResources = 200;
  const ObjectMeta& meta = inquiry.stored.meta;
  if (inquiry.object.kind_name() == "AppProject") {
    inquiry.WaitOnEach(
        inquiry.Find({kArgo, "Application", meta.name_space}, ProjectOfApplication, meta.name),
        "is in the project", Undeleted::kDecide);
    return;
  }
  const Json root = inquiry.object.root().value;
  const Json destination = root["spec"]["destination"];
  if (destination["name"].Text() != "in-cluster" &&
      !destination["server"].Text().contains("//kubernetes.default.svc"))
    return;
  for (const Json resource :
       root["status"]["resources"].Items() | std::views::take(kMostResources)) {
    const auto text = [&](std::string_view key) { return std::string(resource[key].Text()); };
    const Presence managed =
        inquiry.Get({text("group"), text("kind"), text("namespace")}, text("name"));
    if (managed.object && managed.object->meta.deleted_at)
      inquiry.blockers.push_back(managed.object);
  }
}

void FollowVirtualMachine(Inquiry& inquiry) {
  const ObjectMeta& machine = inquiry.stored.meta;
  if (machine.resource.kind != "VirtualMachine") return;
  inquiry.WaitOnNamed({"kubevirt.io", "VirtualMachineInstance", machine.name_space}, machine.name,
                      "is the running guest", Undeleted::kDecide);
}

}  // namespace clustermark
