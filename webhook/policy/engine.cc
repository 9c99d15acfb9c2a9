#include "policy/engine.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "model/text.h"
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

std::vector<Finding> Check(const Rule& rule, const Object& object, const Request& request,
                           const Cluster& cluster) {
  return rule.check({.object = object,
                     .cluster = cluster,
                     .platform = PlatformOf(object, cluster),
                     .live = request.old_object || request.audited || object.IsStored()});
}

// Counts, so that a second disk with the same fault is new. The default severity is part of the
// identity, so that changing the providerSpec's kind cannot carry a tolerated value to where it
// counts.
class OldViolations {
 public:
  explicit OldViolations(const std::vector<Finding>& findings) {
    for (const Finding& finding : findings) ++counts_[Identity(finding)];
  }

  bool Take(const Finding& finding) {
    const auto found = counts_.find(Identity(finding));
    return found != counts_.end() && found->second-- > 0;
  }

 private:
  using Key = std::tuple<std::string, std::string, Severity>;

  static Key Identity(const Finding& finding) {
    return {finding.field.WithoutIndices(), finding.value, finding.severity};
  }

  std::map<Key, int> counts_;
};

std::vector<bool> WhichAreOld(const Rule& rule, const std::vector<Finding>& findings,
                              const Request& request, const Cluster& cluster) {
  std::vector<bool> old(findings.size(), false);
  if (!request.old_object) return old;
  OldViolations violations(Check(rule, *request.old_object, request, cluster));
  for (std::size_t i = 0; i < findings.size(); ++i) old[i] = violations.Take(findings[i]);
  return old;
}

}  // namespace

bool Verdict::Denied() const {
  return std::ranges::contains(findings, Severity::kDeny, &Finding::severity);
}

void Weigh(std::string_view rule, std::vector<Finding> findings, const Request& request,
           const Config& config, Verdict& verdict) {
  const auto level = config.rules.find(rule);
  const bool is_set = level != config.rules.end();
  if (findings.empty() || (is_set && level->second == Level::kOff)) return;
  for (std::size_t i = 0; i < config.exemptions.size(); ++i) {
    if (!Covers(config.exemptions[i], rule, request)) continue;
    if (!std::ranges::contains(verdict.exemptions_used, i)) verdict.exemptions_used.push_back(i);
    return;
  }
  const bool may_deny = config.enforce && !IsControlPlaneOperator(request);
  for (Finding& finding : findings) {
    finding.rule = rule;
    if (is_set)
      finding.severity = level->second == Level::kDeny ? Severity::kDeny : Severity::kWarn;
    if (!may_deny) finding.severity = Severity::kWarn;
    verdict.findings.push_back(std::move(finding));
  }
}

Verdict Validate(const Request& request, const Policy& policy) {
  Verdict verdict;
  if (policy.cluster.id.empty() || request.object.kind() == Kind::kOther) return verdict;
  for (const Rule& rule : Rules()) {
    if (!rule.check) continue;
    std::vector<Finding> findings = Check(rule, request.object, request, policy.cluster);
    if (findings.empty()) continue;
    const std::vector<bool> old = WhichAreOld(rule, findings, request, policy.cluster);
    const std::size_t first = verdict.findings.size();
    Weigh(rule.id, std::move(findings), request, policy.config, verdict);
    for (std::size_t i = first; i < verdict.findings.size(); ++i) {
      if (old[i - first]) verdict.findings[i].severity = Severity::kWarn;
    }
  }
  return verdict;
}

Verdict Admit(const Request& request, const Policy& policy) {
  Verdict verdict = Validate(request, policy);
  if (verdict.findings.empty()) return verdict;
  // Edits only add correct values where there were none, so they can do nothing to a verdict but
  // settle a finding about that very field.
  for (const Edit& edit : Mutate(request, policy.cluster, policy.config)) {
    std::erase_if(verdict.findings,
                  [target = edit.Target()](const Finding& found) { return found.field == target; });
  }
  return verdict;
}

}  // namespace clustermark
