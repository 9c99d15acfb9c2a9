#include "tests/support/listings.h"

#include "base/text.h"

namespace clustermark::test {
namespace {

const std::string kZone =
    "https://www.googleapis.com/compute/v1/projects/prod-project/zones/us-central1-a";

json GcpItem(const std::string& type, const std::string& name, const Tags& labels) {
  json item = {{"kind", "compute#" + type},
               {"id", "4815162342"},
               {"name", name},
               {"creationTimestamp", "2026-01-01T00:00:00.000-08:00"},
               {"selfLink", kZone + "/" + type + "s/" + name},
               {"zone", kZone}};
  if (!labels.empty()) item["labels"] = labels;
  return item;
}

}  // namespace

json GcpInstance(const std::string& name, const Tags& labels) {
  json instance = GcpItem("instance", name, labels);
  instance["status"] = "RUNNING";
  instance["machineType"] = kZone + "/machineTypes/n2-standard-4";
  instance["disks"].push_back({{"kind", "compute#attachedDisk"},
                               {"autoDelete", true},
                               {"boot", true},
                               {"source", kZone + "/disks/" + name}});
  return instance;
}

json GcpDisk(const std::string& name, const Tags& labels) {
  return With(GcpItem("disk", name, labels), R"({"sizeGb": "128", "status": "READY"})");
}

json GcpMachine(const std::string& name) {
  return Set(Machine(kId, "GCP", name), "/spec/providerID",
             "gce://prod-project/us-central1-a/" + name);
}

json AwsTags(const Tags& tags) {
  json list = json::array();
  for (const auto& [key, value] : tags) list.push_back({{"Key", key}, {"Value", value}});
  return list;
}

json AwsInstance(const std::string& id, const Tags& tags, const std::string& group) {
  json instance = {{"InstanceId", id},
                   {"InstanceType", "m6i.xlarge"},
                   {"State", {{"Code", 16}, {"Name", "running"}}},
                   {"Placement", {{"AvailabilityZone", "us-east-2a"}, {"Tenancy", "default"}}},
                   {"VpcId", "vpc-1"},
                   {"Tags", AwsTags(tags)}};
  instance["SecurityGroups"].push_back({{"GroupId", group}, {"GroupName", "any"}});
  instance["BlockDeviceMappings"].push_back(
      {{"DeviceName", "/dev/xvda"},
       {"Ebs",
        {{"DeleteOnTermination", true}, {"Status", "attached"}, {"VolumeId", "vol-root-" + id}}}});
  return instance;
}

json AwsVolume(const std::string& id, const Tags& tags) {
  json volume = {{"VolumeId", id},
                 {"AvailabilityZone", "us-east-2a"},
                 {"State", "available"},
                 {"Size", 100},
                 {"Attachments", json::array()}};
  if (!tags.empty()) volume["Tags"] = AwsTags(tags);
  return volume;
}

json AwsGroup(const std::string& id, const std::string& name, const Tags& tags) {
  return {{"GroupId", id}, {"GroupName", name}, {"VpcId", "vpc-1"}, {"Tags", AwsTags(tags)}};
}

json AwsReservations(const json& instances) {
  json listing = {{"Reservations", json::array()}};
  for (const json& instance : instances) {
    listing["Reservations"].push_back(
        {{"ReservationId", "r-1"}, {"Instances", json::array({instance})}});
  }
  return listing;
}

json AwsMachine(const std::string& instance_id) {
  return Set(Machine(kId, "AWS", "on-" + instance_id), "/spec/providerID",
             "aws:///us-east-2a/" + instance_id);
}

Outcome Leaks(const std::string& platform, json objects, const std::vector<json>& listings,
              const std::string& format) {
  const Scratch folder;
  objects.push_back(Infrastructure(kId, platform));
  Arguments arguments = {"leaks", "-o", format, "--inventory"};
  for (const json& listing : listings) {
    arguments.push_back(folder.Write(fmt::format("{}.json", arguments.size()), listing.dump(4)));
  }
  return Clustermark(arguments + Arguments{folder.Write("dump.json", ListOf(objects).dump())});
}

Outcome Orphans(const std::vector<json>& listings, const Arguments& flags) {
  const Scratch folder;
  for (const auto& [index, listing] : std::views::enumerate(listings))
    folder.Write(fmt::format("{}.json", index), listing.dump(4));
  return Clustermark(Arguments{"orphans", "--inventory", folder.Path()} + flags);
}

std::map<std::string, std::string> States(const Outcome& report) {
  std::map<std::string, std::string> states;
  const json parsed = json::parse(report.out);
  for (const json& cluster : parsed.at("clusters")) states[cluster["id"]] = cluster["state"];
  return states;
}

std::map<std::string, std::string> Leftovers(const Outcome& report, const std::string& id) {
  std::map<std::string, std::string> fates;
  const json parsed = json::parse(report.out);
  for (const json& cluster : parsed.at("clusters")) {
    if (cluster["id"] != id) continue;
    for (const json& resource : cluster["resources"]) fates[resource["name"]] = resource["fate"];
  }
  return fates;
}

std::map<std::string, std::string> Fates(const Outcome& report) {
  std::map<std::string, std::string> fates;
  const json parsed = json::parse(report.out);
  for (const json& resource : parsed.at("resources")) fates[resource["name"]] = resource["fate"];
  return fates;
}

std::vector<std::string> Commands(const Outcome& script) {
  std::vector<std::string> commands;
  for (const std::string_view line : Split(script.out, '\n')) {
    if (!line.empty() && !line.starts_with('#') && line != "set -eu") commands.emplace_back(line);
  }
  return commands;
}

json CsiVolume(const std::string& name, const std::string& driver, const std::string& handle,
               bool provisioned) {
  json volume = Named("v1", "PersistentVolume", "", name);
  if (provisioned) volume["metadata"]["annotations"]["pv.kubernetes.io/provisioned-by"] = driver;
  volume["spec"] = {{"capacity", {{"storage", "100Gi"}}},
                    {"accessModes", {"ReadWriteOnce"}},
                    {"persistentVolumeReclaimPolicy", "Delete"},
                    {"csi", {{"driver", driver}, {"volumeHandle", handle}}}};
  return volume;
}

json BalancedService(const std::string& name, const std::string& hostname) {
  json service = With(Service("default", name, json::object()),
                      R"({"spec": {"type": "LoadBalancer", "clusterIP": null}})");
  service["status"]["loadBalancer"]["ingress"].push_back({{"hostname", hostname}});
  return service;
}

}  // namespace clustermark::test
