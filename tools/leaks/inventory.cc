#include "leaks/inventory.h"
#include <unordered_set>

namespace clustermark {

std::vector<CloudResource> ReadInventory(std::span<const Source> sources, Report& report) {
  std::vector<Inventory> parts(sources.size());
  // Whatever does not parse is an error, in a folder too.
  report.Append(ScanFiles(sources, {.are_exports = true}, [&](const ScannedDocument& scanned) {
    Inventory& part = parts[scanned.source_index];
    if (ReadAwsListing(scanned, part) || ReadGcpListing(scanned, part)) return;
    if (!scanned.report.errors.empty()) return;
    scanned.AddError({}, "this is not the whole JSON output of a list command that leaks reads");
  }));
  std::map<std::string, CloudResource::Tags> balancer_tags;
  for (Inventory& part : parts) balancer_tags.merge(part.balancer_tags);
  std::vector<CloudResource> resources;
  std::unordered_set<std::string> seen;
  for (Inventory& part : parts) {
    for (CloudResource& resource : part.resources) {
      const auto& [kind, key, project, zone] = resource.reference;
      if (!seen.insert(fmt::format("{}/{}/{}/{}", resource.Noun(), key, project, zone)).second) {
        continue;
      }
      if (const auto tags = balancer_tags.find(resource.id);
          !resource.tags && tags != balancer_tags.end()) {
        resource.tags = tags->second;
      }
      resources.push_back(std::move(resource));
    }
  }
  return resources;
}

}  // namespace clustermark
