// Marks that say another cluster owns the object or its instance.
#include <algorithm>
#include "base/text.h"
#include "model/names.h"
#include "platform/marks.h"
#include "policy/rules.h"

namespace clustermark {
namespace {

using Shape = Platform::Tags::Shape;

std::string_view Consequence(const Claim& claim, bool counts) {
  if (!counts) return "The mark decides nothing here, but misleads whoever reads it.";
  if (claim.owner.empty()) return "Destroy goes by that value, so it would outlive the cluster.";
  if (claim.mark == kAwsLegacyMark) {
    return "The cloud controller would take it for that cluster's, or refuse to start on it.";
  }
  return "Destroying that cluster would delete it.";
}

std::string ForeignOwnerRemedy(const Claim& claim, bool counts, const Subject& subject) {
  if (counts && subject.live && subject.object.kind() == Kind::kMachine) {
    return "Do not add the mark. If it is already stored, replace the Machine with one that lacks "
           "it.";
  }
  // The provider adds no mark of its own, so a server without this one is never destroyed.
  if (claim.mark == kOpenStackMark)
    return fmt::format("Replace the id in it with {}.", Quote(subject.cluster.id));
  return "Remove the mark.";
}

void CheckTags(const Field& tags, Shape shape, std::span<const std::string_view> counted_marks,
               const Subject& subject, const AddFinding& add) {
  ForEachClaim(tags, shape, [&](const Claim& claim, const Tag& tag, const FieldPath& path) {
    if (claim.owner == subject.cluster.id) return;
    const bool counts = std::ranges::contains(counted_marks, claim.mark);
    // Outside OpenStack this key holds the cluster's UUID, which is not its id.
    if (claim.mark == kOpenStackMark && !counts) return;
    Finding* const finding = add(counts ? Severity::kDeny : Severity::kWarn, path,
                                 fmt::format("{}={}", tag.key, tag.value));
    if (!finding) return;
    finding->problem = fmt::format("says that cluster {} owns it, but this cluster's id is {}",
                                   Quote(claim.owner), Quote(subject.cluster.id));
    finding->consequence = Consequence(claim, counts);
    finding->remedy = ForeignOwnerRemedy(claim, counts, subject);
    finding->wrong_id = claim.owner;
  });
}

// Tags that a cloud controller or a CSI driver puts on the balancers and volumes that it makes.
void CheckPassedOnTags(const Subject& subject, const AddFinding& add) {
  const Field root = subject.object.root();
  const auto check = [&](const Field& tags, std::vector<std::string_view> counted_marks) {
    CheckTags(tags, Shape::kAssignmentText, counted_marks, subject, add);
  };
  if (subject.object.kind_name() == "Service") {
    check(root["metadata"]["annotations"]
              ["service.beta.kubernetes.io/aws-load-balancer-additional-resource-tags"],
          {kAwsMark, kAwsClusterApiMark, kAwsLegacyMark});
    return;
  }
  for (const auto& [key, value] : root.value["parameters"].Members()) {
    const Field parameter{value, root["parameters"].path / key};
    // The EBS driver refuses keys under kubernetes.io, so those never reach a volume.
    if (key.starts_with("tagSpecification")) check(parameter, {kAwsClusterApiMark, kAwsLegacyMark});
    if (key == "labels") check(parameter, {kMarkPrefix, kGcpClusterApiMark});
    if (key == "tags") check(parameter, {});
  }
}

void CheckForeignOwner(const Subject& subject, const AddFinding& add) {
  const Object& object = subject.object;
  if (object.kind() == Kind::kOther && !object.MakesCloudResources()) return;
  CheckTags(object.Labels(), Shape::kMap, {}, subject, add);
  if (object.kind() == Kind::kOther) CheckPassedOnTags(subject, add);
  if (object.kind() != Kind::kMachine) {
    const Field machine = object.kind() == Kind::kClusterApi ? object.root()["spec"]["template"]
                                                             : object.MachineTemplate();
    CheckTags(machine["metadata"]["labels"], Shape::kMap, {}, subject, add);
  }
  const Field provider_spec = object.ProviderSpec();
  for (const Platform::Tags& tags : subject.platform.tags) {
    provider_spec.Select(tags.field, [&](const Field& field) {
      CheckTags(field, tags.shape, subject.platform.counted_marks, subject, add);
    });
  }
}

void CheckForeignOwnerInCloud(const CloudFacts& facts, const AddFinding& add) {
  // Clusters may share a network that one of them owns.
  if (!facts.ownership.marked && (!facts.dependency || facts.ownership.is_infrastructure)) return;
  const auto report = [&](std::string_view owner, const std::string& sign, std::string remedy,
                          std::optional<MarkChange> change) {
    Emit(add, {.severity = Severity::kDeny,
               .problem = fmt::format("{}, but {} gives it to cluster {}",
                                      facts.dependency
                                          ? fmt::format("is used by {}", facts.dependency->user)
                                          : "is marked as this cluster's",
                                      sign, Quote(owner)),
               .consequence = "Destroying that cluster could delete it.",
               .remedy = std::move(remedy),
               .mark_change = std::move(change)});
  };
  for (const auto& [key, owner] : facts.ownership.foreign) {
    report(owner, "the mark " + Quote(key),
           "Remove that mark if it is wrong; otherwise stop using what that cluster owns.",
           MarkChange{.key = std::string(key), .needs_decision = true});
  }
  if (!facts.ownership.owner_by_name.empty() && facts.ownership.foreign.empty())
    report(facts.ownership.owner_by_name, "its name", "Replace it with one of another name.", {});
  if (!facts.ownership.owner_by_group.empty())
    report(facts.ownership.owner_by_group, "its resource group", "Move it to another group.", {});
}

}  // namespace

Rule ForeignOwnerRule() {
  return {.id = "foreign-owner",
          .summary = "Nothing may carry another cluster's owned mark",
          .scopes = kAnyObject | kCloud,
          .reads = {"metadata.labels", "spec.providerSpec", "spec.template"},
          .check = CheckForeignOwner,
          .check_cloud = CheckForeignOwnerInCloud,
          .implies_foreign = true};
}

}  // namespace clustermark
