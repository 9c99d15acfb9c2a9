// Chooses the proxy for an API server, by Go's rules for HTTPS_PROXY and NO_PROXY.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "http/url.h"

namespace clustermark {

struct ProxyEnvironment {
  std::string https_proxy;
  std::string http_proxy;
  std::string no_proxy;

  static ProxyEnvironment OfThisProcess();
};

// The kubeconfig's `proxy_url` wins over the environment.
Result<std::optional<Url>> ChooseProxy(const Url& server, std::string_view proxy_url,
                                       const ProxyEnvironment& environment);

}  // namespace clustermark
