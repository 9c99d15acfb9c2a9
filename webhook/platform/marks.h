// Reads the tags and labels by which a resource says which cluster owns it.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include "json/field.h"
#include "platform/platform.h"

namespace clustermark {

// Prefixes of `<prefix><id>=owned`, beside kMarkPrefix.
inline constexpr std::string_view kAwsMark = "kubernetes.io/cluster/";
inline constexpr std::string_view kAwsClusterApiMark =
    "sigs.k8s.io/cluster-api-provider-aws/cluster/";
inline constexpr std::string_view kGcpClusterApiMark = "capg-cluster-";
// The installer's, the Machine API's, and Cluster API's.
inline constexpr std::string_view kAzureMark = "kubernetes.io_cluster.";
inline constexpr std::string_view kAzureMachineMark = "kubernetes.io-cluster-";
inline constexpr std::string_view kAzureClusterApiMark =
    "sigs.k8s.io_cluster-api-provider-azure_cluster_";
// Keys of `<key>=<id>`.
inline constexpr std::string_view kAwsLegacyMark = "KubernetesCluster";
inline constexpr std::string_view kOpenStackMark = "openshiftClusterID";

struct Tag {
  std::string_view key;
  std::string_view value;
};

// A tag's statement that a cluster owns the resource. `shared` is no such statement.
struct Claim {
  std::string_view mark;
  std::string_view owner;
};

std::optional<Claim> ClaimOf(const Tag& tag);

// `key=value`; without the sign, a key alone.
Tag ParseAssignment(std::string_view text);

// Gives each claim among the tags, with the tag that makes it and its place.
void ForEachClaim(const Field& tags, Platform::Tags::Shape shape,
                  const std::function<void(const Claim&, const Tag&, const FieldPath&)>& visit);

}  // namespace clustermark
