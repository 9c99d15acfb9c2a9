// The config file's meaning. Every command reads the same file.
#pragma once

#include <chrono>
#include <expected>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "json/json.h"
#include "model/cluster.h"
#include "model/edit.h"
#include "policy/settings.h"
#include "policy/teardown_config.h"

namespace clustermark {

enum class Level { kOff, kWarn, kDeny };

// Covers a request that matches every list that is given. All lists but `rules` hold globs.
struct Exemption {
  std::vector<std::string> rules;
  std::vector<std::string> names;
  std::vector<std::string> namespaces;
  std::vector<std::string> users;
  std::vector<std::string> groups;
  std::string reason;
  // The last day on which it covers anything, in UTC.
  std::optional<Date> expires;

  // `exemptions[0] (cluster-id): adopted`.
  std::string Describe(std::size_t index) const;
  // Negative once it has expired.
  std::optional<std::chrono::days> DaysLeft(Time now) const;
  // `exemptions[0] (cluster-id) expires in 3 days, after 2027-01-31`. Empty if it never does.
  std::string DescribeExpiry(std::size_t index, Time now) const;
};

// Says which cluster some files of a repository belong to.
struct ClusterPaths {
  // Files, folders or globs, from the config file's folder.
  std::vector<std::string> paths;
  Cluster cluster;
};

struct Config {
  bool enforce = true;
  // Only the rules that the file sets. The others keep each finding's default.
  std::map<std::string, Level, std::less<>> rules;
  // The Machine controller adds its finalizer by an update that OpenShift validates. Adding it for
  // the controller skips that check, so an invalid Machine can get an instance and then hang.
  std::set<EditKind> disabled_edits = {EditKind::kControllerFinalizer};
  std::vector<Exemption> exemptions;
  std::vector<TeardownEntry> teardown;
  std::vector<ClusterPaths> clusters;
  // The file as JSON, for recordings.
  std::string source = "{}";
};

std::expected<Config, SettingError> ParseConfig(Json document);

}  // namespace clustermark
