// The token or client certificate to use now: from a file that rotates, or from an exec plugin.
#pragma once

#include <mutex>
#include <string>

#include "kube/kubeconfig.h"

namespace clustermark {

struct Credential {
  std::string token;
  KeyPair identity;
  Time stale_at;
};

class Credentials {
 public:
  explicit Credentials(KubeAccess access) : access_(std::move(access)) {}

  Result<Credential> Current();
  // After a 401. False when asking again cannot give another.
  bool Expire();

 private:
  Result<Credential> Fetch() const;

  const KubeAccess access_;
  std::mutex mutex_;
  Credential current_;
};

}  // namespace clustermark
