#include "leaks/script.h"
#include "report/formats.h"

namespace clustermark {
namespace {

using Flag = std::pair<std::string_view, std::string>;

// Quoting keeps a value from the shell, but not from the tool's own parsing.
bool IsInert(std::string_view value) {
  return !value.starts_with('-') && !value.contains("://") && Printable(value) == value;
}

// An empty name stands for a positional argument. A flag with no value is left out.
std::string Join(std::string command, const std::vector<Flag>& flags) {
  for (const auto& [name, value] : flags) {
    if (!IsInert(value)) return "";
    if (value.empty()) continue;
    command += fmt::format("{}{} {}", name.empty() ? "" : " ", name, ShellWord(value));
  }
  return command;
}

std::string Gcloud(const CloudResource& resource, std::string_view verb, std::string labels) {
  return Join(fmt::format("gcloud compute {} {}",
                          resource.kind == CloudKind::kInstance ? "instances" : "disks", verb),
              {{"", resource.id},
               {"--project", resource.reference.project},
               {"--zone", resource.reference.zone},
               {"--region", resource.region},
               {"--labels", std::move(labels)}});
}

std::string Aws(const CloudResource& resource, const Cluster& cluster, bool add, const Flag& tag) {
  std::string region = resource.region;
  if (const auto known = cluster.scope.find("region");
      region.empty() && known != cluster.scope.end()) {
    region = known->second;
  }
  const std::string verb = add ? "add-tags" : "remove-tags";
  std::string command = add ? "aws ec2 create-tags" : "aws ec2 delete-tags";
  std::string_view id_flag = "--resources";
  if (resource.kind == CloudKind::kClassicBalancer) {
    command = "aws elb " + verb;
    id_flag = "--load-balancer-names";
  } else if (resource.kind == CloudKind::kBalancer) {
    command = "aws elbv2 " + verb;
    id_flag = "--resource-arns";
  }
  return Join(command, {{"--region", region}, {id_flag, resource.id}, tag});
}

}  // namespace

std::string MarkCommand(const CloudResource& resource, const Cluster& cluster, const Tag& mark) {
  if (resource.platform == "GCP") {
    return Gcloud(resource, "add-labels", fmt::format("{}={}", mark.key, mark.value));
  }
  return Aws(resource, cluster, true,
             {"--tags", fmt::format("Key={},Value={}", mark.key, mark.value)});
}

std::string UnmarkCommand(const CloudResource& resource, const Cluster& cluster,
                          std::string_view key) {
  // Both tools would read a comma as the start of another tag.
  if (key.contains(',')) return "";
  if (resource.platform == "GCP") return Gcloud(resource, "remove-labels", std::string(key));
  return Aws(resource, cluster, false,
             resource.kind == CloudKind::kBalancer ? Flag("--tag-keys", key)
                                                   : Flag("--tags", fmt::format("Key={}", key)));
}

Printout AsScript(std::span<const Repair> repairs, const Report& report) {
  Printout script;
  script.Line("#!/bin/sh")
      .Line("# Review this before you run it: destroy deletes whatever is marked owned.")
      .Line("set -eu");
  for (const auto& [comment, command, needs_decision] : repairs) {
    script.Line("").Line("# {}", comment);
    if (!command.empty()) script.Line("{}{}", needs_decision ? "# " : "", command);
  }
  script.Line("");
  const std::string notes = (DiagnosticsAsText(report) += ClustersAsText(report)).text();
  for (const std::string_view note : Split(Trim(notes), '\n')) script.Line("# {}", note);
  return script;
}

}  // namespace clustermark
