// The outcome of one of doctor's checks.
#pragma once

#include <string>

namespace clustermark {

struct Diagnosis {
  enum class Status { kOk, kSkipped, kWarning, kFailed, kUnknown };

  std::string check;
  Status status = Status::kOk;
  std::string detail;
  std::string remedy;
};

inline Diagnosis Healthy(std::string check, std::string detail) {
  return {std::move(check), Diagnosis::Status::kOk, std::move(detail)};
}

inline Diagnosis Skipped(std::string check, std::string detail) {
  return {std::move(check), Diagnosis::Status::kSkipped, std::move(detail)};
}

inline Diagnosis Failed(std::string check, std::string detail, std::string remedy) {
  return {std::move(check), Diagnosis::Status::kFailed, std::move(detail), std::move(remedy)};
}

inline Diagnosis Unknown(std::string check, std::string cause) {
  return {std::move(check), Diagnosis::Status::kUnknown, std::move(cause),
          "Run doctor again as a cluster admin, with the API available."};
}

}  // namespace clustermark
