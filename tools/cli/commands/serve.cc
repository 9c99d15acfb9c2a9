#include <csignal>

#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/identity_flags.h"
#include "cli/version.h"
#include "server/server.h"

namespace clustermark {
namespace {

using namespace std::chrono_literals;

class ServeCommand final : public Command {
 public:
  Help Define(Flags& flags) override {
    flags.Add({"--listen", "HOST:PORT", "Serves POST /mutate and /validate over TLS"}, listen_);
    flags.Add(
        {"--probe-listen", "HOST:PORT", "Serves /healthz, /readyz and /metrics in plain HTTP"},
        probe_listen_);
    flags.Add({"--tls-cert-file", "FILE", "The certificate and its intermediates", true},
              options_.certificate_file);
    flags.Add({"--tls-private-key-file", "FILE", "Its key", true}, options_.key_file);
    flags.Add({.names = "--tls-min-version",
               .placeholder = "VERSION",
               .help = "The oldest TLS to accept",
               .choices = {"1.2", "1.3", "VersionTLS12", "VersionTLS13"}},
              tls_version_);
    flags.Add({"--client-ca-file", "FILE", "Require a client certificate from these CAs"},
              options_.client_ca_file);
    identity_.Define(flags);
    flags.AddSwitch("--allow-untagged-cloud", "Without an id, run anyway and admit with a warning",
                    allow_untagged_);
    flags.Add({"--record", "DIR", "Save each review there, for replay"}, options_.record_folder);
    flags.Add({"--audit-interval", "DURATION",
               "How often to audit the cluster; 0 for never. By default 1h, or 0 with a given id"},
              audit_interval_);
    flags.Add({"--shutdown-delay", "DURATION", "How long to keep answering after SIGTERM"},
              options_.shutdown_delay);
    flags.Add({"--log-format", "FORMAT", "The log's format", false, {"json", "text"}}, log_format_);
    flags.Add({"--log-level", "LEVEL", "debug adds admitted requests", false, {"info", "debug"}},
              log_level_);
    return {"serve", "Run the admission webhook",
            "clustermark serve --tls-cert-file tls/tls.crt --tls-private-key-file tls/tls.key \\\n"
            "  --listen :8443 --probe-listen :8080"};
  }

  Result<Exit> Run() override {
    // A container's first process ignores SIGTERM by default, and asking for the id can hang.
    ExitOnSignal(SIGTERM);
    const auto listen = ParseAddress(listen_);
    if (!listen) return Fail("--listen: {}", listen.error());
    options_.listen = *listen;
    if (!probe_listen_.empty()) {
      const auto probes = ParseAddress(probe_listen_);
      if (!probes) return Fail("--probe-listen: {}", probes.error());
      options_.probe_listen = *probes;
    }
    const auto cluster = identity_.FindCluster(allow_untagged_);
    if (!cluster) return Propagate(cluster);
    options_.cluster = *cluster;
    if (const auto connected = Connect(); !connected) return Propagate(connected);
    options_.kube = identity_.kube;
    options_.config_file = identity_.config_file;
    options_.require_tls13 = tls_version_.ends_with('3');

    options_.log_format = log_format_ == "json" ? Log::Format::kJson : Log::Format::kText;
    options_.log_level = log_level_ == "debug" ? Log::Level::kDebug : Log::Level::kInfo;
    return Serve(options_).transform([] { return Exit::kClean; });
  }

 private:
  Result<> Connect() {
    options_.follows_cluster = !identity_.IsGiven();
    const std::string_view usual = options_.follows_cluster ? "1h" : "0";
    const auto interval = ParseDuration(audit_interval_.empty() ? usual : audit_interval_);
    if (!interval)
      return Fail("--audit-interval is {}, not a duration such as 1h", Quote(audit_interval_));
    options_.audit_interval = *interval;
    if (!options_.follows_cluster && *interval == 0s) return {};
    const auto client = identity_.Client();
    // Without an id, --allow-untagged-cloud runs with no cluster too.
    if (!client && identity_.IsGiven()) return Fail("--audit-interval: {}", client.error());
    options_.client = client.value_or(nullptr);
    return {};
  }

  ServerOptions options_{.version = kVersion, .shutdown_delay = 5s};
  IdentityFlags identity_;
  std::string listen_ = ":8443";
  std::string probe_listen_;
  std::string audit_interval_;
  std::string tls_version_ = "1.2";
  std::string log_format_ = "json";
  std::string log_level_ = "info";
  bool allow_untagged_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeServe() { return std::make_unique<ServeCommand>(); }

}  // namespace clustermark
