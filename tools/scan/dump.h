// Reads a cluster's objects from `oc get -o yaml` output or a must-gather folder.
#pragma once

#include <span>
#include <string>
#include "model/cluster.h"
#include "scan/sources.h"
#include "survey/object_source.h"

namespace clustermark {

// Gives every object in the files, and takes a selection as whole if they hold one of its objects.
class DumpSource final : public ObjectSource {
 public:
  explicit DumpSource(std::span<const Source> files) : files_(files) {}
  Result<SourceReport> Read(std::span<const Selection> selections, const Visitor& visit) override;

 private:
  std::span<const Source> files_;
};

// A cluster, and where its id came from.
struct SourcedCluster {
  Cluster cluster;
  std::string source;
};

// By the dump's own Infrastructure. The id is empty if there is none, or if it is masked. Fails if
// the dump has those of two clusters. Streams are kept, to be read again.
// Where nothing else gives the id, it also fails if a syntax error may hide it.
Result<SourcedCluster> ClusterOfDump(std::span<Source> sources, bool is_only_source);

}  // namespace clustermark
