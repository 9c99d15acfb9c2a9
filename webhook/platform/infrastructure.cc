#include "platform/infrastructure.h"

#include "base/text.h"
#include "platform/platform.h"

namespace clustermark {
namespace {

void ReadSection(Json section, DestroyMetadata& destroy) {
  for (const auto& [key, value] : section.Members()) {
    // vSphere's and Nutanix's sections hold a login, which must reach no report or log.
    if (!value.Text().empty() && !IsOneOf(Lowercase(key), {"username", "password"}))
      destroy.settings.emplace(key, value.Text());
  }
  for (const Json filter : section["identifier"].Items()) {
    DestroyMetadata::Tags& tags = destroy.identifiers.emplace_back();
    for (const auto& [key, value] : filter.Members()) tags.emplace_back(key, value.Text());
  }
}

Cluster FromInfrastructure(Json infrastructure) {
  const Json status = infrastructure["status"];
  Cluster cluster{.id = std::string(status["infrastructureName"].Text())};
  std::string_view type = status["platformStatus"]["type"].Text();
  if (type.empty()) type = status["platform"].Text();
  if (type.empty()) type = infrastructure["spec"]["platformSpec"]["type"].Text();
  if (type.empty()) return cluster;

  // OpenShift asks its components to treat a platform that they do not know as None.
  const Platform* const platform = FindPlatform(type);
  cluster.platform = platform ? platform->name : "None";
  if (!platform) return cluster;
  const Json section = status["platformStatus"][Lowercase(platform->name)];
  ReadSection(section, cluster.destroy);
  for (const Platform::Scope& scope : platform->scopes) {
    const std::string_view place = section[scope.status_key].Text();
    if (!place.empty()) cluster.scope.emplace(scope.noun, place);
  }
  return cluster;
}

Cluster FromInstallerMetadata(Json metadata) {
  Cluster cluster{.id = std::string(metadata["infraID"].Text())};
  cluster.destroy.cluster_name = metadata["clusterName"].Text();
  cluster.destroy.uuid = metadata["clusterID"].Text();
  // The installer writes no platform section for None and External. A file trimmed to the id says
  // nothing either way.
  if (metadata["clusterID"].IsString()) cluster.platform = "None";
  for (const Platform& platform : Platforms()) {
    const Json section = metadata[Lowercase(platform.name)];
    if (!section.IsObject()) continue;
    cluster.platform = platform.name;
    ReadSection(section, cluster.destroy);
    for (const Platform::Scope& scope : platform.scopes) {
      if (const auto place = section[scope.installer_key].Text(); !place.empty()) {
        cluster.scope.emplace(scope.noun, place);
      } else if (!scope.default_suffix.empty()) {
        cluster.scope.emplace(scope.noun, fmt::format("{}{}", cluster.id, scope.default_suffix));
      }
    }
  }
  return cluster;
}

Cluster FromClusterDeployment(Json deployment) {
  const Json spec = deployment["spec"];
  Cluster cluster{.id = std::string(spec["clusterMetadata"]["infraID"].Text())};
  for (const Platform& platform : Platforms()) {
    const Json section = spec["platform"][Lowercase(platform.name)];
    if (!section.IsObject()) continue;
    cluster.platform = platform.name;
    const std::string_view region = section["region"].Text();
    if (!region.empty() && std::ranges::contains(platform.scopes, "region", &Platform::Scope::noun))
      cluster.scope.emplace("region", region);
  }
  return cluster;
}

}  // namespace

std::optional<Cluster> ClusterNamedBy(const Object& object, std::string_view file) {
  const Json root = object.root().value;
  Cluster cluster;
  if (object.kind_name() == "Infrastructure" && object.group() == "config.openshift.io") {
    cluster = FromInfrastructure(root);
  } else if (object.kind_name() == "ClusterDeployment" && object.group() == "hive.openshift.io") {
    cluster = FromClusterDeployment(root);
  } else if (object.kind_name().empty() &&
             // Helm values may have an infraID too, and that is one that goes stale.
             (file.ends_with("metadata.json") ||
              (file.contains(".json") && root["clusterID"].IsString()))) {
    cluster = FromInstallerMetadata(root);
  }
  return cluster.id.empty() ? std::nullopt : std::optional(std::move(cluster));
}

bool IsMaskedId(std::string_view id) {
  return id.contains("xxx") && id.find_first_not_of("x-.") == std::string_view::npos;
}

bool IsInstallerMetadata(Json document) {
  return document["kind"].IsMissing() && !document["infraID"].IsMissing();
}

Result<Cluster> ReadCluster(Json document) {
  if (IsInstallerMetadata(document)) return FromInstallerMetadata(document);
  // Insights archives strip the kind.
  if (document["kind"].Text() == "Infrastructure" ||
      !document["status"]["infrastructureName"].IsMissing()) {
    return FromInfrastructure(document);
  }
  for (const Json item : document["items"].Items()) {
    if (auto cluster = ReadCluster(item)) return cluster;
  }
  return Fail("it is neither an Infrastructure object nor the installer's metadata.json");
}

}  // namespace clustermark
