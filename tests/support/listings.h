// Cloud listings in the shapes that gcloud and aws print, and the cluster objects that use them.
#pragma once

#include <map>
#include <string>

#include "tests/support/objects.h"
#include "tests/support/process.h"

namespace clustermark::test {

using Tags = std::map<std::string, std::string>;

inline const std::string kAwsOwned = "kubernetes.io/cluster/prod-x7k2p";

// In the project prod-project and the zone us-central1-a. The instance has a boot disk of its name.
json GcpInstance(const std::string& name, const Tags& labels = {});
json GcpDisk(const std::string& name, const Tags& labels = {});
json GcpMachine(const std::string& name);

// In us-east-2.
json AwsTags(const Tags& tags);
json AwsInstance(const std::string& id, const Tags& tags, const std::string& group = "sg-node");
json AwsVolume(const std::string& id, const Tags& tags = {});
json AwsGroup(const std::string& id, const std::string& name, const Tags& tags = {});
json AwsReservations(const json& instances);
json AwsMachine(const std::string& instance_id);

// Runs `leaks` on a dump of these objects and the cluster's Infrastructure.
Outcome Leaks(const std::string& platform, json objects, const std::vector<json>& listings,
              const std::string& format = "json");
Outcome Orphans(const std::vector<json>& listings, const Arguments& flags = {"-o", "json"});
// By each cluster's id.
std::map<std::string, std::string> States(const Outcome& report);
// The fates of one cluster's resources in a report of `orphans`, by their names.
std::map<std::string, std::string> Leftovers(const Outcome& report, const std::string& id);
// By each resource's name.
std::map<std::string, std::string> Fates(const Outcome& report);
// Those of a script that are not commented out.
std::vector<std::string> Commands(const Outcome& script);
inline json One(const json& item) { return json::array({item}); }

json CsiVolume(const std::string& name, const std::string& driver, const std::string& handle,
               bool provisioned = true);
json BalancedService(const std::string& name, const std::string& hostname);

}  // namespace clustermark::test
