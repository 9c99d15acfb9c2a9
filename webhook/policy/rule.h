// A rule is an id, where it applies, and a plain function. It knows nothing of modes, exemptions or
// updates.
#pragma once

#include "model/cloud_facts.h"
#include "model/cluster.h"
#include "model/edit.h"
#include "model/finding.h"
#include "platform/platform.h"
#include "policy/teardown_config.h"
#include "policy/traces.h"

namespace clustermark {

// What is known of an object from the others around it.
struct ExistingFacts {
  // What admission would have added to it.
  std::span<const Edit> missing;
  // A deletion that began before this is overdue.
  Time stuck_before;
  // Set while the audit asks what would follow if the parent that this label names were absent.
  const Collection* absent_parent = nullptr;
  std::string_view owner_label;
  // Where it holds an old id.
  std::span<const Trace> traces;
};

struct Subject {
  const Object& object;
  const Cluster& cluster;
  const Platform& platform;
  // The object exists already, which changes the remedy and nothing else.
  bool live = false;
  ExistingFacts existing;
};

// Takes a rule's findings one at a time. It gives the finding for the rule to put into words, or
// null if that one is only counted: an object can have a million faults.
using AddFinding =
    std::function<Finding*(Severity severity, const FieldPath& field, std::string_view value)>;

// Adds a finding whose text is already built.
inline void Emit(const AddFinding& add, Finding finding) {
  Finding* const kept = add(finding.severity, finding.field, finding.value);
  if (!kept) return;
  finding.rule = kept->rule;
  finding.severity = kept->severity;
  *kept = std::move(finding);
}

enum Scope : unsigned {
  kAdmission = 1,
  kFiles = 2,
  kExisting = 4,
  kCloud = 8,
  kAnyObject = kAdmission | kFiles | kExisting,
};

struct Rule {
  std::string_view id;
  std::string_view summary;
  unsigned scopes = 0;
  // The fields that can change what it finds in a stored object. For a rule of admission, the
  // chart's registrations must send every update of these.
  std::vector<std::string_view> reads;
  void (*check)(const Subject&, const AddFinding&) = nullptr;
  void (*check_cloud)(const CloudFacts&, const AddFinding&) = nullptr;
  // A finding of this rule means that the object is not this cluster's.
  bool implies_foreign = false;
  // An exemption from that rule covers this one too.
  std::string_view exempt_with;

  bool AppliesTo(Scope scope) const { return (scopes & scope) != 0; }
};

}  // namespace clustermark
