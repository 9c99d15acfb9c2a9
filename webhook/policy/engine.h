// The one engine behind the webhook and every command. It is pure, and owns severities, exemptions
// and the rule that an update is denied only for what it newly breaks.
#pragma once

#include <map>
#include <string>
#include <vector>
#include "model/cloud_facts.h"
#include "model/cluster.h"
#include "model/edit.h"
#include "model/finding.h"
#include "policy/config.h"
#include "policy/request.h"
#include "policy/rule.h"

namespace clustermark {

// Everything that a verdict depends on besides the request.
struct Policy {
  Cluster cluster;
  Config config;
  // Decides which exemptions have expired.
  Time now;
  // For people: the flag, file or API server that gave the id.
  std::string id_source;
  // How many findings of one rule and severity an object keeps. The rest are counted. A real object
  // has fewer than ten.
  std::size_t findings_kept = 100;
};

struct Verdict {
  std::vector<Finding> findings;
  // How many findings each of the config's exemptions covered, by its position.
  std::map<std::size_t, std::size_t> exempted;

  bool Denied() const;
};

// Judges the object as it stands.
Verdict Validate(const Request& request, const Policy& policy);

// Judges the object as it would stand after Mutate's edits.
Verdict Admit(const Request& request, const Policy& policy, Scope scope = kAdmission);

// Judges the old ids in a file's object, of any kind. The findings are in the traces' order.
Verdict JudgeTraces(const Request& request, std::span<const Trace> traces, const Policy& policy);
// An exemption covers its old ids, so its labels are no sign that other objects' are stale.
bool MayKeepOldId(const Request& request, const Policy& policy);

// These two judge no write, so `mode: warn` does not apply. The first adds to the
// verdict what one rule finds in an object that exists.
void JudgeExisting(const Rule& rule, const Object& object, const ExistingFacts& facts,
                   const Policy& policy, Verdict& verdict);
Verdict JudgeResource(const CloudFacts& facts, const Policy& policy);

// What admission would have added, had it been there. An object that is not this cluster's gets no
// metadata mark, whatever the config tolerates: that would vouch for it.
std::vector<Edit> MissingEdits(const Object& object, const Policy& policy);

}  // namespace clustermark
