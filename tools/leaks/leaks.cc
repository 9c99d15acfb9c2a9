#include "leaks/leaks.h"
#include <fmt/ranges.h>
#include <algorithm>
#include <ranges>
#include "leaks/matching.h"
#include "leaks/ownership.h"
#include "leaks/script.h"
#include "model/names.h"

namespace clustermark {
namespace {

struct Fault {
  std::string_view rule;
  Finding finding;
  Repair repair;
};

struct Case {
  const CloudResource& resource;
  const Ownership& ownership;
  const std::optional<Dependency>& dependency;
  const Cluster& cluster;
};

std::optional<Fault> WillLeak(const Case& subject) {
  const auto& [resource, ownership, dependency, cluster] = subject;
  if ((!dependency && !ownership.has_legacy_mark) || ownership.IsDestroyed() || ownership.shared) {
    return std::nullopt;
  }
  const Origin origin = dependency ? dependency->origin : Origin::kUnclear;
  // What is borrowed from another cluster goes with that one.
  if ((dependency && dependency->is_deleted_with_instance) ||
      (origin != Origin::kCreated && !ownership.foreign.empty())) {
    return std::nullopt;
  }
  const std::string key = CloudMarkKey(resource, cluster);
  Finding finding{.severity = Severity::kDeny,
                  .problem = fmt::format(
                      "{}, but {}",
                      dependency ? "is used by " + dependency->user : "is tagged as this cluster's",
                      ownership.has_legacy_mark ? "destroy does not match its legacy tag"
                                                : "has no mark that destroy matches"),
                  .consequence = "It would outlive the cluster and keep costing money."};
  if (!ownership.out_of_scope.empty()) {
    finding.problem = fmt::format("is in {}, where destroy does not look", ownership.out_of_scope);
    finding.remedy = "Delete it, or what uses it, before destroy.";
    return Fault{"will-leak", finding};
  }
  if (origin == Origin::kCreated) {
    finding.remedy = fmt::format("Mark it {}=owned.", key);
  } else if (origin == Origin::kBorrowed) {
    finding.remedy = fmt::format(
        "The cluster does not seem to have made it: mark it {}=shared, and delete it yourself when "
        "it is no longer needed.",
        key);
  } else {
    finding.remedy =
        fmt::format("If destroy should delete it, mark it {}=owned; otherwise shared.", key);
  }
  const bool is_risky = dependency && dependency->has_rival_groups;
  if (is_risky) {
    finding.remedy +=
        " But the cloud controller stops syncing classic balancers when two of an instance's "
        "groups "
        "have that key; if another has it, exempt this one instead.";
  }
  const std::string_view value = origin == Origin::kBorrowed ? "shared" : kOwned;
  return Fault{
      "will-leak",
      finding,
      {.command = MarkCommand(resource, cluster, {key, value}),
       .needs_decision = origin == Origin::kUnclear || is_risky || !ownership.foreign.empty()}};
}

std::vector<Fault> ForeignOwners(const Case& subject,
                                 const std::set<std::string_view>& neighbours) {
  const auto& [resource, ownership, dependency, cluster] = subject;
  if (!dependency && !ownership.marked) return {};
  std::vector<Fault> faults;
  const auto add = [&](std::string_view owner, const std::string& sign, std::string remedy) {
    faults.push_back({"foreign-owner",
                      {.severity = Severity::kDeny,
                       .problem = fmt::format("{}, but {} gives it to cluster {}",
                                              dependency ? "is used by " + dependency->user
                                                         : "is marked as this cluster's",
                                              sign, Quote(owner)),
                       .consequence = "Destroying that cluster could delete it.",
                       .remedy = std::move(remedy)}});
  };
  for (const auto& [tag, claim] : ownership.foreign) {
    add(claim.owner, "the mark " + Quote(tag.key),
        "Remove that mark if it is wrong; otherwise stop using what that cluster owns.");
    faults.back().repair = {.command = UnmarkCommand(resource, cluster, tag.key),
                            .needs_decision = true};
  }
  if (const auto owner = ClaimedByName(resource, neighbours); !owner.empty() && faults.empty()) {
    add(owner, "its name", "Replace it with one of another name.");
  }
  return faults;
}

std::optional<Fault> Stray(const Case& subject) {
  if (subject.dependency || !subject.ownership.marked ||
      subject.resource.kind != CloudKind::kInstance) {
    return std::nullopt;
  }
  return Fault{"stray",
               {.problem = "has this cluster's mark, but no Machine or Node",
                .consequence = "It costs money until destroy deletes it.",
                .remedy = "Delete it if nothing needs it, or remove the mark if it must survive."}};
}

void Record(const CloudResource& resource, std::vector<Fault> faults, const Policy& policy,
            Leaks& leaks) {
  Judged& judged = leaks.report.judged.emplace_back(
      Judged{.kind = std::string(resource.Noun()),
             .name = resource.kind == CloudKind::kBalancer ? resource.name : resource.id,
             .file = resource.file});
  if (faults.empty()) return;
  // Exemptions know the resource by its name.
  JsonDocument document;
  const Object object(
      document.Parse(DumpJson({{"metadata", {{"name", judged.name}}}})).value_or(Json()));
  for (auto& [rule, finding, repair] : faults) {
    Verdict verdict;
    Weigh(rule, std::vector{std::move(finding)}, {.object = object, .audited = true}, policy,
          verdict);
    for (const auto& [index, count] : verdict.exempted) judged.exempted[index] += count;
    if (verdict.findings.empty()) continue;
    const Entry& entry =
        judged.entries.emplace_back(std::move(verdict.findings[0]), resource.position);
    repair.comment = fmt::format("[{}] {} {}", rule, judged.Describe(), entry.Message());
    leaks.repairs.push_back(std::move(repair));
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
    for (const auto& [tag, claim] : ownership.foreign) neighbours.insert(claim.owner);
  }
  const bool knows_instances =
      usage.report.errors.empty() &&
      (usage.kinds_read.contains("Machine") || usage.kinds_read.contains("Node"));
  Leaks leaks;
  for (std::size_t i = 0; i < resources.size(); ++i) {
    const CloudResource& resource = resources[i];
    const Case subject{resource, ownerships[i], matching.dependencies[i], cluster};
    if (!resource.tags && subject.dependency) {
      leaks.report.errors.push_back(
          {resource.file, resource.position,
           fmt::format("the balancer {} is in use, but its tags are in no listing; add the output "
                       "of describe-tags",
                       Quote(resource.name))});
      continue;
    }
    if (subject.dependency && subject.ownership.IsDestroyed()) leaks.confirms_id = true;
    std::vector<Fault> faults = ForeignOwners(subject, neighbours);
    if (auto leak = WillLeak(subject)) faults.push_back(std::move(*leak));
    if (auto stray = Stray(subject); stray && knows_instances) faults.push_back(std::move(*stray));
    Record(resource, std::move(faults), policy, leaks);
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
