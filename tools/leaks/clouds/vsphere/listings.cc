// The calls of `govc` that list a vCenter, and the links in their items.
#include "base/text.h"
#include "leaks/clouds/vsphere/vsphere.h"

namespace clustermark {
namespace {

using enum CloudResource::Entry;

// Older releases of govc capitalise each key.
Json At(Json value, std::string_view path) {
  for (const std::string_view key : Split(path, '.')) {
    std::string capitalised(key);
    capitalised.front() = static_cast<char>(std::toupper(key.front()));
    value = value[key].IsMissing() ? value[capitalised] : value[key];
  }
  return value;
}

// `VirtualMachine:vm-42`, which govc takes in place of a path.
std::string ReferenceOf(Json object) {
  const Json value = At(object, "value").IsString() ? At(object, "value") : At(object, "id");
  return value.IsString() ? fmt::format("{}:{}", At(object, "type").Text(), value.Text()) : "";
}

CloudResource Named(std::string_view type, std::string_view id, std::string_view name) {
  return {.type = std::string(type),
          .kind = std::string(type),
          .id = std::string(id),
          .name = std::string(name.empty() ? id : name),
          .label = std::string(name.empty() ? id : name),
          .keys = {std::string(id)},
          .is_instance = type == "VirtualMachine",
          .entry = name.empty() ? kBrief : kFull};
}

CloudResource FromReference(std::string_view reference, std::string_view name = "") {
  return Named(reference.substr(0, reference.find(':')), reference, name);
}

// Gives what one item stands for. The first is the item itself.
using ItemReader = std::vector<CloudResource> (*)(Json item);

std::vector<CloudResource> ReadMachine(Json item) {
  const Json config = At(item, "config");
  const Json name = At(item, "name").IsString() ? At(item, "name") : At(config, "name");
  CloudResource machine = FromReference(ReferenceOf(At(item, "self")), name.Text());
  if (At(config, "template").IsTrue()) {
    machine.kind = "Template";
    machine.is_instance = false;
  }
  machine.keys.push_back("uuid " + Lowercase(At(config, "uuid").Text()));
  machine.keys.push_back("name " + machine.name);
  // vCenter gives the epoch for a machine whose age it does not know.
  if (const auto created = At(config, "createDate").Text(); !created.starts_with("1970"))
    machine.created = created;
  machine.LinkTo(ReferenceOf(At(item, "parent")), kHolds);
  const std::string_view file = At(config, "files.vmPathName").Text();
  const std::string_view home = file.substr(0, file.rfind('/') + 1);
  std::vector<CloudResource> found(1);
  for (const Json device : At(config, "hardware.device").Items()) {
    if (At(device, "capacityInKB").IsMissing()) continue;
    const std::string_view path = At(device, "backing.fileName").Text();
    const std::string_view volume = At(device, "vDiskId.id").Text();
    const double size = At(device, "capacityInKB").Quantity() / (1 << 20);
    if (volume.empty() && path.starts_with(home)) {
      machine.gibibytes += size;
      continue;
    }
    // Deleting a machine deletes every disk that is attached to it.
    CloudResource& disk = found.emplace_back(volume.empty() ? Named("Disk", path, path)
                                                            : Named("Volume", volume, ""));
    disk.gibibytes = size;
    machine.LinkTo(disk.id, kContains | kHolds);
  }
  found.front() = std::move(machine);
  return found;
}

std::vector<CloudResource> ReadFolder(Json item) {
  std::vector found = {FromReference(ReferenceOf(At(item, "self")), At(item, "name").Text())};
  for (const Json child : At(item, "childEntity").Items()) {
    if (!IsOneOf(At(child, "type").Text(), {"VirtualMachine", "Folder", "VirtualApp"})) continue;
    found.front().LinkTo(ReferenceOf(child), 0, kHolds);
    found.push_back(FromReference(ReferenceOf(child)));
  }
  return found;
}

std::vector<CloudResource> ReadVolume(Json item) {
  CloudResource volume = Named("Volume", At(item, "volumeId.id").Text(), At(item, "name").Text());
  volume.entry = kFull;
  volume.tags = {{std::string(vsphere::kVolumeMark),
                  std::string(At(item, "metadata.containerCluster.clusterId").Text())}};
  const Json backing = At(item, "backingObjectDetails");
  volume.gibibytes = At(backing, "capacityInMb").Quantity() / (1 << 10);
  if (const Json path = At(backing, "backingDiskPath"); path.IsString())
    volume.keys.emplace_back(path.Text());
  if (At(backing, "aggregatedSnapshotCapacityInMb").Integer() > 0) volume.Note("snapshots");
  return {volume};
}

bool IsClustersTag(Json tag) {
  return At(tag, "category_id").Text() ==
             fmt::format("{}{}", vsphere::kCategoryPrefix, At(tag, "name").Text()) ||
         At(tag, "description").Text().starts_with("Added by openshift-install");
}

std::vector<std::string> ClustersTags(Json listing) {
  return {std::from_range,
          listing.Items() | std::views::filter(IsClustersTag) |
              std::views::transform([](Json tag) { return std::string(At(tag, "name").Text()); })};
}

// An item of `tags.ls`, or of `tags.attached.ls` with or without -l. False for any other.
bool ReadTagItem(const ScannedDocument& scanned, const Field& item, Inventory& inventory) {
  const auto attach = [&](std::string_view reference, std::string_view key,
                          std::string_view value) {
    CloudResource resource = FromReference(reference);
    resource.Note(key, value);
    // A cluster also tags its datastores, which destroy leaves alone.
    if (IsOneOf(resource.type, {"VirtualMachine", "Folder"}))
      inventory.Add(std::move(resource), scanned, item.path);
  };
  if (const std::string_view reference = item.value.Text(); reference.contains(':')) {
    attach(reference, "attached in", scanned.file);
    return reference.contains('-') && !reference.contains(' ');
  }
  if (const std::string_view tag = At(item.value, "tag.name").Text(); !tag.empty()) {
    for (const Json object : At(item.value, "object_ids").Items())
      attach(ReferenceOf(object), "tag", tag);
    inventory.listings.insert({"attached", fmt::format("attached {}", tag)});
    return true;
  }
  if (!At(item.value, "category_id").IsString()) return false;
  inventory.listings.emplace("tags");
  if (IsClustersTag(item.value)) {
    inventory.Add(Named("Tag", At(item.value, "id").Text(), At(item.value, "name").Text()), scanned,
                  item.path);
  }
  return true;
}

struct ObjectListing {
  std::string_view name;
  std::string_view arguments;
  // The key of its items, in both spellings.
  std::array<std::string_view, 2> keys;
  ItemReader read;
};

constexpr auto kObjectListings = std::to_array<ObjectListing>({
    {"machines", "govc vm.info -json /...", {"virtualMachines", "VirtualMachines"}, ReadMachine},
    {"folders", "govc folder.info -json /...", {"folders", "Folders"}, ReadFolder},
    {"volumes", "govc volume.ls -json", {"volume", "Volume"}, ReadVolume},
});

}  // namespace

std::vector<Listing> VSphere::Listings(const Cluster& cluster) const {
  std::vector<Listing> listings;
  listings.reserve(kObjectListings.size() + 2);
  for (const ObjectListing& listing : kObjectListings)
    listings.push_back({listing.name, listing.name, {Words(listing.arguments)}});
  listings.push_back({"tags", "tags", {Words("govc tags.ls -json")}});
  listings.push_back({"attached",
                      "tags",
                      {Words("govc tags.attached.ls -l -json")},
                      Listing::Each{cluster.id.empty() ? "ID" : cluster.id, "tags", ClustersTags}});
  return listings;
}

// With no tag at all, govc prints `null`.
Result<std::string> VSphere::Accept(const Listing& listing, ProgramOutput output) const {
  if (Trim(output.out) == "null") output.out = "[]\n";
  return Cloud::Accept(listing, std::move(output));
}

bool VSphere::Recognizes(std::string_view head) const {
  return HasMarker(
      Lowercase(head),
      std::to_array<std::string_view>({R"("virtualmachines":)", R"("folders":)", R"("volume":)",
                                       R"("category_id":)", R"("virtualmachine:)", R"("folder:)"}));
}

bool VSphere::Read(const ScannedDocument& scanned, Inventory& inventory) const {
  const Field root{scanned.document.root(), {}};
  if (root.value.IsArray()) {
    return std::ranges::all_of(
        root.Items(), [&](const Field& item) { return ReadTagItem(scanned, item, inventory); });
  }
  for (const auto& [name, arguments, keys, read] : kObjectListings) {
    const Field items = root[root.value[keys[0]].IsMissing() ? keys[1] : keys[0]];
    if (!items.value.IsArray() && items.value.type() != Json::Type::kNull) continue;
    inventory.listings.emplace(name);
    for (const Field& item : items.Items()) {
      for (CloudResource& resource : read(item.value)) {
        if (resource.id.empty()) return false;
        inventory.Add(std::move(resource), scanned, item.path);
      }
    }
    return true;
  }
  return false;
}

void VSphere::Complete(Inventory& inventory, const Cluster& cluster) const {
  vsphere::ResolveTags(inventory, cluster);
}

}  // namespace clustermark
