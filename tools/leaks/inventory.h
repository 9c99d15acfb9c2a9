// Reads the output of the clouds' own list commands, and tells it from a dump of the cluster.
#pragma once

#include "leaks/cloud.h"
#include "model/cluster.h"
#include "scan/dump.h"
#include "scan/sources.h"
#include "survey/report.h"

namespace clustermark {

struct Inputs {
  std::vector<Source> listings;
  std::vector<Source> dump;
};

// Whatever shows no sign of being the other stays what it was given as.
Inputs ClassifyInputs(const std::vector<std::string>& inventory,
                      const std::vector<std::string>& paths,
                      const std::vector<std::string>& excludes);

struct Listings {
  // The cluster's cloud, or else that of the listings. Null if neither is known.
  const Cloud* cloud = nullptr;
  // Each resource once.
  Inventory inventory;
  // Each metadata.json among the files.
  std::vector<SourcedCluster> metadata;
  // Where --collect made the listings, as settings.
  Cluster collected;
  // Only its errors and notes are used.
  Report report;
};

// Whether each resource should know its file and line, as a finding does.
enum class Positions { kSkip, kKeep };

// Fails for listings of another cloud than the cluster's, or of two.
Result<Listings> ReadListings(std::span<const Source> sources, const Cluster& cluster,
                              Positions positions);

// Has the cloud draw its conclusions, and drops what is already deleted.
void CompleteInventory(Listings& listings, const Cluster& cluster, Report& report);

}  // namespace clustermark
