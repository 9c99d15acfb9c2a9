// Something wrong with an object: where, what, why it matters and what to do.
#pragma once

#include <string>
#include <string_view>

#include "json/field.h"

namespace clustermark {

enum class Severity { kWarn, kDeny };

inline std::string_view ToString(Severity severity) {
  return severity == Severity::kDeny ? "deny" : "warn";
}

// A mark to put on a cloud resource, or with no value to take off.
struct MarkChange {
  std::string key;
  std::string value;
  // Only the admin can say whether it is right.
  bool needs_decision = false;
};

struct Finding {
  // A rule gives its default severity. The engine stamps the rule's id and the final severity.
  std::string_view rule;
  Severity severity = Severity::kWarn;
  FieldPath field;
  // The offending value, which tells an old violation from a new one. Empty when it is absent.
  std::string value;
  // The words after the field's name: `is "a", not "b"`.
  std::string problem;
  // These two are whole sentences.
  std::string consequence;
  std::string remedy;
  // The other cluster id that the field holds, if it is one that is wrong.
  std::string wrong_id;
  // How many later findings of this rule and severity, in the same object, were only counted.
  std::size_t omitted = 0;
  std::optional<MarkChange> mark_change;

  std::size_t Count() const { return 1 + omitted; }

  std::string Headline() const {
    std::string text =
        field.Pointer().empty() ? problem : field.ToString().append(" ").append(problem);
    return omitted == 0 ? text : text + " (and " + std::to_string(omitted) + " more of this rule)";
  }
  std::string Message() const {
    return Headline().append(". ").append(consequence).append(" ").append(remedy);
  }
};

}  // namespace clustermark
