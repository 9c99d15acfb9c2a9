#include "leaks/leaks.h"
#include <fmt/ranges.h>
#include <algorithm>
#include <ranges>
#include "leaks/matching.h"
#include "leaks/ownership.h"
#include "leaks/script.h"

namespace clustermark {
namespace {

void Record(const CloudResource& resource, const CloudFacts& facts, const Policy& policy,
            Leaks& leaks) {
  Verdict verdict = JudgeResource(facts, policy);
  Judged& judged = leaks.report.judged.emplace_back(Judged{.kind = std::string(resource.Noun()),
                                                           .name = std::string(facts.name),
                                                           .file = resource.file,
                                                           .exempted = verdict.exempted});
  for (Finding& finding : verdict.findings) {
    Repair& repair = leaks.repairs.emplace_back(
        fmt::format("[{}] {} {}", finding.rule, judged.Describe(), finding.Message()));
    if (const auto& change = finding.mark_change) {
      repair.command = change->value.empty()
                           ? UnmarkCommand(resource, policy.cluster, change->key)
                           : MarkCommand(resource, policy.cluster, {change->key, change->value});
      repair.needs_decision = change->needs_decision;
    }
    judged.entries.emplace_back(std::move(finding), resource.position);
  }
}

void NoteCoverage(const Usage& usage, const Matching& matching, Report& report) {
  for (const char* kind : {"Machine", "Node", "PersistentVolume", "Service"}) {
    if (usage.kinds_read.contains(kind)) continue;
    report.notes.push_back(
        {.message = fmt::format("no {} was read, so what they use is not covered", kind)});
  }
  if (!matching.unlisted.empty()) {
    report.errors.push_back(
        {.message = fmt::format(
             "in use but in no listing: {}, such as {}; add the listings that `clustermark leaks` "
             "prints, or delete the objects whose resources are gone",
             Count(matching.unlisted.size(), "resource"),
             fmt::join(matching.unlisted | std::views::take(3), ", "))});
  }
  report.notes.push_back({.message = "only the listed kinds of resource are covered: no snapshots, "
                                     "buckets, addresses or DNS records"});
}

}  // namespace

Leaks FindLeaks(std::span<const CloudResource> resources, const Usage& usage,
                const Policy& policy) {
  const Cluster& cluster = policy.cluster;
  const Matching matching = Match(resources, usage.uses, cluster.id);
  std::vector<Ownership> ownerships;
  std::set<std::string_view> neighbours;
  for (std::size_t i = 0; i < resources.size(); ++i) {
    const Ownership& ownership = ownerships.emplace_back(OwnershipOf(resources[i], cluster));
    if (matching.dependencies[i]) continue;
    neighbours.insert_range(ownership.foreign | std::views::values);
  }
  const bool knows_instances =
      usage.report.errors.empty() &&
      (usage.kinds_read.contains("Machine") || usage.kinds_read.contains("Node"));
  Leaks leaks;
  for (std::size_t i = 0; i < resources.size(); ++i) {
    const CloudResource& resource = resources[i];
    const CloudFacts subject{resource.kind == CloudKind::kBalancer ? resource.name : resource.id,
                             matching.dependencies[i],
                             ownerships[i],
                             CloudMarkKey(resource, cluster),
                             ClaimedByName(resource, neighbours),
                             knows_instances && resource.kind == CloudKind::kInstance};
    if (!resource.tags && subject.dependency) {
      leaks.report.errors.push_back(
          {resource.file, resource.position,
           fmt::format("the balancer {} is in use, but its tags are in no listing; add the output "
                       "of describe-tags",
                       Quote(resource.name))});
      continue;
    }
    if (subject.dependency && subject.ownership.IsDestroyed()) leaks.confirms_id = true;
    Record(resource, subject, policy, leaks);
  }
  const auto is_used = [](const auto& dependency) { return dependency.has_value(); };
  if (!resources.empty() && std::ranges::none_of(matching.dependencies, is_used) &&
      std::ranges::none_of(ownerships, &Ownership::IsDestroyed) && leaks.repairs.empty()) {
    leaks.report.errors.push_back(
        {.message =
             "nothing in the listings is this cluster's; are they of its region or project?"});
  }
  NoteCoverage(usage, matching, leaks.report);
  return leaks;
}

}  // namespace clustermark
