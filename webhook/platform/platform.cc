#include "platform/platform.h"

#include <algorithm>

#include "base/text.h"
#include "model/names.h"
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
  constexpr int kMaxTags = 50;
  std::vector<Edit> edits = {AddEntry(
      EditKind::kProviderMark, provider_spec.path / "serverMetadata", kOpenStackMark, cluster.id)};
  if (std::ranges::distance(provider_spec.value["tags"].Items()) < kMaxTags) {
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
       .scopes = {{"region", "placement.region", "region", "region"}},
       .destroy_matches =
           "whatever has the tag kubernetes.io/cluster/<id>=owned, "
           "sigs.k8s.io/cluster-api-provider-aws/cluster/<id>=owned or openshiftClusterID=<the "
           "cluster's UUID> in the cluster's region, and the balancers, security groups and "
           "subnets in a VPC that has one; not the legacy tag KubernetesCluster"},
      {.name = "GCP",
       .provider_kind = "GCPMachineProviderSpec",
       .tags = {{"labels", kMap}, {"disks.*.labels", kMap}},
       .counted_marks = {kMarkPrefix, kGcpClusterApiMark},
       .scopes = {{"project", "projectID", "projectID", "projectID"}},
       .blockers = {{"deletionProtection", [](Json value) { return value.IsTrue(); }, "false",
                     "Destroy cannot delete a protected instance, and retries without end."},
                    {"disks.*.autoDelete", [](Json value) { return !value.IsTrue(); }, "true",
                     "The disk would outlive its Machine, and be billed until destroy."}},
       .provider_marks = GcpMarks,
       .destroy_matches = "names that start with <id>-, and the labels "
                          "kubernetes-io-cluster-<id>=owned and capg-cluster-<id>=owned, in the "
                          "cluster's project"},
      {.name = "Azure",
       .provider_kind = "AzureMachineProviderSpec",
       .tags = {{"tags", kMap}},
       .scopes = {{"resource group", "resourceGroup", "resourceGroupName", "resourceGroupName",
                   "-rg"}},
       .blockers = {{"dataDisks.*.deletionPolicy",
                     [](Json value) { return value.Text() == "Detach"; }, "\"Delete\"",
                     "The disk would outlive its Machine, and be billed until destroy."}},
       .destroy_matches = "the cluster's whole resource group, whatever the tags"},
      {.name = "VSphere",
       .provider_kind = "VSphereMachineProviderSpec",
       .destroy_matches = "whatever has the tag <id> of the category openshift-<id>, and the CNS "
                          "volumes of the cluster <id>"},
      {.name = "OpenStack",
       .provider_kind = "OpenstackProviderSpec",
       .tags = {{"serverMetadata", kMap},
                {"tags", kAssignmentList},
                {"ports.*.tags", kAssignmentList}},
       .counted_marks = {kOpenStackMark},
       .provider_marks = OpenStackMarks,
       .needs_provider_marks = true,
       .destroy_matches =
           "servers with the metadata openshiftClusterID=<id>, ports and trunks with "
           "that tag, and volumes whose names start with <id> or that the cluster's "
           "CSI driver made"},
      {.name = "Nutanix",
       .provider_kind = "NutanixMachineProviderConfig",
       .tags = {{"categories", kKeyValueList}},
       .counted_marks = {kMarkPrefix},
       .destroy_matches = "virtual machines in the category kubernetes-io-cluster-<id>=owned",
       .listing = "# In Prism Central, filter the VMs by the category kubernetes-io-cluster-<id>"},
      {.name = "IBMCloud",
       .provider_kind = "IBMCloudMachineProviderSpec",
       .tags = {{"tags", kNameValueList}},
       .scopes = {{"region", "region", "location", "region"}, {"VPC", "vpc", "", "vpc", "-vpc"}},
       .destroy_needs_id_in_name = true,
       .destroy_matches = "instances whose names contain <id>, in the cluster's VPC",
       .listing = "ibmcloud is instances"},
      {.name = "PowerVS",
       .provider_kind = "PowerVSMachineProviderConfig",
       .scopes = {{"workspace", "serviceInstance.id", "", "serviceInstanceGUID"}},
       .destroy_needs_id_in_name = true,
       .destroy_matches = "instances whose names contain <id>, in the cluster's workspace",
       .listing = "ibmcloud pi instance list"},
      {.name = "BareMetal",
       .provider_kind = "BareMetalMachineProviderSpec",
       .tolerates_wrong_label = true,
       .destroy_matches = "nothing: hosts stay as they are"},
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
