// Reads a cluster's objects from `oc get -o yaml` output or a must-gather folder.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "model/cluster.h"
#include "scan/scanner.h"

namespace clustermark {

// `visit` runs on several threads.
Report ScanDump(
    std::span<const Source> sources,
    const std::function<void(const ScannedDocument&, const Object&, const FieldPath&)>& visit);

// A cluster, and where its id came from.
struct SourcedCluster {
  Cluster cluster;
  std::string source;
};

// By the dump's own Infrastructure. The id is empty if there is none, or if it is masked. Fails if
// the dump has those of two clusters. Streams are kept, to be read again.
Result<SourcedCluster> ClusterOfDump(std::span<Source> sources);

}  // namespace clustermark
