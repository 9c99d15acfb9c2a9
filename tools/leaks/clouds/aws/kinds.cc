// The shape of each kind in the output of `aws`, and its links to others.
#include "base/text.h"
#include "leaks/clouds/aws/aws.h"

namespace clustermark::aws {
namespace {

// `us-east-1` from `us-east-1a`, or from the local zone `us-east-1-bos-1a`.
std::string RegionOfZone(std::string_view zone) {
  constexpr std::string_view kDigits = "0123456789";
  return std::string(zone.substr(0, zone.find_first_not_of(kDigits, zone.find_first_of(kDigits))));
}

// Visits the values at a pattern such as `Groups.*.GroupId`. Unlike Field::Select, it builds no
// paths, which a large listing would feel.
void ForEachAt(Json value, std::string_view pattern, const std::function<void(Json)>& visit) {
  const std::string_view step = pattern.substr(0, pattern.find('.'));
  const std::string_view rest = pattern.substr(std::min(step.size() + 1, pattern.size()));
  if (pattern.empty()) {
    if (!value.IsUnset()) visit(value);
  } else if (step == "*") {
    for (const Json item : value.Items()) ForEachAt(item, rest, visit);
  } else {
    ForEachAt(value[step], rest, visit);
  }
}

void LinkAll(CloudResource& resource, Json item, std::string_view pattern, unsigned outward,
             unsigned inward = 0, std::string_view listing = "") {
  ForEachAt(item, pattern,
            [&](Json key) { resource.LinkTo(key.Text(), outward, inward, listing); });
}

// Destroy empties the VPC of these kinds, whatever their tags.
void InVpc(Json item, CloudResource& resource) {
  resource.LinkTo(item[item["VPCId"].IsString() ? "VPCId" : "VpcId"].Text(), kNeeds, kContains,
                  "vpcs");
}

void ReadInstance(Json item, CloudResource& instance) {
  instance.is_instance = true;
  instance.place = RegionOfZone(item["Placement"]["AvailabilityZone"].Text());
  instance.keys.push_back("name " + instance.name);
  if (const std::string_view profile = item["IamInstanceProfile"]["Arn"].Text(); !profile.empty())
    instance.Note("role", LastSegment(profile));
  for (const Json device : item["BlockDeviceMappings"].Items()) {
    const bool goes_along = device["Ebs"]["DeleteOnTermination"].IsTrue();
    instance.LinkTo(device["Ebs"]["VolumeId"].Text(), goes_along ? kOwns : kNeeds, 0,
                    goes_along ? "" : "volumes");
  }
  LinkAll(instance, item, "SecurityGroups.*.GroupId", kNeeds, 0, "security-groups");
  LinkAll(instance, item, "NetworkInterfaces.*.Groups.*.GroupId", kNeeds, 0, "security-groups");
  LinkAll(instance, item, "VpcId", kNeeds, 0, "vpcs");
  LinkAll(instance, item, "SubnetId", kNeeds);
  LinkAll(instance, item, "Placement.GroupId", kHolds);
  LinkAll(instance, item, "Placement.HostId", kHolds);
}

void ReadVolume(Json item, CloudResource& volume) {
  volume.gibibytes = item["Size"].Quantity();
  for (const Json to : item["Attachments"].Items()) {
    volume.LinkTo(to["InstanceId"].Text(), 0, to["DeleteOnTermination"].IsTrue() ? kOwns : kNeeds,
                  "instances");
  }
}

void ReadSnapshot(Json item, CloudResource& snapshot) {
  snapshot.gibibytes = item["VolumeSize"].Quantity();
  LinkAll(snapshot, item, "VolumeId", 0, kHasCopy);
}

void ReadImage(Json item, CloudResource& image) {
  LinkAll(image, item, "BlockDeviceMappings.*.Ebs.SnapshotId", kOwns);
}

void ReadAddress(Json item, CloudResource& address) {
  LinkAll(address, item, "InstanceId", 0, kNeeds);
  LinkAll(address, item, "NetworkInterfaceId", 0, kHolds);
  // A balancer's own addresses are AWS's to release.
  if (item["ServiceManaged"].IsString()) LinkAll(address, item, "NetworkInterfaceId", 0, kOwns);
}

void ReadGroup(Json item, CloudResource& group) {
  if (item["GroupName"].IsString()) group.name = item["GroupName"].Text();
  if (group.name == "default") group.Note("default");
  InVpc(item, group);
  LinkAll(group, item, "IpPermissions.*.UserIdGroupPairs.*.GroupId", kHolds);
  LinkAll(group, item, "IpPermissionsEgress.*.UserIdGroupPairs.*.GroupId", kHolds);
}

// Only its description says whose an interface of a balancer or a file system is.
void ReadInterface(Json item, CloudResource& interface) {
  InVpc(item, interface);
  LinkAll(interface, item, "SubnetId", kNeeds);
  LinkAll(interface, item, "Groups.*.GroupId", kNeeds);
  const Json attachment = item["Attachment"];
  const std::string_view description = item["Description"].Text();
  const std::string_view type = item["InterfaceType"].Text();
  if (attachment["InstanceId"].IsString()) {
    const bool goes_along =
        attachment["DeleteOnTermination"].IsTrue() || attachment["DeviceIndex"].Integer() == 0;
    LinkAll(interface, attachment, "InstanceId", 0, goes_along ? kOwns : kNeeds);
  } else if (description.starts_with("ELB ")) {
    interface.LinkTo(description, 0, kOwns);
  } else if (const auto start = description.find(" fs-");
             start != std::string_view::npos && !description.contains("FSx")) {
    interface.LinkTo(Split(description.substr(start + 1), ' ').front(), 0, kOwns);
  } else if (item["Status"].Text() == "in-use" &&
             !IsOneOf(type, {"nat_gateway", "natGateway", "vpc_endpoint",
                             "gateway_load_balancer_endpoint"})) {
    interface.Note("tenant", description.empty() ? "no description" : description);
  }
}

void ReadVpc(Json item, CloudResource& vpc) { LinkAll(vpc, item, "DhcpOptionsId", kHolds); }

void ReadRouteTable(Json item, CloudResource& table) {
  InVpc(item, table);
  LinkAll(table, item, "Associations.*.SubnetId", 0, kUses);
  LinkAll(table, item, "Routes.*.NatGatewayId", kUses);
  for (const Json route : item["Routes"].Items()) {
    const std::string_view gateway = route["GatewayId"].Text();
    if (gateway.starts_with("vgw-") && route["State"].Text() == "active")
      table.Note("vpn gateway", gateway);
  }
  ForEachAt(item, "Associations.*.Main", [&](Json is_main) {
    if (is_main.IsTrue()) table.Note("default");
  });
}

void ReadInternetGateway(Json item, CloudResource& gateway) {
  LinkAll(gateway, item, "Attachments.*.VpcId", kHolds);
}

void ReadNatGateway(Json item, CloudResource& gateway) {
  InVpc(item, gateway);
  LinkAll(gateway, item, "SubnetId", kNeeds);
  LinkAll(gateway, item, "NatGatewayAddresses.*.AllocationId", kHolds);
  LinkAll(gateway, item, "NatGatewayAddresses.*.NetworkInterfaceId", kOwns);
}

void ReadEndpoint(Json item, CloudResource& endpoint) {
  InVpc(item, endpoint);
  LinkAll(endpoint, item, "SubnetIds.*", kNeeds);
  LinkAll(endpoint, item, "NetworkInterfaceIds.*", kOwns);
}

void ReadBalancer(Json item, CloudResource& balancer) {
  balancer.keys.push_back(Lowercase(item["DNSName"].Text()));
  if (item["Type"].IsString())
    balancer.details.emplace(balancer.details.begin(), "variant", item["Type"].Text());
  ForEachAt(item, "AvailabilityZones.*", [&](Json zone) {
    if (zone.IsString()) balancer.place = RegionOfZone(zone.Text());
  });
  InVpc(item, balancer);
  LinkAll(balancer, item, "SecurityGroups.*", kNeeds, 0, "security-groups");
  LinkAll(balancer, item, "Subnets.*", kNeeds);
  LinkAll(balancer, item, "AvailabilityZones.*.SubnetId", kNeeds);
  LinkAll(balancer, item, "AvailabilityZones.*.LoadBalancerAddresses.*.AllocationId", kNeeds);
}

void ReadTargetGroup(Json item, CloudResource& group) {
  LinkAll(group, item, "LoadBalancerArns.*", 0, kNeeds);
}

void ReadFileSystem(Json item, CloudResource& system) {
  system.gibibytes = item["SizeInBytes"]["Value"].Quantity() / (1 << 30);
}

void ReadAccessPoint(Json item, CloudResource& point) {
  LinkAll(point, item, "FileSystemId", kUses, kContains);
}

void ReadZone(Json item, CloudResource& zone) {
  zone.name = item["Name"].Text();
  zone.Note(item["Config"]["PrivateZone"].IsTrue() ? "domain" : "public", zone.name);
}

void ReadRole(Json item, CloudResource& role) {
  LinkAll(role, item, "InstanceProfileList.*.Arn", kHasPart);
  // Nodes call only their own region.
  const std::string_view name = item["RoleName"].Text();
  if (name.ends_with("-master-role") || name.ends_with("-worker-role"))
    role.Note("used in", item["RoleLastUsed"]["Region"].Text());
}

constexpr std::string_view kIam = "iam get-account-authorization-details --filter Role User";

constexpr auto kKinds = std::to_array<Kind>({
    {"ec2:instance", "Instance", "instances", "ec2 describe-instances",
     "Reservations.*.Instances.*", "InstanceId", "LaunchTime", ReadInstance},
    {"ec2:volume", "Volume", "volumes", "ec2 describe-volumes", "Volumes.*", "VolumeId",
     "CreateTime", ReadVolume},
    {"ec2:snapshot", "Snapshot", "snapshots", "ec2 describe-snapshots --owner-ids self",
     "Snapshots.*", "SnapshotId", "StartTime", ReadSnapshot},
    {"ec2:image", "Image", "images", "ec2 describe-images --owners self", "Images.*", "ImageId",
     "CreationDate", ReadImage},
    {"ec2:elastic-ip", "Address", "addresses", "ec2 describe-addresses", "Addresses.*",
     "AllocationId", "", ReadAddress},
    {kGroup, "SecurityGroup", "security-groups", "ec2 describe-security-groups", "SecurityGroups.*",
     "GroupId", "", ReadGroup},
    {"ec2:network-interface", "NetworkInterface", "network-interfaces",
     "ec2 describe-network-interfaces", "NetworkInterfaces.*", "NetworkInterfaceId", "",
     ReadInterface},
    {"ec2:vpc", "Vpc", "vpcs", "ec2 describe-vpcs", "Vpcs.*", "VpcId", "", ReadVpc},
    {"ec2:subnet", "Subnet", "subnets", "ec2 describe-subnets", "Subnets.*", "SubnetId", "", InVpc},
    {"ec2:route-table", "RouteTable", "route-tables", "ec2 describe-route-tables", "RouteTables.*",
     "RouteTableId", "", ReadRouteTable},
    {"ec2:internet-gateway", "InternetGateway", "internet-gateways",
     "ec2 describe-internet-gateways", "InternetGateways.*", "InternetGatewayId", "",
     ReadInternetGateway},
    {"ec2:natgateway", "NatGateway", "nat-gateways", "ec2 describe-nat-gateways", "NatGateways.*",
     "NatGatewayId", "CreateTime", ReadNatGateway},
    {"ec2:vpc-endpoint", "VpcEndpoint", "vpc-endpoints", "ec2 describe-vpc-endpoints",
     "VpcEndpoints.*", "VpcEndpointId", "CreationTimestamp", ReadEndpoint},
    {kBalancer, "LoadBalancer", "elb", "elb describe-load-balancers", "LoadBalancerDescriptions.*",
     "LoadBalancerName", "CreatedTime", ReadBalancer},
    {kBalancer, "LoadBalancer", "elbv2", "elbv2 describe-load-balancers", "LoadBalancers.*",
     "LoadBalancerArn", "CreatedTime", ReadBalancer},
    {kTargetGroup, "TargetGroup", "target-groups", "elbv2 describe-target-groups", "TargetGroups.*",
     "TargetGroupArn", "", ReadTargetGroup},
    {"elasticfilesystem:file-system", "FileSystem", "file-systems", "efs describe-file-systems",
     "FileSystems.*", "FileSystemId", "CreationTime", ReadFileSystem},
    {"elasticfilesystem:access-point", "AccessPoint", "access-points", "efs describe-access-points",
     "AccessPoints.*", "AccessPointId", "", ReadAccessPoint},
    {"s3", "Bucket", "buckets", "s3api list-buckets", "Buckets.*", "Name", "CreationDate"},
    {"route53:hostedzone", "HostedZone", "zones", "route53 list-hosted-zones", "HostedZones.*",
     "Id", "", ReadZone},
    {"iam:role", "Role", "iam", kIam, "RoleDetailList.*", "Arn", "CreateDate", ReadRole},
    {"iam:user", "User", "iam", kIam, "UserDetailList.*", "Arn", "CreateDate"},
    {"iam:instance-profile", "InstanceProfile", "instance-profiles", "iam list-instance-profiles",
     "InstanceProfiles.*", "Arn", "CreateDate"},
    // Only the tagging API lists these.
    {"elasticloadbalancing:listener", "Listener"},
    {"ec2:carrier-gateway", "CarrierGateway"},
    {"ec2:dedicated-host", "DedicatedHost"},
    {"ec2:dhcp-options", "DhcpOptionSet"},
    {"ec2:egress-only-internet-gateway", "EgressOnlyGateway"},
    {"ec2:placement-group", "PlacementGroup"},
    {"ec2:vpc-endpoint-service", "EndpointService"},
    {"ec2:vpc-peering-connection", "VpcPeering"},
});

CloudResource Named(std::string type, std::string_view id, std::string_view name) {
  const Kind* const kind = FindKind(type);
  CloudResource resource{.kind = std::string(kind ? kind->noun : type),
                         .id = std::string(id),
                         .name = std::string(name),
                         .label = std::string(name),
                         .keys = {std::string(id)}};
  resource.type = std::move(type);
  return resource;
}

CloudResource ClassicBalancer(std::string_view name) {
  CloudResource balancer = Named(std::string(kBalancer), name, name);
  balancer.keys = {fmt::format("ELB {}", name), fmt::format("balancer {}", name)};
  balancer.Note("variant", "classic");
  return balancer;
}

// `path` follows the type: `net/NAME/ID` for a balancer, and a further id for each level below.
CloudResource OfBalancing(std::string type, std::string_view arn, std::string_view path) {
  const std::vector<std::string_view> parts = Split(path, '/');
  if (parts.size() < 2) return ClassicBalancer(path);
  CloudResource resource = Named(std::move(type), arn, parts[parts.size() > 2 ? 1 : 0]);
  if (parts.size() < 3) return resource;
  const std::string balancer = fmt::format("ELB {}/{}/{}", parts[0], parts[1], parts[2]);
  if (resource.type != kBalancer) {
    resource.LinkTo(balancer, 0, kHasPart | kUses);
    return resource;
  }
  resource.keys.insert(resource.keys.end(), {balancer, "balancer " + resource.name});
  const std::map<std::string_view, std::string_view> variants = {{"net", "network"},
                                                                 {"app", "application"}};
  resource.Note("variant", variants.contains(parts[0]) ? variants.at(parts[0]) : "gateway");
  return resource;
}

}  // namespace

std::span<const Kind> Kinds() { return kKinds; }

const Kind* FindKind(std::string_view type) {
  const auto* const found = std::ranges::find(kKinds, type, &Kind::type);
  return found == kKinds.end() ? nullptr : found;
}

CloudResource::Tags TagsOf(Json list) {
  CloudResource::Tags tags;
  for (const Json tag : list.Items()) tags.emplace_back(tag["Key"].Text(), tag["Value"].Text());
  return tags;
}

// arn:PARTITION:SERVICE:REGION:ACCOUNT:RESOURCE, where the last is ID, TYPE/ID or TYPE:ID.
CloudResource FromArn(std::string_view arn) {
  const std::vector<std::string_view> parts = Split(arn, ':');
  if (parts.size() < 6 || parts[0] != "arn") return {};
  const std::string_view service = parts[2];
  const std::string_view rest(parts[5].begin(), arn.end());
  const std::size_t mark = rest.find_first_of("/:");
  const std::string_view path = rest.substr(mark + 1);
  std::string type = mark == std::string_view::npos
                         ? std::string(service)
                         : fmt::format("{}:{}", service, rest.substr(0, mark));
  CloudResource resource;
  if (service == "elasticloadbalancing") {
    resource = OfBalancing(std::move(type), arn, path);
  } else if (service == "ec2" || service == "elasticfilesystem" || type == "s3" ||
             type == "route53:hostedzone") {
    resource = Named(std::move(type), path, path);
  } else {
    resource = Named(std::move(type), arn, LastSegment(path));
    if (service == "fsx") resource.keys.push_back(resource.name);
  }
  resource.place = parts[3];
  resource.Note("arn", arn);
  return resource;
}

CloudResource FromItem(const Kind& kind, Json item) {
  std::string_view id = item[kind.id_key].Text();
  if (id.starts_with("/hostedzone/")) id.remove_prefix(id.rfind('/') + 1);
  if (id.empty()) return {};
  CloudResource resource;
  if (kind.id_key.ends_with("Arn")) {
    resource = FromArn(id);
  } else {
    resource = kind.type == kBalancer ? ClassicBalancer(id) : Named(std::string(kind.type), id, id);
  }
  // Balancers, target groups, buckets, zones and profiles are listed without their tags.
  if (kind.type.starts_with("ec2:") || kind.type.starts_with("elasticfilesystem:") ||
      kind.listing == "iam") {
    resource.tags = TagsOf(item[item["TagSet"].IsArray() ? "TagSet" : "Tags"]);
    if (const auto name = resource.TagValue("Name"); name && kind.listing != "iam")
      resource.name = *name;
  }
  if (const Json zone = item["AvailabilityZone"]; zone.IsString())
    resource.place = RegionOfZone(zone.Text());
  const Json state = item[item["LifeCycleState"].IsString() ? "LifeCycleState" : "State"];
  resource.is_gone =
      std::ranges::contains(std::array{"shutting-down", "terminated", "deleting", "deleted"},
                            Lowercase(state.IsString() ? state.Text() : state["Name"].Text()));
  if (!kind.time_key.empty()) resource.created = item[kind.time_key].Text();
  if (kind.read) kind.read(item, resource);
  return resource;
}

}  // namespace clustermark::aws
