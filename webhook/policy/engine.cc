#include "policy/engine.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/text.h"
#include "policy/control_plane.h"
#include "policy/rule.h"

namespace clustermark {
namespace {

bool MatchesAny(const std::vector<std::string>& patterns, std::string_view text) {
  return std::ranges::any_of(patterns,
                             [&](const std::string& glob) { return MatchesGlob(glob, text); });
}

bool Covers(const Exemption& exemption, std::string_view rule, const Request& request) {
  const auto allows = [](const std::vector<std::string>& patterns, std::string_view text) {
    return patterns.empty() || (!text.empty() && MatchesAny(patterns, text));
  };
  const auto is_listed = [&](Json group) { return MatchesAny(exemption.groups, group.Text()); };
  return std::ranges::contains(exemption.rules, rule) &&
         allows(exemption.names, request.object.Name()) &&
         allows(exemption.namespaces, request.object.name_space()) &&
         allows(exemption.users, request.user) &&
         (exemption.groups.empty() || std::ranges::any_of(request.groups.Items(), is_listed));
}

// Turns one rule's findings about one object into a verdict's: it applies the config, and bounds
// how many are kept. Each severity has a bound of its own, so warnings never crowd out a denial.
class Collector {
 public:
  Collector(std::string_view rule, const Request& request, const Policy& policy, Verdict& verdict)
      : rule_(rule), request_(request), policy_(policy), verdict_(verdict) {}

  Finding* Add(Severity severity, const FieldPath& field, std::string_view value, bool is_old) {
    if (!std::exchange(has_read_config_, true)) ReadConfig();
    if (level_ == Level::kOff) return nullptr;
    if (exemption_) {
      ++verdict_.exempted[*exemption_];
      return nullptr;
    }
    if (level_) severity = level_ == Level::kDeny ? Severity::kDeny : Severity::kWarn;
    if (is_old || !may_deny_) severity = Severity::kWarn;

    auto& [count, last] = kept_.at(std::to_underlying(severity));
    if (count == policy_.findings_kept) {
      ++verdict_.findings[last].omitted;
      return nullptr;
    }
    ++count;
    last = verdict_.findings.size();
    return &verdict_.findings.emplace_back(rule_, severity, field, std::string(value));
  }

 private:
  // Most objects have no finding, and never get this far.
  void ReadConfig() {
    const Config& config = policy_.config;
    if (const auto set = config.rules.find(rule_); set != config.rules.end()) level_ = set->second;
    for (std::size_t i = 0; i < config.exemptions.size() && !exemption_; ++i) {
      const auto left = config.exemptions[i].DaysLeft(policy_.now);
      if ((!left || left->count() >= 0) && Covers(config.exemptions[i], rule_, request_))
        exemption_ = i;
    }
    may_deny_ = (config.enforce || request_.audited) && !IsControlPlaneOperator(request_);
  }

  std::string_view rule_;
  const Request& request_;
  const Policy& policy_;
  Verdict& verdict_;
  bool has_read_config_ = false;
  std::optional<Level> level_;
  std::optional<std::size_t> exemption_;
  bool may_deny_ = true;
  // For each severity: how many are kept, and the position of the last.
  std::array<std::pair<std::size_t, std::size_t>, 2> kept_{};
};

Subject SubjectOf(const Object& object, const Request& request, const Cluster& cluster) {
  return {.object = object,
          .cluster = cluster,
          .platform = PlatformOf(object, cluster),
          .live = request.old_object || request.audited || object.IsStored()};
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

Verdict Judge(const Request& request, const Policy& policy, bool after_edits) {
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
  for (const Rule& rule : Rules()) {
    if (!rule.check) continue;
    Collector collector(rule.id, request, policy, verdict);
    std::optional<OldViolations> old;
    const auto add = [&](Severity severity, const FieldPath& field,
                         std::string_view value) -> Finding* {
      if (after_edits && is_settled(field)) return nullptr;
      if (request.old_object && !old) {
        old.emplace(rule, SubjectOf(*request.old_object, request, policy.cluster));
      }
      return collector.Add(severity, field, value, old && old->Take(severity, field, value));
    };
    rule.check(subject, std::cref(add));
  }
  return verdict;
}

}  // namespace

bool Verdict::Denied() const {
  return std::ranges::contains(findings, Severity::kDeny, &Finding::severity);
}

void Weigh(std::string_view rule, const std::function<void(const AddFinding&)>& check,
           const Request& request, const Policy& policy, Verdict& verdict) {
  Collector collector(rule, request, policy, verdict);
  check([&](Severity severity, const FieldPath& field, std::string_view value) {
    return collector.Add(severity, field, value, false);
  });
}

void Weigh(std::string_view rule, std::vector<Finding> findings, const Request& request,
           const Policy& policy, Verdict& verdict) {
  Collector collector(rule, request, policy, verdict);
  for (Finding& finding : findings) {
    Finding* const kept = collector.Add(finding.severity, finding.field, finding.value, false);
    if (!kept) continue;
    finding.rule = rule;
    finding.severity = kept->severity;
    *kept = std::move(finding);
  }
}

Verdict Validate(const Request& request, const Policy& policy) {
  return Judge(request, policy, false);
}

Verdict Admit(const Request& request, const Policy& policy) { return Judge(request, policy, true); }

}  // namespace clustermark
