// The running webhook: its listeners, the files and the cluster that it follows, and its drain.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "http/url.h"
#include "kube/client.h"
#include "model/cluster.h"
#include "model/time.h"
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
  Duration shutdown_delay{};
  // Zero for no audits.
  Duration audit_interval{};

  Cluster cluster;
  // Set when the id came from the cluster, which is then followed.
  std::shared_ptr<KubeClient> client;
  // For teardown, when the id came from elsewhere.
  KubeFlags kube;
};

// Serves until SIGTERM or SIGINT, then drains. Call it before starting any thread.
Result<> Serve(const ServerOptions& options, const Log& log);

}  // namespace clustermark
