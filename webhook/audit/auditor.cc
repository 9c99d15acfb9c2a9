#include "audit/auditor.h"

#include <algorithm>
#include <unordered_set>

#include "audit/existing.h"
#include "model/text.h"
#include "policy/rules/checks.h"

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

// A must-gather holds some objects both alone and in a list.
void DropRepeats(std::vector<Judged>& judged) {
  std::unordered_set<std::string> seen;
  std::erase_if(judged, [&](const Judged& object) {
    return !seen.insert(fmt::format("{}/{}/{}/{}", GroupOf(object.api_version), object.kind,
                                    object.name_space, object.name))
                .second;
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
  std::optional<std::vector<Finding>> orphans = PossibleOrphans(object);
  std::vector<Finding> stuck = StuckFinalizers(object, options_.now - options_.stuck_after);
  const bool passes_tags_on = MakesCloudResources(object);
  if (object.kind() == Kind::kOther && !orphans && stuck.empty() && !passes_tags_on) {
    ++report.skipped;
    return nullptr;
  }
  const Request request{.object = object, .audited = true};
  Verdict verdict = Validate(request, policy);
  const std::vector<Finding> denials = DenialsOfNextMachine(object, policy);
  for (const Finding& denial : denials) {
    if (std::ranges::contains(verdict.findings, denial.field, &Finding::field)) continue;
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
  weigh(kOrphanedChild, std::move(orphans).value_or(std::vector<Finding>()));
  weigh("stuck-finalizer", std::move(stuck));

  Judged& judged = report.judged.emplace_back(Judged::Of(object));
  const std::string owner = verdict.findings.empty() ? "" : OwnerNote(object);
  judged.entries.reserve(verdict.findings.size());
  for (Finding& finding : verdict.findings) {
    Entry& entry = judged.entries.emplace_back(place(std::move(finding)));
    if (!denials.empty() && judged.entries.size() <= by_admission) {
      entry.notes.emplace_back("This MachineSet cannot create Machines once you enforce.");
    }
    if (!owner.empty()) entry.notes.push_back(owner);
  }
  return &judged;
}

std::optional<std::vector<Finding>> Auditor::PossibleOrphans(const Object& object) {
  std::optional<std::vector<Finding>> findings;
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
      findings->push_back(
          {.field = object.Labels().path / label,
           .value = ParentKey(family, object.Label(label)),
           .problem =
               fmt::format("names {}, which does not exist",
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
  const auto is_no_orphan = [&](const Entry& entry) {
    if (entry.finding.rule != kOrphanedChild) return false;
    const std::string_view key = entry.finding.value;
    return parents_.contains(key) || !parents_.contains(key.substr(0, key.find('/') + 1));
  };
  for (Judged& object : report.judged) std::erase_if(object.entries, is_no_orphan);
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
