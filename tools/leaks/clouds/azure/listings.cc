// The calls of `az` that list a subscription, and the links in their items.
#include "base/text.h"
#include "leaks/clouds/azure/azure.h"

namespace clustermark {
namespace {

using enum CloudResource::Entry;
constexpr std::string_view kSubscriptions = "/subscriptions/";

// The last word of the type, as `Disk` from `Microsoft.Compute/disks`.
std::string KindOf(std::string_view type) {
  std::string kind(LastSegment(type));
  if (kind.ends_with("ies")) {
    kind.replace(kind.size() - 3, 3, "y");
  } else if (kind.ends_with('s')) {
    kind.resize(kind.size() - (kind.ends_with("sses") ? 2 : 1));
  }
  if (!kind.empty()) kind.front() = static_cast<char>(std::toupper(kind.front()));
  return kind;
}

// `/subscriptions/S/resourceGroups/G`, as the id spells it. Empty for an id outside any group.
std::string_view GroupIdIn(std::string_view id) {
  constexpr std::string_view kGroups = "/resourcegroups/";
  const std::size_t start = id.find('/', kSubscriptions.size());
  if (start == std::string_view::npos || Lowercase(id.substr(start, kGroups.size())) != kGroups)
    return {};
  return id.substr(0, id.find('/', start + kGroups.size()));
}

CloudResource FromId(std::string_view id, std::string_view type) {
  const std::string_view group = GroupIdIn(id);
  const std::string name(LastSegment(id));
  CloudResource resource{.type = Lowercase(type),
                         .kind = KindOf(type),
                         .id = std::string(id),
                         .name = name,
                         .label = name,
                         .keys = {Lowercase(id)},
                         .project = Lowercase(LastSegment(group)),
                         .id_ignores_case = true};
  resource.is_instance = IsOneOf(resource.type, {"microsoft.compute/virtualmachines",
                                                 "microsoft.compute/virtualmachinescalesets"});
  if (group != id) resource.LinkTo(Lowercase(group), kHolds, kContains);
  // A lock's id extends that of what it locks, and a child's that of its parent.
  const std::string key = resource.keys.front();
  if (resource.type == azure::kLock) {
    resource.LinkTo(key.substr(0, key.rfind("/providers/")), 0, kHasPart);
  } else if (std::ranges::count(type, '/') > 1) {
    resource.LinkTo(key.substr(0, key.rfind('/', key.rfind('/') - 1)), 0, kHasPart);
  }
  if (resource.type == "microsoft.storage/storageaccounts")
    resource.keys.push_back("storage " + Lowercase(name));
  if (resource.type == "microsoft.network/privatednszones")
    resource.Note("domain", Lowercase(name));
  return resource;
}

// Resource Graph nests what `az disk list` has at the top.
Json Property(Json item, std::string_view key) {
  return item[key].IsUnset() ? item["properties"][key] : item[key];
}

// A listing of one kind, such as `az network nic list`, has that kind's own fields, and so shows
// nothing of the machines.
bool IsGeneric(Json item) {
  const auto is_generic = [](const auto& member) {
    const auto& [key, value] = member;
    return IsOneOf(key, {"changedTime", "extendedLocation", "id", "identity", "kind", "location",
                         "managedBy", "name", "plan", "properties", "provisioningState",
                         "resourceGroup", "sku", "tags", "type", "zones"});
  };
  // Resource Graph's rows have a subscriptionId.
  return !item["createdTime"].IsMissing() || !item["subscriptionId"].IsMissing() ||
         std::ranges::all_of(item.Members(), is_generic);
}

// Empty for a listing of some other kind.
std::string_view ListingOf(Json item, const CloudResource& resource) {
  if (resource.type == azure::kGroup) return "groups";
  if (resource.type == azure::kLock) return "locks";
  const bool has_details =
      std::ranges::any_of(std::array{"diskSizeGb", "diskSizeGB", "diskState", "creationData"},
                          [&](std::string_view key) { return !item[key].IsMissing(); });
  if (!has_details) return IsGeneric(item) ? "resources" : "";
  return resource.kind == "Snapshot" ? "snapshots" : "disks";
}

std::optional<CloudResource> ReadItem(Json item) {
  const std::string_view id = item["id"].Text();
  if (Lowercase(id.substr(0, kSubscriptions.size())) != kSubscriptions) return std::nullopt;
  std::string_view type = item["type"].Text();
  if (GroupIdIn(id) == id) type = "Microsoft.Resources/resourceGroups";
  if (type.empty() && item["level"].IsString()) type = "Microsoft.Authorization/locks";
  if (type.empty()) return std::nullopt;
  CloudResource resource = FromId(id, type);
  resource.place = item["location"].Text();
  CloudResource::Tags& tags = resource.tags.emplace();
  for (const auto& [key, value] : item["tags"].Members())
    tags.emplace_back(Lowercase(key), value.Text());
  resource.created = Property(item, "timeCreated").Text();
  if (resource.created.empty()) resource.created = item["createdTime"].Text();
  for (const std::string_view key : {"diskSizeGb", "diskSizeGB"})
    resource.gibibytes += Property(item, key).Quantity();
  if (const std::string manager = Lowercase(item["managedBy"].Text()); !manager.empty()) {
    resource.Note("manager", manager);
    if (resource.kind == "Disk") resource.LinkTo(manager, 0, kNeeds);
  }
  if (resource.kind == "Snapshot") {
    resource.LinkTo(Lowercase(Property(item, "creationData")["sourceResourceId"].Text()), 0,
                    kHasCopy);
  }
  if (const Json address = Property(item, "ipAddress"); address.IsString())
    resource.keys.emplace_back(address.Text());
  if (const auto service = resource.TagValue("k8s-azure-service")) {
    for (const std::string_view each : Split(*service, ','))
      resource.keys.push_back(fmt::format(
          "service {} {}", resource.TagValue("k8s-azure-cluster-name").value_or(""), Trim(each)));
  }
  return resource;
}

}  // namespace

std::vector<Listing> Azure::Listings(const Cluster& cluster) const {
  std::vector<Listing> listings;
  for (const std::string_view name : {"resources", "groups", "locks", "disks", "snapshots"}) {
    Program program{{"az", std::string(name.substr(0, name.size() - 1)), "list"}};
    if (const auto subscription = cluster.destroy.Setting("subscription"); !subscription.empty())
      program.arguments.push_back(fmt::format("--subscription={}", subscription));
    program.arguments.append_range(Words("--output json"));
    listings.push_back({name, name, std::move(program)});
  }
  return listings;
}

bool Azure::Recognizes(std::string_view head) const {
  return Lowercase(head).contains("\"/subscriptions/");
}

bool Azure::Read(const ScannedDocument& scanned, Inventory& inventory) const {
  const Field root{scanned.document.root(), {}};
  const Field list = root.value["data"].IsArray() ? root["data"] : root;
  std::set<std::string_view> seen;
  for (const Field& item : ItemsOrSelf(list)) {
    std::optional<CloudResource> resource = ReadItem(item.value);
    if (!resource) return false;
    const std::string_view listing = ListingOf(item.value, *resource);
    if (listing == "resources" && IsOneOf(resource->kind, {"Disk", "Snapshot"}))
      resource->entry = kBrief;
    if (list.value.IsArray() && !listing.empty()) seen.insert(listing);
    inventory.Add(std::move(*resource), scanned, item.path);
  }
  for (const std::string_view listing : seen) inventory.listings.emplace(listing);
  if (!root.value["skip_token"].Text().empty())
    scanned.AddError({}, "this is one page of a longer listing; use `az resource list`");
  return true;
}

// A resource's id shows that its group exists, whether or not the groups were listed.
void Azure::Complete(Inventory& inventory, const Cluster& /*cluster*/) const {
  std::map<std::string, CloudResource> unlisted;
  for (const CloudResource& resource : inventory.resources) {
    const std::string_view id = GroupIdIn(resource.id);
    if (id.empty() || id == resource.id) continue;
    inventory.places.insert(resource.project);
    const auto [entry, is_new] = unlisted.try_emplace(Lowercase(id));
    if (!is_new) continue;
    entry->second = FromId(id, "Microsoft.Resources/resourceGroups");
    entry->second.entry = kBrief;
    entry->second.file = resource.file;
    entry->second.position = resource.position;
  }
  for (const CloudResource& resource : inventory.resources) {
    if (resource.type == azure::kGroup) unlisted.erase(resource.keys.front());
  }
  inventory.resources.append_range(unlisted | std::views::values);
}

}  // namespace clustermark
