// The shapes of `gcloud compute instances list` and `disks list`.
#include "base/text.h"
#include "leaks/inventory.h"

namespace clustermark {
namespace {

std::string SegmentAfter(std::string_view link, std::string_view word) {
  const std::vector<std::string_view> segments = Split(link, '/');
  for (std::size_t i = 0; i + 1 < segments.size(); ++i) {
    // The CSI driver writes this for a volume of the older plug-in.
    if (segments[i] == word && segments[i + 1] != "UNSPECIFIED")
      return std::string(segments[i + 1]);
  }
  return "";
}

// A stopped instance has the status TERMINATED. It still exists, and its disks are billed.
std::optional<CloudResource> Read(Json item) {
  const std::string_view type = item["kind"].Text();
  const std::string name(item["name"].Text());
  if (name.empty() || (type != "compute#instance" && type != "compute#disk")) return std::nullopt;
  const CloudKind kind = type == "compute#disk" ? CloudKind::kVolume : CloudKind::kInstance;
  const std::string_view place = item[item["zone"].IsString() ? "zone" : "region"].Text();
  CloudResource resource{.platform = "GCP",
                         .kind = kind,
                         .id = name,
                         .reference = GcpReference(kind, fmt::format("{}/{}", place, name)),
                         .region = SegmentAfter(place, "regions")};
  CloudResource::Tags& tags = resource.tags.emplace();
  for (const auto& [key, value] : item["labels"].Members()) tags.emplace_back(key, value.Text());
  for (const Json disk : item["disks"].Items()) {
    // A local SSD has no source, and is in no listing.
    if (!disk["source"].IsString()) continue;
    resource.attachments.push_back(
        {GcpReference(CloudKind::kVolume, disk["source"].Text()), disk["autoDelete"].IsTrue()});
  }
  return resource;
}

}  // namespace

CloudReference GcpReference(CloudKind kind, std::string_view link) {
  return {kind, std::string(link.substr(link.rfind('/') + 1)), SegmentAfter(link, "projects"),
          SegmentAfter(link, "zones")};
}

bool ReadGcpListing(const ScannedDocument& scanned, Inventory& inventory) {
  const Field root{scanned.document.root(), {}};
  for (const Field& item :
       root.value.IsArray() ? std::vector(std::from_range, root.Items()) : std::vector{root}) {
    std::optional<CloudResource> resource = Read(item.value);
    if (!resource) return false;
    resource->file = scanned.file;
    resource->position = scanned.document.Locate(item.path);
    inventory.resources.push_back(std::move(*resource));
  }
  return true;
}

}  // namespace clustermark
