// What the webhook answers, and its form on the wire.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>
#include "admission/review.h"
#include "json/patch.h"
#include "model/finding.h"
#include "policy/engine.h"

namespace clustermark {

// Mutation only patches and validation only judges, so that a denial never depends on the webhook
// that fails open.
enum class Phase { kMutate, kValidate };

inline std::string_view ToString(Phase phase) {
  return phase == Phase::kMutate ? "mutate" : "validate";
}

struct Response {
  // Why the write is denied. Empty when it is allowed.
  std::string denial;
  JsonPatch patch;
  std::vector<std::string> warnings;
  std::map<std::string, std::string> audit_annotations;
  // What led to it, for logs and metrics.
  std::vector<Finding> findings;
  std::size_t exempted = 0;

  bool Allowed() const { return denial.empty(); }
};

Response Respond(Phase phase, const Review& review, const Policy& policy);

// What the two phases come to together: the denial, or else the patch.
Response RespondInFull(const Review& review, const Policy& policy);

// The AdmissionReview to send back.
std::string EncodeResponse(const Review& review, const Response& response);

}  // namespace clustermark
