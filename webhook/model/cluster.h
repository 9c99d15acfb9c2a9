// What is known of the cluster that objects are judged against.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>
#include "base/result.h"

namespace clustermark {

// What destroy reads from the installer's metadata.json, as far as it is known.
struct DestroyMetadata {
  using Tags = std::vector<std::pair<std::string, std::string>>;

  std::string cluster_name;
  // The ClusterVersion has it too.
  std::string uuid;
  // Alternatives: a resource that has all the tags of one is the cluster's. Empty if not known.
  std::vector<Tags> identifiers;
  // The texts of the platform's section, such as `region`.
  std::map<std::string, std::string, std::less<>> settings;

  std::string_view Setting(std::string_view key) const {
    const auto found = settings.find(key);
    return found == settings.end() ? std::string_view() : found->second;
  }
};

struct Cluster {
  // The infrastructure name. Empty only for a server that runs with --allow-untagged-cloud.
  std::string id;
  // In OpenShift's spelling. Empty when unknown: each object's providerSpec then decides.
  std::string platform;
  // Where destroy searches, by the platform table's nouns: {"region": "us-east-2"}.
  std::map<std::string, std::string, std::less<>> scope;
  DestroyMetadata destroy;

  // `kubernetes-io-cluster-<id>`.
  std::string MarkKey() const;
  // By what admission reads.
  bool operator==(const Cluster& other) const {
    return id == other.id && platform == other.platform && scope == other.scope;
  }
};

// Refuses an id that is empty, or that cannot be both a label's value and part of a label's key.
Result<> ValidateClusterId(std::string_view id);

}  // namespace clustermark
