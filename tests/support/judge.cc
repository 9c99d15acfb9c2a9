#include "tests/support/judge.h"

#include "settings/settings_files.h"
#include "tests/support/process.h"

namespace clustermark::test {

Parsed::Parsed(const json& value) { Must(document_.Parse(value.dump())); }

Policy PolicyWith(const std::string& config, const std::string& platform) {
  return {{.id = kId, .platform = platform}, Must(ParseConfigText(config, "config.yaml"))};
}

Response Answer(Phase phase, const json& review, const Policy& policy) {
  const Parsed parsed(review);
  return Respond(phase, Must(DecodeReview(parsed.root())), policy);
}

Strings Findings(const json& review, const Policy& policy) {
  Strings lines;
  for (const Finding& finding : Answer(Phase::kValidate, review, policy).findings) {
    lines.push_back(fmt::format("{} {} {}", ToString(finding.severity), finding.rule,
                                finding.field.ToString()));
  }
  return lines;
}

Strings FindingsOnCreate(const json& object, const Policy& policy) {
  return Findings(ReviewOf(object), policy);
}

json Mutated(const json& review, const Policy& policy) {
  return review["request"]["object"].patch(
      Answer(Phase::kMutate, review, policy).patch.operations());
}

}  // namespace clustermark::test
