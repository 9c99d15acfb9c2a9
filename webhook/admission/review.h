// Decodes an AdmissionReview.
#pragma once

#include <optional>
#include <string_view>

#include "base/result.h"
#include "json/json.h"
#include "policy/request.h"

namespace clustermark {

// Borrows from the JsonDocument that holds the review.
struct Review {
  std::string_view api_version;
  std::string_view uid;
  std::string_view operation;
  // Absent for anything but a create or update of a whole object.
  std::optional<Request> request;
};

// The error names what is malformed.
Result<Review> DecodeReview(Json document);

}  // namespace clustermark
