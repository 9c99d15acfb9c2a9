#include "policy/engine.h"
#include <algorithm>
#include <tuple>
#include "base/text.h"
#include "policy/control_plane.h"
#include "policy/edits.h"
#include "policy/rules.h"

namespace clustermark {
namespace {

bool MatchesAny(const std::vector<std::string>& patterns, std::string_view text) {
  return std::ranges::any_of(patterns,
                             [&](const std::string& glob) { return MatchesGlob(glob, text); });
}

// What exemptions know of the thing that is judged, and of who writes it.
struct Identity {
  std::string_view name;
  std::string_view name_space;
  std::string_view user;
  Json groups;
  // Otherwise each denial is only a warning.
  bool may_be_denied = true;
};

bool Covers(const Exemption& exemption, const Rule& rule, const Identity& identity) {
  const auto allows = [](const std::vector<std::string>& patterns, std::string_view text) {
    return patterns.empty() || (!text.empty() && MatchesAny(patterns, text));
  };
  const auto is_listed = [&](Json group) { return MatchesAny(exemption.groups, group.Text()); };
  const auto is_named = [&](std::string_view id) {
    return id == rule.id || id == rule.exempt_with;
  };
  return std::ranges::any_of(exemption.rules, is_named) && allows(exemption.names, identity.name) &&
         allows(exemption.namespaces, identity.name_space) &&
         allows(exemption.users, identity.user) &&
         (exemption.groups.empty() || std::ranges::any_of(identity.groups.Items(), is_listed));
}

// The position of the first that is in force.
std::optional<std::size_t> FindExemption(const Rule& rule, const Identity& identity,
                                         const Policy& policy) {
  for (const auto& [index, exemption] : std::views::enumerate(policy.config.exemptions)) {
    const auto left = exemption.DaysLeft(policy.now);
    if ((!left || left->count() >= 0) && Covers(exemption, rule, identity)) return index;
  }
  return std::nullopt;
}

Identity IdentityOf(const Request& request, const Policy& policy) {
  return {request.object.Name(), request.object.name_space(), request.user, request.groups,
          policy.config.enforce && !IsControlPlaneOperator(request)};
}

const Rule& StaleId() { return *std::ranges::find(Rules(), "stale-id", &Rule::id); }

// Turns one rule's findings about one object into a verdict's: it applies the config, and bounds
// how many are kept. Each severity has a bound of its own, so warnings never crowd out a denial.
class Collector {
 public:
  Collector(const Rule& rule, const Identity& identity, const Policy& policy, Verdict& verdict)
      : rule_(rule), identity_(identity), policy_(policy), verdict_(verdict) {}

  Finding* operator()(Severity severity, const FieldPath& field, std::string_view value,
                      bool is_old = false) {
    if (!std::exchange(has_read_config_, true)) ReadConfig();
    if (level_ == Level::kOff) return nullptr;
    if (exemption_) {
      ++verdict_.exempted[*exemption_];
      return nullptr;
    }
    if (level_) severity = level_ == Level::kDeny ? Severity::kDeny : Severity::kWarn;
    if (is_old || !identity_.may_be_denied) severity = Severity::kWarn;

    auto& [count, last] = kept_.at(std::to_underlying(severity));
    if (count == policy_.findings_kept) {
      ++verdict_.findings[last].omitted;
      return nullptr;
    }
    ++count;
    last = verdict_.findings.size();
    return &verdict_.findings.emplace_back(rule_.id, severity, field, std::string(value));
  }

 private:
  // Most objects have no finding, and never get this far.
  void ReadConfig() {
    const Config& config = policy_.config;
    if (const auto set = config.rules.find(rule_.id); set != config.rules.end())
      level_ = set->second;
    exemption_ = FindExemption(rule_, identity_, policy_);
  }

  const Rule& rule_;
  const Identity& identity_;
  const Policy& policy_;
  Verdict& verdict_;
  bool has_read_config_ = false;
  std::optional<Level> level_;
  std::optional<std::size_t> exemption_;
  // For each severity: how many are kept, and the position of the last.
  std::array<std::pair<std::size_t, std::size_t>, 2> kept_{};
};

Subject SubjectOf(const Object& object, const Request& request, const Cluster& cluster) {
  return {.object = object,
          .cluster = cluster,
          .platform = PlatformOf(object, cluster),
          .live = request.old_object || object.IsStored()};
}

// What a rule finds in an update's old object. It counts, so that a second disk with the same fault
// is new.
class OldViolations {
 public:
  OldViolations(const Rule& rule, const Subject& old) {
    rule.check(old, [&](Severity severity, const FieldPath& field, std::string_view value) {
      ++counts_[Key(severity, field, value)];
      return nullptr;
    });
  }

  bool Take(Severity severity, const FieldPath& field, std::string_view value) {
    if (counts_.empty()) return false;
    const auto found = counts_.find(Key(severity, field, value));
    return found != counts_.end() && found->second-- > 0;
  }

 private:
  // The default severity is a part, so that changing the providerSpec's kind cannot carry a
  // tolerated value to where it counts.
  static std::string Key(Severity severity, const FieldPath& field, std::string_view value) {
    return fmt::format("{} {} {}{}", ToString(severity), value.size(), value,
                       field.WithoutIndices());
  }

  std::map<std::string, int> counts_;
};

Verdict Judge(const Request& request, const Policy& policy, Scope scope, bool after_edits) {
  Verdict verdict;
  if (policy.cluster.id.empty() || request.object.kind() == Kind::kOther) return verdict;
  // Edits only add correct values where there were none, so they can do nothing to a verdict but
  // settle a finding about that very field.
  std::optional<std::vector<FieldPath>> edited;
  const auto is_settled = [&](const FieldPath& field) {
    if (!edited) {
      edited.emplace(std::from_range, Mutate(request, policy.cluster, policy.config) |
                                          std::views::transform(&Edit::Target));
    }
    return std::ranges::contains(*edited, field);
  };
  const Subject subject = SubjectOf(request.object, request, policy.cluster);
  const Identity identity = IdentityOf(request, policy);
  for (const Rule& rule : Rules()) {
    if (!rule.AppliesTo(scope)) continue;
    Collector collector(rule, identity, policy, verdict);
    std::optional<OldViolations> old;
    const auto add = [&](Severity severity, const FieldPath& field,
                         std::string_view value) -> Finding* {
      if (after_edits && is_settled(field)) return nullptr;
      if (request.old_object && !old) {
        old.emplace(rule, SubjectOf(*request.old_object, request, policy.cluster));
      }
      return collector(severity, field, value, old && old->Take(severity, field, value));
    };
    rule.check(subject, std::cref(add));
  }
  return verdict;
}

}  // namespace

bool Verdict::Denied() const {
  return std::ranges::contains(findings, Severity::kDeny, &Finding::severity);
}

Verdict Validate(const Request& request, const Policy& policy) {
  return Judge(request, policy, kAdmission, false);
}

Verdict Admit(const Request& request, const Policy& policy, Scope scope) {
  return Judge(request, policy, scope, true);
}

Verdict JudgeTraces(const Request& request, std::span<const Trace> traces, const Policy& policy) {
  Verdict verdict;
  const Identity identity = IdentityOf(request, policy);
  Collector collector(StaleId(), identity, policy, verdict);
  StaleId().check({request.object,
                   policy.cluster,
                   PlatformOf(request.object, policy.cluster),
                   false,
                   {.traces = traces}},
                  std::ref(collector));
  return verdict;
}

bool MayKeepOldId(const Request& request, const Policy& policy) {
  return !policy.config.exemptions.empty() &&
         FindExemption(StaleId(), IdentityOf(request, policy), policy).has_value();
}

void JudgeExisting(const Rule& rule, const Object& object, const ExistingFacts& facts,
                   const Policy& policy, Verdict& verdict) {
  const Identity identity{object.Name(), object.name_space()};
  Collector collector(rule, identity, policy, verdict);
  rule.check({object, policy.cluster, PlatformOf(object, policy.cluster), true, facts},
             std::ref(collector));
}

Verdict JudgeResource(const CloudFacts& facts, const Policy& policy) {
  Verdict verdict;
  const Identity identity{facts.name};
  for (const Rule& rule : Rules()) {
    Collector collector(rule, identity, policy, verdict);
    if (rule.AppliesTo(kCloud)) rule.check_cloud(facts, std::ref(collector));
  }
  return verdict;
}

std::vector<Edit> MissingEdits(const Object& object, const Policy& policy) {
  std::vector<Edit> edits = Mutate({.object = object}, policy.cluster, policy.config);
  // A Machine without its label is cluster-id's to report.
  if (edits.empty() || std::ranges::contains(edits, EditKind::kFillLabel, &Edit::kind)) return {};
  const auto withhold_mark = [&](Severity, const FieldPath&, std::string_view) {
    std::erase_if(edits, [](const Edit& edit) { return edit.kind == EditKind::kMetadataMark; });
    return nullptr;
  };
  for (const Rule& rule : Rules()) {
    if (rule.implies_foreign)
      rule.check(SubjectOf(object, {.object = object}, policy.cluster), withhold_mark);
  }
  return edits;
}

}  // namespace clustermark
