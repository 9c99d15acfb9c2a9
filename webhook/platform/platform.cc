#include "platform/platform.h"

#include <algorithm>

#include "model/names.h"
#include "model/text.h"
#include "platform/marks.h"

namespace clustermark {
namespace {

using enum Platform::Tags::Shape;

std::vector<Edit> GcpMarks(const Field& provider_spec, const Cluster& cluster) {
  // GCP refuses to create an instance whose label key has a capital or a dot.
  if (cluster.id != Lowercase(cluster.id) || cluster.id.contains('.')) return {};
  return {
      AddEntry(EditKind::kProviderMark, provider_spec.path / "labels", cluster.MarkKey(), kOwned)};
}

std::vector<Edit> OpenStackMarks(const Field& provider_spec, const Cluster& cluster) {
  // Nova refuses a server with more tags than this.
  constexpr std::size_t kMaxTags = 50;
  std::vector<Edit> edits = {AddEntry(
      EditKind::kProviderMark, provider_spec.path / "serverMetadata", kOpenStackMark, cluster.id)};
  if (provider_spec.value["tags"].Items().size() < kMaxTags) {
    edits.push_back(AddItem(EditKind::kProviderMark, provider_spec.path / "tags",
                            fmt::format("{}={}", kOpenStackMark, cluster.id)));
  }
  return edits;
}

std::vector<Platform> MakeTable() {
  return {
      {.name = "AWS",
       .provider_kind = "AWSMachineProviderConfig",
       .tags = {{"tags", kNameValueList}},
       // The provider discards every kubernetes.io/cluster/ tag, but passes these two on.
       .counted_marks = {kAwsLegacyMark, kAwsClusterApiMark},
       .scopes = {{"region", "placement.region", "region", "region"}}},
      {.name = "GCP",
       .provider_kind = "GCPMachineProviderSpec",
       .tags = {{"labels", kMap}, {"disks.*.labels", kMap}},
       .counted_marks = {kMarkPrefix, kGcpClusterApiMark},
       .scopes = {{"project", "projectID", "projectID", "projectID"}},
       .blockers = {{"deletionProtection", [](Json value) { return value.IsTrue(); }, "false",
                     "Destroy cannot delete a protected instance, and retries without end."},
                    {"disks.*.autoDelete", [](Json value) { return !value.IsTrue(); }, "true",
                     "The disk would outlive its Machine, and be billed until destroy."}},
       .provider_marks = GcpMarks},
      {.name = "Azure",
       .provider_kind = "AzureMachineProviderSpec",
       .tags = {{"tags", kMap}},
       .scopes = {{"resource group", "resourceGroup", "resourceGroupName", "resourceGroupName",
                   "-rg"}},
       .blockers = {{"dataDisks.*.deletionPolicy",
                     [](Json value) { return value.Text() == "Detach"; }, "\"Delete\"",
                     "The disk would outlive its Machine, and be billed until destroy."}}},
      {.name = "VSphere", .provider_kind = "VSphereMachineProviderSpec"},
      {.name = "OpenStack",
       .provider_kind = "OpenstackProviderSpec",
       .tags = {{"serverMetadata", kMap},
                {"tags", kAssignmentList},
                {"ports.*.tags", kAssignmentList}},
       .counted_marks = {kOpenStackMark},
       .provider_marks = OpenStackMarks},
      {.name = "Nutanix",
       .provider_kind = "NutanixMachineProviderConfig",
       .tags = {{"categories", kKeyValueList}},
       .counted_marks = {kMarkPrefix}},
      {.name = "IBMCloud",
       .provider_kind = "IBMCloudMachineProviderSpec",
       .tags = {{"tags", kNameValueList}},
       .scopes = {{"region", "region", "location", "region"}, {"VPC", "vpc", "", "vpc", "-vpc"}},
       .destroy_needs_id_in_name = true},
      {.name = "PowerVS",
       .provider_kind = "PowerVSMachineProviderConfig",
       .scopes = {{"workspace", "serviceInstance.id", "", "serviceInstanceGUID"}},
       .destroy_needs_id_in_name = true},
      {.name = "BareMetal",
       .provider_kind = "BareMetalMachineProviderSpec",
       .tolerates_wrong_label = true},
      {.name = "External"},
      {.name = "None"},
  };
}

}  // namespace

std::span<const Platform> Platforms() {
  static const std::vector<Platform> kTable = MakeTable();
  return kTable;
}

const Platform* FindPlatform(std::string_view name) {
  const auto found = std::ranges::find(Platforms(), Lowercase(name),
                                       [](const Platform& row) { return Lowercase(row.name); });
  return found == Platforms().end() ? nullptr : &*found;
}

const Platform& PlatformOf(const Object& object, const Cluster& cluster) {
  const std::span<const Platform> table = Platforms();
  auto found = table.end();
  if (!cluster.platform.empty()) {
    found = std::ranges::find(table, cluster.platform, &Platform::name);
  } else if (const auto kind = object.ProviderSpec().value["kind"].Text(); !kind.empty()) {
    found = std::ranges::find(table, kind, &Platform::provider_kind);
  }
  return found == table.end() ? table.back() : *found;
}

}  // namespace clustermark
