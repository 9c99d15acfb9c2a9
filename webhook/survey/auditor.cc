#include "survey/auditor.h"

#include <algorithm>
#include <unordered_set>

#include <fmt/ranges.h>

#include "base/text.h"
#include "policy/rules/checks.h"
#include "survey/next_machine.h"

namespace clustermark {
namespace {

constexpr std::string_view kOrphanedChild = "orphaned-child";

std::string ParentKey(std::size_t family, std::string_view name) {
  return fmt::format("{}/{}", family, name);
}

bool MakesCloudResources(const Object& object) {
  if (object.group() == "storage.k8s.io") return object.kind_name() == "StorageClass";
  return object.group().empty() && object.kind_name() == "Service" &&
         object.root().value["spec"]["type"].Text() == "LoadBalancer";
}

// A name is not enough: two files may hold differing objects of one name or generateName.
std::string IdentityOf(const Object& object) {
  const std::string_view uid = object.metadata()["uid"].Text();
  return fmt::format(
      "{}/{}/{}/{}/{}", object.group(), object.kind_name(), object.name_space(), object.Name(),
      uid.empty() ? std::to_string(std::hash<std::string>()(object.root().value.Dump()))
                  : std::string(uid));
}

// A must-gather holds some objects both alone and in a list. A copy with other findings stays.
void DropRepeats(std::vector<Judged>& judged) {
  std::unordered_set<std::string> seen;
  std::erase_if(judged, [&](const Judged& object) {
    std::string key = object.identity;
    for (const Entry& entry : object.entries) {
      key += fmt::format("\n{} {} {}", entry.finding.rule, entry.finding.field.Pointer(),
                         entry.finding.value);
    }
    return !seen.insert(key + fmt::to_string(object.exempted)).second;
  });
}

}  // namespace

Auditor::Auditor(const AuditOptions& options)
    : options_(options), families_(options.policy.config.teardown) {
  // The chart takes away the right to list a retired entry's children.
  std::erase_if(families_, [](const TeardownEntry& entry) { return entry.retired; });
  const TeardownEntry routers = IngressControllerPreset();
  const auto covers_routers = [&](const TeardownEntry& entry) {
    return entry.parent.SameAs(routers.parent);
  };
  if (std::ranges::none_of(families_, covers_routers)) families_.push_back(routers);
}

Judged* Auditor::Add(const Object& object, Report& report,
                     const std::function<Entry(Finding)>& place) {
  const Policy& policy = options_.policy;
  auto orphans = PossibleOrphans(object);
  std::vector<Finding> stuck = StuckFinalizers(object, policy.now - options_.stuck_after);
  const bool passes_tags_on = MakesCloudResources(object);
  if (object.kind() == Kind::kOther && !orphans && stuck.empty() && !passes_tags_on) {
    ++report.skipped;
    return nullptr;
  }
  const Request request{.object = object, .audited = true};
  Verdict verdict = Validate(request, policy);
  const auto [denials, exempted] = DenialsOfNextMachine(object, policy);
  // What the set itself has exempted, its Machine would only repeat.
  if (verdict.exempted.empty()) verdict.exempted = exempted;
  const std::size_t by_the_set = verdict.findings.size();
  for (const Finding& denial : denials) {
    const auto covers_it = [&](const Finding& own) {
      return own.field == denial.field || (own.rule == denial.rule && own.omitted > 0);
    };
    if (std::ranges::none_of(verdict.findings | std::views::take(by_the_set), covers_it))
      verdict.findings.push_back(denial);
  }
  const std::size_t by_admission = verdict.findings.size();
  const auto weigh = [&](std::string_view rule, std::vector<Finding> findings) {
    Weigh(rule, std::move(findings), request, policy, verdict);
  };
  if (passes_tags_on) {
    const Subject subject{object, policy.cluster, PlatformOf(object, policy.cluster)};
    Weigh("foreign-owner", std::bind_front(CheckForeignOwner, subject), request, policy, verdict);
  }
  const std::vector<Edit> missing = MissingEdits(object, policy);
  weigh("missing-mark", MissingMarks(object, missing, policy.cluster));
  weigh("missing-finalizer", MissingFinalizers(missing));
  weigh("stuck-finalizer", std::move(stuck));

  Judged& judged = report.judged.emplace_back(Judged::Of(object));
  judged.identity = IdentityOf(object);
  judged.exempted = verdict.exempted;
  const std::string owner = OwnerNote(object);
  judged.entries.reserve(verdict.findings.size());
  for (Finding& finding : verdict.findings) {
    Entry& entry = judged.entries.emplace_back(place(std::move(finding)));
    if (!denials.empty() && judged.entries.size() <= by_admission) {
      entry.notes.emplace_back("This MachineSet cannot create Machines once you enforce.");
    }
    if (!owner.empty()) entry.notes.push_back(owner);
  }
  for (auto& [parent_key, finding] : std::move(orphans).value_or(decltype(orphans)::value_type())) {
    Verdict alone;
    Weigh(kOrphanedChild, std::vector{std::move(finding)}, request, policy, alone);
    Suspect suspect{.exempted = alone.exempted};
    for (Finding& kept : alone.findings) {
      Entry& entry = suspect.entries.emplace_back(place(std::move(kept)));
      if (!owner.empty()) entry.notes.push_back(owner);
    }
    const std::scoped_lock lock(mutex_);
    suspects_[judged.identity].emplace(parent_key, std::move(suspect));
  }
  return &judged;
}

std::optional<std::vector<std::pair<std::string, Finding>>> Auditor::PossibleOrphans(
    const Object& object) {
  std::optional<std::vector<std::pair<std::string, Finding>>> findings;
  for (std::size_t family = 0; family < families_.size(); ++family) {
    const Collection& parent = families_[family].parent;
    if (parent.Holds(object)) {
      if (!findings) findings.emplace();
      const std::scoped_lock lock(mutex_);
      parents_.insert({ParentKey(family, ""), ParentKey(family, object.Name())});
    }
    for (const auto& [collection, label] : families_[family].children) {
      if (!collection.Holds(object) || object.Label(label).empty()) continue;
      if (!findings) findings.emplace();
      if (object.IsTerminating()) continue;
      findings->emplace_back(
          ParentKey(family, object.Label(label)),
          Finding{.field = object.Labels().path / label,
                  .problem = fmt::format(
                      "names {}, which does not exist",
                      DescribeObject(parent.kind, parent.name_space, object.Label(label))),
                  .consequence = "Nothing will ever delete it, or what it holds in the cloud.",
                  .remedy = "Delete it, unless it was kept on purpose."});
    }
  }
  return findings;
}

void Auditor::SawAllParents(std::size_t family) { parents_.insert(ParentKey(family, "")); }

void Auditor::ForgetParents(std::size_t family) { parents_.erase(ParentKey(family, "")); }

void Auditor::Finish(Report& report) {
  DropRepeats(report.judged);
  for (Judged& object : report.judged) {
    const auto suspects = suspects_.extract(object.identity);
    if (!suspects) continue;
    for (const auto& [key, suspect] : suspects.mapped()) {
      if (parents_.contains(key) || !parents_.contains(key.substr(0, key.find('/') + 1))) continue;
      object.entries.append_range(suspect.entries);
      for (const auto& [index, count] : suspect.exempted) object.exempted[index] += count;
    }
  }
  for (std::size_t family = 0; family < families_.size(); ++family) {
    if (parents_.contains(ParentKey(family, ""))) continue;
    report.notes.push_back(
        {.message = fmt::format("no {} was read, so their orphans are not covered",
                                families_[family].parent.kind)});
  }
  report.notes.push_back(
      {.message = "an audit reads Kubernetes objects only, and cannot say that nothing will leak; "
                  "`clustermark leaks` compares them with the cloud"});
}

}  // namespace clustermark
