#include "survey/auditor.h"
#include <algorithm>
#include <unordered_set>
#include "survey/next_machine.h"

namespace clustermark {
namespace {

std::string ParentKey(std::size_t family, std::string_view name) {
  return fmt::format("{}/{}", family, name);
}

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
  const std::vector<Edit> missing = MissingEdits(object, policy);
  Verdict verdict;
  const auto judge = [&](bool of_admission) {
    for (const Rule& rule : Rules()) {
      if (!rule.AppliesTo(kExisting) || rule.AppliesTo(kAdmission) != of_admission) continue;
      JudgeExisting(rule, object, {missing, policy.now - options_.stuck_after}, policy, verdict);
    }
  };
  judge(true);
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
  judge(false);
  if (!NoteFamilies(object, place) && object.kind() == Kind::kOther &&
      !object.MakesCloudResources() && verdict.findings.empty() && verdict.exempted.empty()) {
    ++report.skipped;
    return nullptr;
  }

  Judged& judged = report.judged.emplace_back(Judged::Of(object));
  judged.identity = IdentityOf(object);
  judged.exempted = verdict.exempted;
  judged.entries.reserve(verdict.findings.size());
  for (Finding& finding : verdict.findings) {
    Entry& entry = judged.entries.emplace_back(place(std::move(finding)));
    if (!denials.empty() && judged.entries.size() <= by_admission) {
      entry.notes.emplace_back("This MachineSet cannot create Machines once you enforce.");
    }
    NoteOwner(object, entry);
  }
  return &judged;
}

bool Auditor::NoteFamilies(const Object& object, const std::function<Entry(Finding)>& place) {
  bool is_member = false;
  for (const auto& [family, entry] : std::views::enumerate(families_)) {
    if (entry.parent.Holds(object)) {
      is_member = true;
      const std::scoped_lock lock(mutex_);
      parents_.insert({ParentKey(family, ""), ParentKey(family, object.Name())});
    }
    for (const auto& [collection, label] : entry.children) {
      if (!collection.Holds(object) || object.Label(label).empty()) continue;
      is_member = true;
      Verdict verdict;
      JudgeExisting(orphaned_child_, object, {.absent_parent = &entry.parent, .owner_label = label},
                    options_.policy, verdict);
      Suspect suspect{.exempted = verdict.exempted};
      for (Finding& finding : verdict.findings)
        NoteOwner(object, suspect.entries.emplace_back(place(std::move(finding))));
      const std::scoped_lock lock(mutex_);
      suspects_[IdentityOf(object)].emplace(ParentKey(family, object.Label(label)),
                                            std::move(suspect));
    }
  }
  return is_member;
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
