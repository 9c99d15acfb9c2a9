#include "leaks/ownership.h"
#include "base/text.h"
#include "model/names.h"
#include "platform/marks.h"

namespace clustermark {
namespace {

bool IsGcp(const CloudResource& resource) { return resource.platform == "GCP"; }

bool Counts(const Claim& claim, const CloudResource& resource) {
  if (IsGcp(resource)) return claim.mark == kMarkPrefix || claim.mark == kGcpClusterApiMark;
  return claim.mark == kAwsMark || claim.mark == kAwsClusterApiMark || claim.mark == kAwsLegacyMark;
}

bool IsNamedFor(const CloudResource& resource, const std::string& id) {
  // The older volume plug-in cut its prefix to this length.
  constexpr std::size_t kDiskPrefixLength = 22;
  return IsGcp(resource) &&
         (resource.id.starts_with(id + "-") ||
          (resource.kind == CloudKind::kVolume &&
           resource.id.starts_with((id + "-dynamic").substr(0, kDiskPrefixLength))));
}

std::string OutOfScope(const CloudResource& resource, const Cluster& cluster) {
  const std::string_view noun = IsGcp(resource) ? "project" : "region";
  const std::string& place = IsGcp(resource) ? resource.reference.project : resource.region;
  const auto searched = cluster.scope.find(noun);
  if (searched == cluster.scope.end() || place.empty() || place == searched->second) return "";
  return fmt::format("{} {}", noun, Quote(place));
}

}  // namespace

Ownership OwnershipOf(const CloudResource& resource, const Cluster& cluster) {
  Ownership ownership{.named = IsNamedFor(resource, cluster.id),
                      .out_of_scope = OutOfScope(resource, cluster)};
  if (!resource.tags) return ownership;
  for (const auto& [key, value] : *resource.tags) {
    if (value == "shared" && key == CloudMarkKey(resource, cluster)) ownership.shared = true;
    const Tag tag{key, value};
    const std::optional<Claim> claim = ClaimOf(tag);
    if (!claim || !Counts(*claim, resource)) continue;
    if (claim->owner != cluster.id) {
      ownership.foreign.emplace_back(key, claim->owner);
    } else {
      (claim->mark == kAwsLegacyMark ? ownership.has_legacy_mark : ownership.marked) = true;
    }
  }
  return ownership;
}

std::string CloudMarkKey(const CloudResource& resource, const Cluster& cluster) {
  return IsGcp(resource) ? cluster.MarkKey() : std::string(kAwsMark).append(cluster.id);
}

std::string_view ClaimedByName(const CloudResource& resource,
                               const std::set<std::string_view>& cluster_ids) {
  if (!IsGcp(resource)) return {};
  const std::string_view name = resource.id;
  for (auto dash = name.find('-'); dash != std::string_view::npos;
       dash = name.find('-', dash + 1)) {
    if (cluster_ids.contains(name.substr(0, dash))) return name.substr(0, dash);
  }
  return {};
}

}  // namespace clustermark
