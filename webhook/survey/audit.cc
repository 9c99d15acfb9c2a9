#include "survey/audit.h"
#include <fmt/ranges.h>
#include <algorithm>
#include <mutex>
#include <unordered_set>
#include "base/object_name.h"
#include "base/text.h"
#include "model/names.h"
#include "policy/rules.h"
#include "survey/next_machine.h"
#include "teardown/children.h"

namespace clustermark {
namespace {

// Adds a sentence on what owns the object, unless it is unowned and of a kind that usually is.
void NoteOwner(const Object& object, Entry& entry) {
  const JsonItems owners = object.metadata()["ownerReferences"].Items();
  if (!owners.empty()) {
    entry.notes.push_back(fmt::format(
        "Its owner is {}.",
        DescribeObject(owners.front()["kind"].Text(), "", owners.front()["name"].Text())));
  } else if (object.kind() == Kind::kMachine) {
    entry.notes.emplace_back("No set owns it.");
  }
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

// The config's entries, and the IngressController preset whether it is configured or not.
std::vector<TeardownEntry> FamiliesOf(const Config& config) {
  std::vector<TeardownEntry> families = config.teardown;
  // The chart takes away the right to list a retired entry's children.
  std::erase_if(families, [](const TeardownEntry& entry) { return entry.retired; });
  const TeardownEntry routers = IngressControllerPreset();
  const auto covers_routers = [&](const TeardownEntry& entry) {
    return entry.parent.SameAs(routers.parent);
  };
  if (std::ranges::none_of(families, covers_routers)) families.push_back(routers);
  return families;
}

// A health check's selector can show an old id. The rest can only repeat one that is known.
std::vector<Selection> KindsThatHoldIds(bool knows_old_id) {
  const Query machine_api{.name_space = std::string(kMachineNamespace)};
  std::vector<Selection> selections = {{"machine.openshift.io", "MachineHealthCheck", machine_api}};
  if (!knows_old_id) return selections;
  selections.push_back({"autoscaling.openshift.io", "MachineAutoscaler", machine_api});
  selections.push_back({"argoproj.io", "Application"});
  selections.push_back({"argoproj.io", "ApplicationSet"});
  for (const std::string_view kind :
       {"AWSMachineTemplate", "AzureMachineTemplate", "GCPMachineTemplate",
        "IBMPowerVSMachineTemplate", "Metal3MachineTemplate", "OpenStackMachineTemplate",
        "VSphereMachineTemplate"}) {
    selections.push_back({"infrastructure.cluster.x-k8s.io",
                          kind,
                          {.name_space = std::string(kClusterApiNamespace)}});
  }
  return selections;
}

// It only echoes another object, which is the one to repair.
bool IsDerived(const Object& object) {
  return object.kind() == Kind::kOther && !object.group().ends_with("cluster.x-k8s.io") &&
         (IsOneOf(object.kind_name(), {"Event", "Node", "CSINode", "Lease", "Pod"}) ||
          !object.metadata()["ownerReferences"].Items().empty());
}

class Auditor {
 public:
  Auditor(const AuditOptions& options, const Ids& old_ids)
      : options_(options),
        families_(FamiliesOf(options.policy.config)),
        old_ids_(options.policy.cluster.id, old_ids) {}

  // Those that were given, and those that the objects have shown.
  Ids OldIdsSoFar() const {
    Ids ids = evidence_.OldIdsOf(old_ids_.id());
    ids.insert_range(old_ids_.known());
    return ids;
  }

  // Ends with each family's parents. They are read after the children, or the child of a parent
  // made meanwhile would seem an orphan.
  std::vector<Selection> Selections() const {
    std::vector<Selection> selections;
    for (const JudgedKind& kind : JudgedKinds()) {
      selections.push_back(
          {kind.group,
           kind.name,
           {.name_space = std::string(kind.kind == Kind::kClusterApi ? kind.home : "")}});
    }
    selections.push_back({"", "Service"});
    selections.push_back({"", "Namespace", {.fields = "status.phase=Terminating"}});
    selections.push_back({"storage.k8s.io", "StorageClass"});
    if (options_.reads_other_kinds)
      selections.append_range(KindsThatHoldIds(!old_ids_.known().empty()));
    const auto add = [&](const Collection& collection, const std::string& label) {
      selections.push_back({GroupOf(collection.api_version),
                            collection.kind,
                            {.name_space = collection.name_space, .labels = label},
                            label.empty()});
    };
    for (const TeardownEntry& family : families_) {
      for (const auto& [collection, label] : family.children) add(collection, label);
    }
    for (const TeardownEntry& family : families_) add(family.parent, "");
    return selections;
  }

  void Add(const SourcedObject& sourced) {
    const Object& object = sourced.object;
    Verdict verdict;
    const bool is_blocked = JudgeAsAdmission(object, verdict);
    const std::size_t by_admission = verdict.findings.size();
    const std::vector<Edit> missing = MissingEdits(object, policy_);
    const std::vector<Trace> traces = TracesIn(object, verdict);
    const ExistingFacts facts{
        .missing = missing, .stuck_before = policy_.now - options_.stuck_after, .traces = traces};
    for (const Rule& rule : Rules()) {
      if (!rule.AppliesTo(kExisting) || rule.AppliesTo(kAdmission)) continue;
      JudgeExisting(rule, object, facts, policy_, verdict);
    }
    if (!NoteFamilies(sourced) && object.kind() == Kind::kOther && !object.MakesCloudResources() &&
        verdict.findings.empty() && verdict.exempted.empty()) {
      ++sourced.report.skipped;
      return;
    }
    Judged& judged = sourced.record();
    judged.identity = IdentityOf(object);
    for (const char* const set : {"MachineSet", "ControlPlaneMachineSet"}) {
      if (object.kind_name() == "Machine") judged.set_name += object.Owner(set)["name"].Text();
    }
    judged.exempted = verdict.exempted;
    judged.entries.reserve(verdict.findings.size());
    for (Finding& finding : verdict.findings) {
      Entry& entry = judged.entries.emplace_back(sourced.to_entry(std::move(finding)));
      if (is_blocked && judged.entries.size() <= by_admission)
        entry.notes.emplace_back("This MachineSet cannot create Machines once you enforce.");
      NoteOwner(object, entry);
    }
  }

  Report Finish(SourceReport read) {
    Report report = std::move(read.report);
    const auto knows_parents = read.covers.end() - std::ssize(families_);
    DropRepeats(report.judged);
    for (Judged& object : report.judged) {
      const auto candidates = candidates_.extract(object.identity);
      if (!candidates) continue;
      for (const auto& [parent, candidate] : candidates.mapped()) {
        if (parents_.contains(parent) || !knows_parents[parent.first]) continue;
        object.entries.append_range(candidate.entries);
        for (const auto& [index, count] : candidate.exempted) object.exempted[index] += count;
      }
    }
    for (const auto& [index, family] : std::views::enumerate(families_)) {
      if (knows_parents[index]) continue;
      report.notes.push_back(
          {.message = fmt::format("no {} was read, so their orphans are not covered",
                                  family.parent.kind)});
    }
    report.notes.push_back(
        {.message = "an audit reads Kubernetes objects only, and cannot say that nothing will "
                    "leak; `clustermark leaks` compares them with the cloud"});
    return report;
  }

 private:
  // The position of a family, and a parent's name.
  using ParentKey = std::pair<std::ptrdiff_t, std::string>;
  // A child's finding, which stands only if its parent proves to be absent.
  struct OrphanCandidate {
    std::vector<Entry> entries;
    std::map<std::size_t, std::size_t> exempted;
  };

  // True for a MachineSet whose next Machine would be denied.
  bool JudgeAsAdmission(const Object& object, Verdict& verdict) const {
    for (const Rule& rule : Rules()) {
      if (rule.AppliesTo(kExisting) && rule.AppliesTo(kAdmission))
        JudgeExisting(rule, object, {}, policy_, verdict);
    }
    auto [denials, exempted] = DenialsOfNextMachine(object, policy_);
    const bool is_blocked = !denials.empty();
    // What the set itself has found or exempted, its Machine would only repeat.
    if (verdict.exempted.empty()) verdict.exempted = exempted;
    std::erase_if(denials, [&](const Finding& denial) {
      return std::ranges::any_of(verdict.findings, [&](const Finding& own) {
        return own.field == denial.field || (own.rule == denial.rule && own.omitted > 0);
      });
    });
    verdict.findings.append_range(denials);
    return is_blocked;
  }

  // Those that add something to the verdict so far.
  std::vector<Trace> TracesIn(const Object& object, const Verdict& verdict) {
    const bool shows_ids = IsOneOf(object.group(), {"machine.openshift.io", "cluster.x-k8s.io"});
    if (IsDerived(object) || (!shows_ids && old_ids_.known().empty())) return {};
    IdEvidence shown;
    if (shows_ids) shown.AddLabels(object);
    std::vector<Trace> traces = FindTraces(object.root().value, old_ids_, shown);
    if (!MayKeepOldId({.object = object}, policy_)) {
      const std::scoped_lock lock(mutex_);
      evidence_.Merge(shown);
    }
    // A mislabelled Machine is to be replaced whole.
    if (object.kind() == Kind::kMachine &&
        std::ranges::contains(verdict.findings, "cluster-id", &Finding::rule)) {
      return {};
    }
    std::erase_if(traces, [&](const Trace& trace) { return IsReported(trace, verdict.findings); });
    return traces;
  }

  // False if the object is in no family.
  bool NoteFamilies(const SourcedObject& sourced) {
    const Object& object = sourced.object;
    bool is_member = false;
    for (const auto& [index, family] : std::views::enumerate(families_)) {
      const Collection& parent = family.parent;
      // If the config wrongly calls the kind cluster-scoped, its children are still no orphans.
      if (parent.IsKind(object.group(), object.kind_name()) &&
          (parent.name_space.empty() || parent.Holds(object))) {
        is_member = true;
        const std::scoped_lock lock(mutex_);
        parents_.emplace(index, object.Name());
      }
      for (const auto& [collection, label] : family.children) {
        if (!collection.Holds(object) || object.Label(label).empty()) continue;
        is_member = true;
        Verdict verdict;
        JudgeExisting(OrphanedChildRule(), object, {.absent_parent = &parent, .owner_label = label},
                      policy_, verdict);
        OrphanCandidate candidate{.exempted = verdict.exempted};
        for (Finding& finding : verdict.findings)
          NoteOwner(object, candidate.entries.emplace_back(sourced.to_entry(std::move(finding))));
        const std::scoped_lock lock(mutex_);
        candidates_[IdentityOf(object)].emplace(ParentKey(index, object.Label(label)),
                                                std::move(candidate));
      }
    }
    return is_member;
  }

  const AuditOptions& options_;
  const Policy& policy_ = options_.policy;
  const std::vector<TeardownEntry> families_;
  const OldIds old_ids_;
  std::mutex mutex_;
  IdEvidence evidence_;
  std::set<ParentKey> parents_;
  // By the child's identity.
  std::map<std::string, std::map<ParentKey, OrphanCandidate>> candidates_;
};

}  // namespace

Result<Report> AuditObjects(ObjectSource& source, const AuditOptions& options) {
  Ids old_ids = options.old_ids;
  const auto audit = [&] {
    Auditor auditor(options, old_ids);
    auto read = source.Read(auditor.Selections(), std::bind_front(&Auditor::Add, &auditor));
    old_ids = auditor.OldIdsSoFar();
    return std::move(read).transform(std::bind_front(&Auditor::Finish, &auditor));
  };
  // The last object may show an id that the first one held, and none is kept in memory.
  if (auto report = audit(); !report || old_ids == options.old_ids) return report;
  return audit();
}

Result<Report> AuditCluster(KubeApi& client, const AuditOptions& options,
                            const std::stop_token& stop) {
  LiveSource source(client, stop);
  Result<Report> report = AuditObjects(source, options);
  if (!report) return report;
  report->errors.append_range(
      AsErrors(UnusableKinds(options.policy.config.teardown, source.discovery())));
  std::vector<Diagnostic>& notes = report->notes;
  notes.insert(notes.begin(),
               {.message = "stuck-finalizer covers namespaces and the kinds that are audited; "
                           "`clustermark explain -A` looks at every kind"});
  if (!source.discovery().Find("machine.openshift.io", "Machine"))
    notes.insert(notes.begin(), {.message = "this cluster serves no OpenShift Machines"});
  return report;
}

}  // namespace clustermark
