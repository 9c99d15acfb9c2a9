// Calls the Kubernetes API, from any number of threads. It renews credentials and honours
// throttling.
#pragma once

#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>
#include "json/json.h"
#include "kube/api.h"
#include "kube/credentials.h"
#include "kube/kubeconfig.h"

namespace clustermark {

class KubeClient final : public KubeApi {
 public:
  // Checks the kubeconfig, but calls nothing yet.
  static Result<std::shared_ptr<KubeClient>> Connect(const KubeFlags& flags);
  explicit KubeClient(const KubeAccess& access);

  // Empty if the context names none.
  const std::string& default_namespace() const { return access_.name_space; }
  std::string server() const { return access_.endpoint.url.address.ToString(); }

  ApiResult<JsonDocument> Send(HttpCall call, const std::stop_token& stop = {}) override;

 private:
  struct Pooled {
    std::unique_ptr<HttpClient> http;
    std::string certificate;
  };

  ApiResult<HttpAnswer> Attempt(HttpCall call, const std::stop_token& stop);

  const KubeAccess access_;
  Credentials credentials_;
  std::mutex mutex_;
  std::vector<Pooled> idle_;
};

}  // namespace clustermark
