#include "leaks/inventory.h"
#include <fmt/ranges.h>
#include <unordered_map>
#include "base/text.h"
#include "leaks/collect.h"
#include "platform/infrastructure.h"

namespace clustermark {
namespace {

struct Part {
  const Cloud* cloud = nullptr;
  Inventory inventory;
  std::optional<Cluster> metadata;
  std::optional<Cluster> collected;
};

// `servers`, from `servers.json` or `openstack-server-list.json`.
std::string ListingNamedBy(const std::filesystem::path& file) {
  std::string stem = Lowercase(file.stem().native());
  std::ranges::replace(stem, '_', '-');
  std::vector<std::string_view> words = Split(stem, '-');
  const bool is_command = std::ranges::contains(words, "list");
  std::erase_if(words,
                [](std::string_view word) { return IsOneOf(word, {"az", "list", "openstack"}); });
  return fmt::format("{}{}", fmt::join(words, "-"), is_command ? "s" : "");
}

void ReadDocument(const ScannedDocument& scanned, Part& part) {
  const Json root = scanned.document.root();
  if (IsInstallerMetadata(root)) {
    part.metadata = ReadCluster(root).value_or(Cluster());
    return;
  }
  if (const Json failure = root[kCollectFailure]; failure.IsString()) {
    scanned.AddError(
        {}, fmt::format("{}; collect again, or delete this file to do without that listing",
                        failure.Text()));
    return;
  }
  if (const Json record = root[kCollectRecord]; record.IsObject()) {
    part.cloud = FindCloud(record["platform"].Text());
    DestroyMetadata& place = part.collected.emplace().destroy;
    for (const auto& [key, value] : record["place"].Members())
      place.settings.emplace(key, value.Text());
    return;
  }
  // An empty list could be any cloud's, and only its name says what it is a listing of.
  if (root.IsArray() && root.Items().empty()) {
    part.inventory.listings.insert(ListingNamedBy(scanned.file));
    part.inventory.empty_listings.insert(ListingNamedBy(scanned.file));
    return;
  }
  for (const Cloud* cloud : Clouds()) {
    if (!cloud->Read(scanned, part.inventory)) continue;
    part.cloud = cloud;
    return;
  }
  if (scanned.report.errors.empty())
    scanned.AddError({}, "this is not the whole JSON output of a list command that we read");
}

// Keeps the fuller entry, with what the other adds.
void Merge(CloudResource& kept, CloudResource other) {
  if (other.entry > kept.entry) std::swap(kept, other);
  if (!kept.tags) kept.tags = std::move(other.tags);
  if (kept.place.empty()) kept.place = std::move(other.place);
  if (kept.created.empty()) kept.created = std::move(other.created);
  kept.details.append_range(other.details);
  kept.is_gone = kept.is_gone || other.is_gone;
}

}  // namespace

Result<Listings> ReadListings(std::span<const Source> sources, const Cluster& cluster,
                              Positions positions) {
  std::vector<Part> parts(sources.size(),
                          {.inventory = {.keeps_positions = positions == Positions::kKeep}});
  Listings listings;
  listings.cloud = FindCloud(cluster.platform);
  if (!listings.cloud && !cluster.platform.empty()) return FailUnread(cluster.platform);
  // Whatever does not parse is an error, in a folder too.
  listings.report = ScanFiles(sources, {.are_exports = true}, [&](const ScannedDocument& scanned) {
    ReadDocument(scanned, parts[scanned.source_index]);
  });
  std::vector<CloudResource>& resources = listings.inventory.resources;
  std::size_t count = 0;
  for (const Part& part : parts) count += part.inventory.resources.size();
  resources.reserve(count);
  std::unordered_map<std::string, std::size_t> indexes(count);
  for (auto&& [source, part] : std::views::zip(sources, parts)) {
    if (part.metadata) listings.metadata.push_back({*part.metadata, source.Name()});
    if (part.collected) listings.collected = *part.collected;
    listings.inventory.is_collected = listings.inventory.is_collected || part.collected;
    if (!listings.cloud) listings.cloud = part.cloud;
    if (part.cloud && part.cloud != listings.cloud) {
      return Fail("{} is a listing of {}, but the cluster is on {}", source.Name(),
                  part.cloud->platform(), listings.cloud->platform());
    }
    listings.inventory.listings.merge(part.inventory.listings);
    listings.inventory.empty_listings.merge(part.inventory.empty_listings);
    for (CloudResource& resource : std::exchange(part.inventory.resources, {})) {
      const auto [known, is_new] = indexes.try_emplace(
          resource.type + " " + (resource.id_ignores_case ? Lowercase(resource.id) : resource.id),
          resources.size());
      is_new ? resources.push_back(std::move(resource))
             : Merge(resources[known->second], std::move(resource));
    }
  }
  std::erase_if(resources, [](const CloudResource& resource) {
    return resource.entry == CloudResource::Entry::kSupplement;
  });
  return listings;
}

void CompleteInventory(Listings& listings, const Cluster& cluster, Report& report) {
  listings.cloud->Complete(listings.inventory, cluster);
  for (const std::string& error : listings.inventory.errors)
    report.errors.push_back({.message = error});
  report.skipped += std::erase_if(listings.inventory.resources,
                                  [](const CloudResource& resource) { return resource.is_gone; });
}

}  // namespace clustermark
