// How a cluster's objects refer to AWS resources, and the commands that tag them.
#include "base/text.h"
#include "leaks/clouds/aws/aws.h"

namespace clustermark {
namespace {

std::vector<Lookup> InstanceLookups(const Use& use) {
  // aws:///us-east-1a/i-0abc
  if (use.handle.starts_with("aws://"))
    return {{{{std::string(LastSegment(use.handle))}}, "instances"}};
  if (!use.instance_id.empty()) return {{{{use.instance_id}}, "instances"}};
  // Anyone can give an instance that Name tag.
  if (!use.name.empty()) return {{{{"name " + use.name}}, "", Origin::kUnclear}};
  return {};
}

// The handle is `fs-1`, `fs-1:/path` or `fs-1::fsap-2`. The driver makes only access points.
std::vector<Lookup> FileSystemLookups(const Use& use) {
  std::vector<Lookup> lookups;
  for (const std::string_view part : Split(use.handle, ':')) {
    if (part.starts_with("fs-"))
      lookups.push_back({{{std::string(part)}}, "file-systems", Origin::kBorrowed});
    if (part.starts_with("fsap-")) lookups.push_back({{{std::string(part)}}, "file-systems"});
  }
  return lookups;
}

// An EFS file system's host name is `fs-1.efs.REGION.amazonaws.com`, perhaps after a zone.
std::vector<Lookup> NfsLookups(const Use& use) {
  const std::size_t end = use.handle.find(".efs.");
  const std::size_t start = use.handle.rfind("fs-", end);
  if (end == std::string::npos || start == std::string::npos) return {};
  return {{{{use.handle.substr(start, end - start)}}, "file-systems", Origin::kBorrowed}};
}

std::vector<Lookup> BalancerLookups(const Use& use) {
  Lookup lookup;
  if (!use.handle.empty() || !use.ip.empty())
    lookup.alternatives.push_back({use.handle.empty() ? use.ip : use.handle});
  if (use.kind == Use::Kind::kService) {
    if (!lookup.alternatives.empty()) lookup.listing = "balancers";
    lookup.alternatives.push_back({"balancer " + BalancerName(use.uid)});
  } else if (use.handle.contains(".elb.")) {
    // OpenShift's own router serves any other Ingress.
    lookup.listing = "balancers";
  }
  return {lookup};
}

}  // namespace

std::vector<Lookup> Aws::LookupsFor(const Use& use, const Cluster& /*cluster*/) const {
  if (use.kind == Use::Kind::kInstance) return InstanceLookups(use);
  if (use.kind == Use::Kind::kService || use.kind == Use::Kind::kIngress)
    return BalancerLookups(use);
  if (use.driver == "efs.csi.aws.com") return FileSystemLookups(use);
  if (use.driver == "nfs") return NfsLookups(use);
  // A bucket may be another account's.
  if (use.driver == "s3.csi.aws.com") return {{{{use.handle}}, "", Origin::kBorrowed}};
  // Only the tagging API lists FSx, and only what has a tag, as all has that the driver made.
  if (IsOneOf(use.driver, {"fsx.csi.aws.com", "fsx.openzfs.csi.aws.com"}))
    return {{{{use.handle}}, use.origin == Origin::kCreated ? "tagged" : ""}};
  if (use.driver != "ebs.csi.aws.com" && use.driver != "awsElasticBlockStore") return {};
  return {{{{std::string(LastSegment(use.handle))}},
           use.kind == Use::Kind::kVolume ? "volumes" : "snapshots"}};
}

Origin Aws::OriginOf(const CloudResource& used, const CloudResource& through,
                     const Cluster& cluster) const {
  if (used.type == aws::kTargetGroup) return Origin::kCreated;
  if (used.type != aws::kGroup) return Origin::kBorrowed;
  if (used.name == "k8s-elb-" + through.name ||
      used.TagValue("elbv2.k8s.aws/cluster") == cluster.id)
    return Origin::kCreated;
  if (!used.name.starts_with(cluster.id + "-")) return Origin::kBorrowed;
  return aws::IsInstallersName(used.name, cluster.id) ? Origin::kCreated : Origin::kUnclear;
}

std::vector<std::string> Aws::TagCommand(const CloudResource& resource, const Cluster& cluster,
                                         const Tag& tag) const {
  const bool adds = !tag.value.empty();
  const auto either = [&](const std::string& to_add, const std::string& to_remove) {
    return adds ? to_add : to_remove;
  };
  const std::string key(tag.key);
  const std::string pair = either(fmt::format("Key={},Value={}", key, tag.value), "Key=" + key);
  const std::string tags_flag = either("--tags", "--tag-keys");
  const std::string arn = resource.type == "s3" && resource.Detail("arn").empty()
                              ? "arn:aws:s3:::" + resource.id
                              : std::string(resource.Detail("arn"));
  std::vector<std::string> words;
  if (resource.type.starts_with("ec2:")) {
    words = {"ec2", either("create-tags", "delete-tags"), "--resources", resource.id, "--tags",
             pair};
  } else if (resource.Detail("variant") == "classic") {
    words = {
        "elb", either("add-tags", "remove-tags"), "--load-balancer-names", resource.id, "--tags",
        pair};
  } else if (resource.type.starts_with("elasticloadbalancing:")) {
    words = {"elbv2",           either("add-tags", "remove-tags"),
             "--resource-arns", resource.id,
             tags_flag,         either(pair, key)};
  } else if (resource.type.starts_with("elasticfilesystem:")) {
    words = {"efs",           either("tag-resource", "untag-resource"),
             "--resource-id", resource.id,
             tags_flag,       either(pair, key)};
  } else if (resource.type == "iam:role" || resource.type == "iam:user") {
    const std::string noun = Lowercase(resource.kind);
    words = {"iam",
             (either("tag-", "untag-")) + noun,
             "--" + noun + "-name",
             resource.name,
             tags_flag,
             either(pair, key)};
  } else if (!arn.empty()) {
    words = {"resourcegroupstaggingapi",
             either("tag-resources", "untag-resources"),
             "--resource-arn-list",
             arn,
             tags_flag,
             either(fmt::format("{}={}", key, tag.value), key)};
  } else {
    return {};
  }
  std::string region(resource.place.empty() ? cluster.destroy.Setting("region") : resource.place);
  if (resource.type.starts_with("route53:")) region = aws::GlobalRegion(region);
  if (!region.empty()) words.insert(words.begin() + 2, {"--region", region});
  words.insert(words.begin(), "aws");
  return words;
}

}  // namespace clustermark
