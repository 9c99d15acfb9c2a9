// The calls of `openstack` that list a project. Their items say nothing of their kind, so each is
// known by its columns.
#include "base/text.h"
#include "leaks/clouds/openstack/openstack.h"

namespace clustermark {
namespace {

using enum CloudResource::Entry;

void ReadServer(Json item, CloudResource& server) {
  server.is_instance = true;
  server.is_gone = item["Status"].Text() == "DELETED";
  server.keys.push_back(server.name);
  for (const auto& [network, addresses] : item["Networks"].Members()) {
    for (const Json ip : addresses.Items())
      server.LinkTo(fmt::format("port {} {}", network, ip.Text()), kUses);
  }
  server.LinkTo(item["Image ID"].Text(), kUses);
}

void ReadVolume(Json item, CloudResource& volume) {
  volume.keys.push_back("volume " + volume.id);
  if (!volume.name.empty()) volume.keys.push_back("volume " + volume.name);
  for (const Json attachment : item["Attached to"].Items())
    volume.LinkTo(attachment["server_id"].Text(), 0, kNeeds);
  // Older clients print `Attached to NAME on /dev/vdb`, with the id if they do not know the name.
  constexpr std::string_view kAttached = "Attached to ";
  if (const auto text = item["Attached to"].Text(); text.starts_with(kAttached)) {
    const auto server = text.substr(kAttached.size(), text.find(" on /") - kAttached.size());
    volume.LinkTo(server, 0, kNeeds);
  }
}

void ReadSnapshot(Json item, CloudResource& snapshot) {
  if (item["Volume"].IsString())
    snapshot.LinkTo(fmt::format("volume {}", item["Volume"].Text()), kHolds, kHasCopy);
}

void ReadPort(Json item, CloudResource& port) {
  // DHCP and routers have ports of their own, which destroy or Neutron clears.
  const bool is_neutrons = item["Device Owner"].Text().starts_with("network:");
  if (is_neutrons) port.Note("neutron");
  for (const Json address : item["Fixed IP Addresses"].Items()) {
    port.Note("subnet", address["subnet_id"].Text());
    port.Note("ip", address["ip_address"].Text());
    if (!is_neutrons) port.LinkTo(address["subnet_id"].Text(), kNeeds);
  }
  for (const Json group : item["Security Groups"].Items()) port.Note("group", group.Text());
  for (const std::string_view prefix : {"octavia-lb-", "ovn-lb-vip-"}) {
    if (port.name.starts_with(prefix)) port.LinkTo(port.name.substr(prefix.size()), 0, kHasPart);
  }
}

void ReadNetwork(Json item, CloudResource& network) {
  for (const Json subnet : item["Subnets"].Items()) network.Note("subnet", subnet.Text());
}

void ReadSubnet(Json item, CloudResource& subnet) {
  subnet.LinkTo(item["Network"].Text(), kNeeds, kContains);
}

void ReadAddress(Json item, CloudResource& address) {
  address.name = address.label = item["Floating IP Address"].Text();
  address.keys.push_back("address " + address.name);
  address.LinkTo(item["Port"].Text(), 0, kUses);
}

void ReadImage(Json item, CloudResource& image) {
  if (item["Protected"].IsTrue()) image.Note("protected");
  image.gibibytes /= 1 << 30;
}

// Only `loadbalancer show` has the description, and the port and network of the address.
void ReadBalancer(Json item, CloudResource& balancer) {
  if (item["description"].IsMissing()) balancer.entry = kBrief;
  balancer.keys.push_back("balancer " + balancer.name);
  balancer.keys.push_back(fmt::format("vip {}", item["vip_address"].Text()));
  balancer.LinkTo(item["vip_port_id"].Text(), kHasPart | kUses);
  balancer.LinkTo(item["vip_network_id"].Text(), kNeeds);
  balancer.LinkTo(item["vip_subnet_id"].Text(), kNeeds);
  if (item["vip_port_id"].IsString()) balancer.keys.emplace_back(item["vip_port_id"].Text());
}

struct OpenStackKind {
  std::string_view type;
  std::string_view noun;
  std::string_view listing;
  // The first kind that has any of these columns is the item's.
  std::vector<std::string_view> columns;
  void (*read)(Json item, CloudResource& resource) = nullptr;
  bool has_long_form = true;
};

std::span<const OpenStackKind> Kinds() {
  static const std::vector<OpenStackKind> kKinds = {
      {"server", "Server", "servers", {"Networks", "Flavor", "Power State"}, ReadServer},
      {"volume", "Volume", "volumes", {"Attached to", "Bootable"}, ReadVolume},
      {"port", "Port", "ports", {"MAC Address", "Fixed IP Addresses"}, ReadPort},
      {"network", "Network", "networks", {"Subnets"}, ReadNetwork},
      {"subnet", "Subnet", "subnets", {"Subnet"}, ReadSubnet},
      {"floating ip", "FloatingIP", "floating-ips", {"Floating IP Address"}, ReadAddress},
      {"router", "Router", "routers", {"External gateway info"}},
      {"image", "Image", "images", {"Disk Format"}, ReadImage},
      {"server group", "ServerGroup", "server-groups", {"Policy", "Policies"}},
      {openstack::kBalancer, "LoadBalancer", "balancers", {"vip_address"}, ReadBalancer, false},
      {"volume snapshot", "Snapshot", "snapshots", {"Size"}, ReadSnapshot},
      {"security group", "SecurityGroup", "security-groups", {"Description"}, nullptr, false},
  };
  return kKinds;
}

const OpenStackKind* KindOf(Json item) {
  const auto has = [&](std::string_view column) { return !item[column].IsMissing(); };
  // Shares, backups and trunks have a size or a description too.
  if (has("Share Proto") || has("Container") || has("Parent Port")) return nullptr;
  const auto found = std::ranges::find_if(
      Kinds(), [&](const OpenStackKind& kind) { return std::ranges::any_of(kind.columns, has); });
  if (found == Kinds().end() || (found->noun == "SecurityGroup" && !has("Project"))) return nullptr;
  return &*found;
}

// Absent without --long. Older clients print one text, `a='1', b='2'`.
std::optional<CloudResource::Tags> TagsOf(Json column) {
  if (column.IsMissing()) return std::nullopt;
  CloudResource::Tags tags;
  for (const auto& [key, value] : column.Members()) tags.emplace_back(key, value.Text());
  std::vector<std::string_view> assignments = Split(column.Text(), ',');
  for (const Json tag : column.Items()) assignments.push_back(tag.Text());
  for (const std::string_view assignment : assignments) {
    auto [key, value] = ParseAssignment(Trim(assignment));
    if (value.size() > 1 && value.starts_with('\'')) value = value.substr(1, value.size() - 2);
    if (!key.empty()) tags.emplace_back(key, value);
  }
  return tags;
}

CloudResource ReadItem(const OpenStackKind& kind, Json item) {
  // Octavia's client does not capitalise its columns.
  const auto text = [&](std::string_view column, std::string_view octavias) {
    return std::string(item[kind.type == openstack::kBalancer ? octavias : column].Text());
  };
  CloudResource resource{.type = std::string(kind.type),
                         .kind = std::string(kind.noun),
                         .id = text("ID", "id"),
                         .name = text("Name", "name"),
                         .gibibytes = item["Size"].Quantity(),
                         .created = text("Created At", "created_at")};
  resource.label = resource.name.empty() ? resource.id : resource.name;
  resource.keys = {resource.id};
  resource.tags = TagsOf(item[openstack::HasProperties(resource) ? "Properties" : "Tags"]);
  if (!resource.tags) resource.entry = kind.type == openstack::kBalancer ? kFull : kBrief;
  if (const std::string description = text("Description", "description"); !description.empty())
    resource.Note("description", description);
  // Its times are in UTC, and most do not say so.
  if (!resource.created.empty() && !ParseTime(resource.created)) resource.created += 'Z';
  if (kind.read) kind.read(item, resource);
  return resource;
}

// A port's listing names neither its network nor its server. Its subnets and addresses do.
void LinkPorts(Inventory& inventory) {
  std::unordered_map<std::string_view, const CloudResource*> network_of;
  std::set<std::string_view> controllers_groups;
  for (const CloudResource& resource : inventory.resources) {
    if (resource.name.starts_with("lb-sg-")) controllers_groups.insert(resource.id);
    if (resource.type != "network") continue;
    for (const std::string_view subnet : resource.Details("subnet")) network_of[subnet] = &resource;
  }
  for (CloudResource& port : inventory.resources) {
    if (port.type != "port") continue;
    for (const auto& [subnet, ip] : std::views::zip(port.Details("subnet"), port.Details("ip"))) {
      const auto network = network_of.find(subnet);
      if (network == network_of.end()) continue;
      port.keys.push_back(fmt::format("port {} {}", network->second->name, ip));
      const bool is_part = !port.Detail("neutron").empty();
      port.LinkTo(network->second->id, is_part ? 0U : unsigned{kUses},
                  is_part ? kHasPart : kContains);
    }
    // Destroy tries the cloud controller's group once for each port, and ignores a refusal.
    for (const std::string_view group : port.Details("group"))
      port.LinkTo(group, controllers_groups.contains(group) ? kContains : kNeeds);
  }
}

std::vector<std::string> BalancerIds(Json listing) {
  return {std::from_range, listing.Items() | std::views::transform([](Json item) {
                             return std::string(item["id"].Text());
                           })};
}

}  // namespace

std::vector<std::string> openstack::Client(const Cluster& cluster) {
  std::vector<std::string> words = {"openstack"};
  if (const auto cloud = cluster.destroy.Setting("cloud"); !cloud.empty())
    words.push_back(fmt::format("--os-cloud={}", cloud));
  return words;
}

bool openstack::HasProperties(const CloudResource& resource) {
  return IsOneOf(resource.kind, {"Server", "Volume", "Snapshot"});
}

std::vector<Listing> OpenStack::Listings(const Cluster& cluster) const {
  const auto call = [&](std::string_view arguments) {
    Program program{openstack::Client(cluster)};
    program.arguments.append_range(Words(fmt::format("{} -f json", arguments)));
    return program;
  };
  std::vector<Listing> listings;
  for (const OpenStackKind& kind : Kinds()) {
    listings.push_back(
        {kind.listing, kind.listing,
         call(fmt::format("{} list{}", kind.type, kind.has_long_form ? " --long" : ""))});
  }
  listings.push_back({"balancer-details", "balancers", call("loadbalancer show"),
                      Listing::Each{"ID", "balancers", BalancerIds}});
  return listings;
}

// Destroy, too, takes a cloud without Octavia for one without balancers.
Result<std::string> OpenStack::Accept(const Listing& listing, ProgramOutput output) const {
  if (listing.name == "balancers" && output.error.contains("endpoint for load-balancer service"))
    return "[]\n";
  return Cloud::Accept(listing, std::move(output));
}

bool OpenStack::Recognizes(std::string_view head) const {
  return head.contains(R"("ID":)") || head.contains(R"("provisioning_status":)");
}

bool OpenStack::Read(const ScannedDocument& scanned, Inventory& inventory) const {
  const Field root{scanned.document.root(), {}};
  const bool is_list = root.value.IsArray();
  const OpenStackKind* const kind = KindOf(is_list ? *root.value.Items().begin() : root.value);
  if (!kind || (!is_list && kind->type != openstack::kBalancer)) return false;
  for (const Field& item : ItemsOrSelf(root)) {
    CloudResource resource = ReadItem(*kind, item.value);
    if (resource.id.empty() || KindOf(item.value) != kind) return false;
    inventory.Add(std::move(resource), scanned, item.path);
  }
  inventory.listings.emplace(is_list ? kind->listing : "balancer-details");
  return true;
}

void OpenStack::Complete(Inventory& inventory, const Cluster& /*cluster*/) const {
  LinkPorts(inventory);
  if (inventory.listings.contains("balancers") &&
      !std::ranges::contains(inventory.resources, openstack::kBalancer, &CloudResource::type))
    inventory.listings.emplace("balancer-details");
}

}  // namespace clustermark
