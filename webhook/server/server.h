// The running webhook: its listeners, the files and the cluster that it follows, and its drain.
#pragma once

#include <csignal>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.h"
#include "http/url.h"
#include "kube/client.h"
#include "model/cluster.h"
#include "system/log.h"

namespace clustermark {

struct ServerOptions {
  std::string_view version;
  Address listen;
  std::optional<Address> probe_listen;
  std::string certificate_file;
  std::string key_file;
  std::string client_ca_file;
  bool require_tls13 = false;
  std::string config_file;
  std::string record_folder;
  Log::Format log_format = Log::Format::kJson;
  Log::Level log_level = Log::Level::kInfo;
  Duration shutdown_delay{};
  // Zero for no audits.
  Duration audit_interval{};

  Cluster cluster;
  // Null when neither the id nor audits need the cluster.
  std::shared_ptr<KubeClient> client;
  bool follows_cluster = false;
  // For teardown, which a reloaded config can bring.
  KubeFlags kube;
};

// Serves until SIGTERM or SIGINT, then drains. Call it before starting any thread.
Result<> Serve(const ServerOptions& options);

}  // namespace clustermark
