// The config file's meaning. Every command reads the same file.
#pragma once

#include <expected>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/edit.h"
#include "model/json.h"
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

  // `exemptions[0] (cluster-id): adopted`, printable.
  std::string Describe(std::size_t index) const;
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
  // The file as JSON, for recordings.
  std::string source = "{}";
};

std::expected<Config, SettingError> ParseConfig(Json document);

}  // namespace clustermark
