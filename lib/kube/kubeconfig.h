// Finds the API server and the credentials for it, by kubectl's rules.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include "http/client.h"
#include "json/tree.h"
#include "system/process.h"

namespace clustermark {

struct KubeFlags {
  std::string kubeconfig;
  std::string context;
};

struct ExecPlugin {
  Program program;
  std::string api_version;
  std::string install_hint;
  // Never, IfAvailable or Always.
  std::string interactive_mode;
  // Null unless the plugin asks to be told of the cluster.
  JsonTree cluster_info;
};

struct KubeAccess {
  Endpoint endpoint;
  std::string token;
  // Read again as it rotates. It wins over the token while it can be read.
  std::string token_file;
  std::optional<ExecPlugin> exec;
  // For impersonation and basic authentication.
  std::multimap<std::string, std::string> headers;
  // The context's. Empty if it names none.
  std::string name_space;
};

inline constexpr std::string_view kNoKubeconfig =
    "no kubeconfig was found; log in, set KUBECONFIG or give --kubeconfig";

// From --kubeconfig, KUBECONFIG, the default file or the pod's service account, in that order.
Result<KubeAccess> FindKubeAccess(const KubeFlags& flags);

}  // namespace clustermark
