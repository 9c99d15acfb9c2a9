// Reads a cluster's objects from `oc get -o yaml` output or a must-gather folder.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "check/scan.h"
#include "model/cluster.h"

namespace clustermark {

// `visit` runs on several threads.
Report ScanDump(std::span<const Source> sources,
                const std::function<void(const Reading&, const Object&, const FieldPath&)>& visit);

// By the dump's own Infrastructure, if it has one. Fails if it has those of two clusters. Streams
// are kept, to be read again.
Result<std::optional<Cluster>> ClusterOfDump(std::span<Source> sources);

}  // namespace clustermark
