// The one engine behind the webhook and every command. It is pure, and owns severities, exemptions
// and the rule that an update is denied only for what it newly breaks.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "model/cluster.h"
#include "model/edit.h"
#include "model/finding.h"
#include "policy/config.h"
#include "policy/edits.h"
#include "policy/request.h"

namespace clustermark {

// Everything that a verdict depends on besides the request.
struct Policy {
  Cluster cluster;
  Config config;
};

struct Verdict {
  std::vector<Finding> findings;
  // Those of the config's exemptions that dropped a finding, by position.
  std::vector<std::size_t> exemptions_used;

  bool Denied() const;
};

// Judges the object as it stands.
Verdict Validate(const Request& request, const Policy& policy);

// Judges the object as it would stand after Mutate's edits.
Verdict Admit(const Request& request, const Policy& policy);

// Applies the config to one rule's findings, and adds those that remain to the verdict.
void Weigh(std::string_view rule, std::vector<Finding> findings, const Request& request,
           const Config& config, Verdict& verdict);

}  // namespace clustermark
