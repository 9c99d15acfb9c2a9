// The calls of `gcloud` that list a project, the shapes of their items, and the links in them.
#include "base/text.h"
#include "leaks/clouds/gcp/gcp.h"

namespace clustermark {
namespace {

struct GcpKind {
  // As in its URL.
  std::string_view collection;
  std::string_view noun;
  std::string_view listing;
  std::string_view group;
  std::string_view arguments;
};

constexpr auto kKinds = std::to_array<GcpKind>({
    {"instances", "Instance", "instances", "instances", "compute instances list"},
    {"disks", "Disk", "disks", "disks", "compute disks list"},
    {"snapshots", "Snapshot", "snapshots", "snapshots", "compute snapshots list"},
    {"images", "Image", "images", "snapshots", "compute images list --no-standard-images"},
    {"forwardingRules", "ForwardingRule", "forwarding-rules", "balancers",
     "compute forwarding-rules list"},
    {"targetPools", "TargetPool", "target-pools", "balancers", "compute target-pools list"},
    {"backendServices", "BackendService", "backend-services", "balancers",
     "compute backend-services list"},
    {"targetTcpProxies", "TargetTcpProxy", "target-tcp-proxies", "balancers",
     "compute target-tcp-proxies list"},
    {"healthChecks", "HealthCheck", "health-checks", "balancers", "compute health-checks list"},
    {"httpHealthChecks", "HttpHealthCheck", "http-health-checks", "balancers",
     "compute http-health-checks list"},
    {"instanceGroups", "InstanceGroup", "instance-groups", "balancers",
     "compute instance-groups list"},
    {"addresses", "Address", "addresses", "balancers", "compute addresses list"},
    {"firewalls", "Firewall", "firewalls", "balancers", "compute firewall-rules list"},
    {"networks", "Network", "networks", "networks", "compute networks list"},
    {"subnetworks", "Subnetwork", "subnetworks", "networks", "compute networks subnets list"},
    {"routers", "Router", "routers", "networks", "compute routers list"},
    {"routes", "Route", "routes", "networks", "compute routes list"},
    {"filestores", "Filestore", "filestores", "filestores", "filestore instances list"},
    {"backups", "FilestoreBackup", "filestore-backups", "filestores", "filestore backups list"},
    {"buckets", "Bucket", "buckets", "buckets", "storage buckets list"},
    {"managedZones", "ManagedZone", "zones", "zones", "dns managed-zones list"},
    {"serviceAccounts", "ServiceAccount", "service-accounts", "service-accounts",
     "iam service-accounts list"},
});

const GcpKind* FindKind(std::string_view collection) {
  const auto* const found = std::ranges::find(kKinds, collection, &GcpKind::collection);
  return found == kKinds.end() ? nullptr : found;
}

// The item's path, which ends in its collection and name. Empty if it is of no known shape.
std::string PathOf(Json item) {
  const std::string_view kind = item["kind"].Text();
  const std::string_view name = item["name"].Text();
  if (name.empty()) return "";
  if (kind == "storage#bucket" || item["storage_url"].IsString())
    return fmt::format("buckets/{}", name);
  if (kind == "dns#managedZone") return fmt::format("managedZones/{}", name);
  if (name.starts_with("projects/")) return std::string(name);
  if (!kind.starts_with("compute#") || kind.size() < 10) return "";
  const std::string_view place = item[item["zone"].IsString() ? "zone" : "region"].Text();
  std::string_view parent = item["selfLink"].Text();
  for (int level = 0; level < 2; ++level) parent = parent.substr(0, parent.rfind('/'));
  std::string collection(kind.substr(8));
  if (collection.ends_with("xy") || collection.ends_with("cy"))
    collection.replace(collection.size() - 1, 1, "ie");
  return fmt::format("{}/{}{}/{}", place.empty() ? parent : place, collection,
                     collection.ends_with("ss") ? "es" : "s", name);
}

void LinkTo(CloudResource& resource, Json link, unsigned outward, unsigned inward = 0,
            std::string_view listing = "") {
  if (link.IsString())
    resource.links.push_back({gcp::ReferenceTo(link.Text()), outward, inward, listing});
}

void ReadNetworkLinks(Json item, CloudResource& resource) {
  // Deleting a network takes its routes, and the subnetworks that it made itself.
  const bool is_automatic =
      resource.name.starts_with("default-route-") || item["nextHopPeering"].IsString() ||
      (resource.type == "subnetworks" && item["network"].Text().ends_with("/" + resource.name));
  if (is_automatic || resource.type == "routes") {
    LinkTo(resource, item["network"], 0, is_automatic ? kHasPart : kContains);
  } else {
    LinkTo(resource, item["network"], kNeeds);
  }
  LinkTo(resource, item["subnetwork"], kNeeds);
  for (const Json interface : item["networkInterfaces"].Items()) {
    LinkTo(resource, interface["network"], kNeeds);
    LinkTo(resource, interface["subnetwork"], kNeeds);
  }
  // Filestore gives a bare name.
  for (const Json peer : item["networks"].Items()) {
    Reference network = gcp::ReferenceTo(fmt::format("networks/{}", peer["network"].Text()));
    if (network.project.empty()) network.project = resource.project;
    resource.links.push_back({network, kNeeds});
  }
}

void ReadBalancerLinks(Json item, CloudResource& resource) {
  for (const std::string_view key : {"target", "backendService", "service"}) {
    const bool is_listed =
        FindKind(Split(gcp::ReferenceTo(item[key].Text()).key + "/", '/').front()) != nullptr;
    LinkTo(resource, item[key], kNeeds, 0, is_listed ? "balancers" : "");
  }
  for (const Json check : item["healthChecks"].Items())
    LinkTo(resource, check, kNeeds, 0, "balancers");
  for (const Json backend : item["backends"].Items()) {
    LinkTo(resource, backend["group"], kNeeds);
    resource.details.emplace_back("member", gcp::ReferenceTo(backend["group"].Text()).key);
  }
  for (const Json instance : item["instances"].Items())
    resource.details.emplace_back("member", gcp::ReferenceTo(instance.Text()).key);
  if (item["address"].IsString())
    resource.keys.push_back(fmt::format("address {}", item["address"].Text()));
  if (resource.type != "forwardingRules") return;
  const std::string ip(item["IPAddress"].Text());
  resource.keys.push_back(ip);
  resource.links.push_back({{"address " + ip, resource.project, resource.place}, kNeeds});
  if (gcp::BalancerNameIn(resource.name) != resource.name) return;
  for (Reference& part : gcp::PartsOfBalancer(resource.name, resource.project))
    resource.links.push_back({std::move(part), kUses});
}

void ReadStorage(Json item, CloudResource& resource) {
  for (const std::string_view key : {"sizeGb", "diskSizeGb", "capacityGb"})
    resource.gibibytes += item[key].Quantity();
  for (const Json share : item["fileShares"].Items())
    resource.gibibytes += share["capacityGb"].Quantity();
  // A local SSD has no source, and is in no listing.
  for (const Json disk : item["disks"].Items()) {
    const bool goes_along = disk["autoDelete"].IsTrue();
    LinkTo(resource, disk["source"], goes_along ? kOwns : kNeeds, 0, goes_along ? "" : "disks");
  }
  // A router releases the addresses that it allocated itself.
  const unsigned of_users = item["purpose"].Text() == "NAT_AUTO" ? kOwns : kNeeds;
  for (const Json user : item["users"].Items())
    LinkTo(resource, user, 0, of_users, resource.type == "disks" ? "instances" : "");
  LinkTo(resource, item["sourceDisk"], 0, kHasCopy);
}

// A stopped instance has the status TERMINATED. It still exists, and its disks are billed.
std::optional<CloudResource> ReadItem(Json item) {
  const std::string path = PathOf(item);
  if (path.empty()) return std::nullopt;
  const Reference own = gcp::ReferenceTo(path);
  const std::string type = own.key.substr(0, own.key.find('/'));
  const std::string name = own.key.substr(own.key.find('/') + 1);
  const GcpKind* const kind = FindKind(type);
  const bool is_compute = item["kind"].Text().starts_with("compute#");
  CloudResource resource{.type = type,
                         .kind = std::string(kind ? kind->noun : type),
                         .id = is_compute || path.starts_with("projects/") ? path : name,
                         .name = name,
                         .label = name,
                         .keys = {own.key},
                         .project = own.project,
                         .place = own.place,
                         .is_instance = type == "instances"};
  CloudResource::Tags& tags = resource.tags.emplace();
  for (const auto& [key, value] : item["labels"].Members()) tags.emplace_back(key, value.Text());
  for (const Json tag : item["targetTags"].Items())
    resource.details.emplace_back("target", tag.Text());
  for (const std::string_view key : {"visibility", "displayName"}) {
    if (item[key].IsString()) resource.details.emplace_back(key, item[key].Text());
  }
  if (resource.Detail("visibility") == "private") resource.Note("domain", item["dnsName"].Text());
  for (const Json tag : item["tags"]["items"].Items()) resource.Note("role", tag.Text());
  for (const std::string_view key :
       {"creationTimestamp", "createTime", "creationTime", "creation_time", "timeCreated"}) {
    if (resource.created.empty()) resource.created = item[key].Text();
  }
  if (path.contains("regions/")) resource.details.emplace_back("regional", "yes");
  if (item["deletionProtection"].IsTrue() || item["deletionProtectionEnabled"].IsTrue())
    resource.details.emplace_back("protection", "on");
  ReadNetworkLinks(item, resource);
  ReadBalancerLinks(item, resource);
  ReadStorage(item, resource);
  return resource;
}

}  // namespace

std::vector<Listing> Gcp::Listings(const Cluster& cluster) const {
  std::vector<Listing> listings;
  for (const GcpKind& kind : kKinds) {
    Listing& listing =
        listings.emplace_back(kind.listing, kind.group,
                              Program{{"gcloud"},
                                      {"CLOUDSDK_CORE_DISABLE_PROMPTS=1",
                                       "CLOUDSDK_CORE_SHOULD_PROMPT_TO_ENABLE_API=false",
                                       "CLOUDSDK_CORE_VERBOSITY=warning"}});
    std::vector<std::string>& words = listing.program.arguments;
    words.append_range(Words(kind.arguments));
    if (const auto project = cluster.destroy.Setting("projectID"); !project.empty())
      words.insert(words.end(), {"--project", std::string(project)});
    words.emplace_back("--format=json");
  }
  return listings;
}

// gcloud reports a 403, or a zone that did not answer, as a warning, and exits with 0.
Result<std::string> Gcp::Accept(const Listing& listing, ProgramOutput output) const {
  // A project that never used Filestore has its API off.
  if (listing.group == "filestores" && output.error.contains("SERVICE_DISABLED")) return "[]\n";
  const auto hides_results = [&](std::string_view line) {
    if (line.contains("did not succeed") || Lowercase(line).contains("unreachable") ||
        line.starts_with("ERROR"))
      return true;
    return line.starts_with("WARNING") && !line.contains("impersonation") &&
           !line.contains("Python") && Trim(output.out) == "[]";
  };
  if (std::ranges::any_of(Split(output.error, '\n'), hides_results))
    return std::unexpected(output.Failure());
  return Cloud::Accept(listing, std::move(output));
}

bool Gcp::Recognizes(std::string_view head) const {
  return (Trim(head).starts_with('[') &&
          HasMarker(head, std::to_array<std::string_view>(
                              {"/compute/", "dns#", "storage#", "storage_url", "\"projects/"}))) ||
         head.contains("\"compute#");
}

bool Gcp::Read(const ScannedDocument& scanned, Inventory& inventory) const {
  const Field root{scanned.document.root(), {}};
  std::set<std::string_view> seen;
  for (const Field& item : ItemsOrSelf(root)) {
    std::optional<CloudResource> resource = ReadItem(item.value);
    if (!resource) return false;
    if (const GcpKind* const kind = FindKind(resource->type);
        kind && seen.insert(kind->listing).second)
      inventory.listings.emplace(kind->listing);
    inventory.Add(std::move(*resource), scanned, item.path);
  }
  return true;
}

void Gcp::Complete(Inventory& inventory, const Cluster& cluster) const {
  const std::string own_network = fmt::format("networks/{}-", cluster.id);
  for (CloudResource& resource : inventory.resources) {
    if (resource.is_instance) inventory.places.insert(resource.project);
    // A network of another name survives, and may be another project's.
    for (Link& link : resource.links) {
      if (link.to.key.starts_with(own_network)) link.listing = "networks";
    }
  }
  if (inventory.places.empty()) inventory.places.emplace(cluster.destroy.Setting("projectID"));
}

}  // namespace clustermark
