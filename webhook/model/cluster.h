// What is known of the cluster that objects are judged against.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/result.h"

namespace clustermark {

struct Cluster {
  // The infrastructure name. Empty only for a server that runs with --allow-untagged-cloud.
  std::string id;
  // In OpenShift's spelling. Empty when unknown: each object's providerSpec then decides.
  std::string platform;
  // Where destroy searches, by the platform table's nouns: {"region": "us-east-2"}.
  std::map<std::string, std::string, std::less<>> scope;

  // `kubernetes-io-cluster-<id>`.
  std::string MarkKey() const;
  bool operator==(const Cluster&) const = default;
};

// Refuses an id that is empty, or that cannot be both a label's value and part of a label's key.
Result<> ValidateClusterId(std::string_view id);

}  // namespace clustermark
