// The checks that doctor runs, and the outcome of one.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>
#include "json/json.h"
#include "json/tree.h"
#include "kube/api.h"
#include "policy/engine.h"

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

// Each difference that changes which writes are judged, or what happens to them in an outage.
std::vector<std::string> RegistrationFaults(std::string_view kind, Json stored, bool enforce);

Diagnosis CheckEndpoints(KubeApi& client, Json client_config);

// Against the Secret that the Deployment mounts. Without a Deployment, it is skipped.
Diagnosis CheckCertificate(KubeApi& client, std::span<const Json> webhooks, Json deployment,
                           Time now);

// A good Machine, a bad one and the control-plane operator's probe. With no providerSpec from one
// of the cluster's own sets, they get a bare one, which OpenShift's own webhook may refuse.
std::vector<Diagnosis> TryMachines(KubeApi& client, const Policy& policy, JsonTree provider_spec);

}  // namespace clustermark
