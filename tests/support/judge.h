// Runs the engine on test objects, through the same decoder as the webhook.
#pragma once

#include <string>
#include <vector>

#include "admission/response.h"
#include "tests/support/objects.h"

namespace clustermark::test {

using Strings = std::vector<std::string>;

// Keeps the document that a Json borrows from.
class Parsed {
 public:
  explicit Parsed(const json& value);
  Json root() const { return document_.root(); }

 private:
  JsonDocument document_;
};

// The cluster kId, with the config as YAML.
Policy PolicyWith(const std::string& config = "", const std::string& platform = "");

Response Answer(Phase phase, const json& review, const Policy& policy = PolicyWith());

// `severity rule field` for each finding of validation.
Strings Findings(const json& review, const Policy& policy = PolicyWith());
Strings FindingsOnCreate(const json& object, const Policy& policy = PolicyWith());

// The review's object after the patch, applied by another library than the one that decoded it.
json Mutated(const json& review, const Policy& policy = PolicyWith());

}  // namespace clustermark::test
