// Learns a cluster's id, platform and scope from the documents that OpenShift keeps them in.
#pragma once

#include <string_view>

#include "json/json.h"
#include "model/cluster.h"
#include "model/object.h"

namespace clustermark {

// The installer's metadata.json.
bool IsInstallerMetadata(Json document);

// Reads an Infrastructure object, a list that holds one, or the installer's metadata.json. The id
// is as found, and may be empty.
Result<Cluster> ReadCluster(Json document);

// The cluster that an object in a repository describes, if it is an Infrastructure with a status,
// an installed ClusterDeployment or the installer's metadata.json.
std::optional<Cluster> ClusterNamedBy(const Object& object, std::string_view file);

// An Insights archive replaces each letter and digit of the id with an x.
bool IsMaskedId(std::string_view id);

}  // namespace clustermark
