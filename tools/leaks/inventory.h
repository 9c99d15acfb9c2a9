// Reads the output of the clouds' own list commands.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "leaks/cloud_resource.h"
#include "scan/scanner.h"

namespace clustermark {

struct Inventory {
  std::vector<CloudResource> resources;
  // By a balancer's id: AWS lists these apart.
  std::map<std::string, CloudResource::Tags> balancer_tags;
};

// Each resource once. Errors and the count of those on their way out go to the report.
std::vector<CloudResource> ReadInventory(std::span<const Source> sources, Report& report);

// False if the document is not of that cloud.
bool ReadAwsListing(const ScannedDocument& scanned, Inventory& inventory);
bool ReadGcpListing(const ScannedDocument& scanned, Inventory& inventory);

// From a URL or path with `projects/P/zones/Z/disks/NAME`, or `regions/R` in place of the zone.
CloudReference GcpReference(CloudKind kind, std::string_view link);

struct Inputs {
  std::vector<Source> listings;
  std::vector<Source> dump;
};

// Whatever shows no sign of being the other stays what it was given as.
Inputs ClassifyInputs(const std::vector<std::string>& inventory,
                      const std::vector<std::string>& paths,
                      const std::vector<std::string>& excludes);

}  // namespace clustermark
