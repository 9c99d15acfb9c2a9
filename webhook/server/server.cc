#include "server/server.h"
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>
#include <atomic>
#include <thread>
#include "server/cluster_jobs.h"
#include "server/reloader.h"
#include "server/reviewer.h"
#include "settings/settings_files.h"
#include "system/threads.h"
#include "teardown/controller.h"

namespace clustermark {
namespace {

using namespace std::chrono_literals;

// Each of three API servers keeps 25 idle connections, and opens hundreds in a burst. A connection
// costs 85 KB, so a full port and the largest reviews fit in 256 MiB together.
constexpr std::size_t kMostConnections = 1024;
// For the kubelet and Prometheus.
constexpr std::size_t kMostProbeConnections = 128;

sigset_t BlockStopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

// The usual soft limit of 1,024 is below the caps on connections.
void RaiseFileLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

// Left alone, glibc keeps freed buffers of up to 32 MiB in each of eight arenas for every core.
void ReturnFreedMemory() {
  mallopt(M_MMAP_THRESHOLD, 128 << 10);  // NOLINT(concurrency-mt-unsafe): no other thread yet.
  mallopt(M_ARENA_MAX, 2);               // NOLINT(concurrency-mt-unsafe)
}

class Server {
 public:
  Server(const ServerOptions& options, const Log& log) : options_(options), log_(log) {
    policy_.Set(std::make_shared<Policy>(options.cluster));
    metrics_.SetCluster(options.cluster);
  }

  Result<> Start() {
    if (auto loaded = certificate_files_.Load().and_then([&] { return config_file_.Load(); });
        !loaded) {
      return loaded;
    }
    if (!options_.record_folder.empty()) {
      auto opened = Recorder::Open(options_.record_folder, log_);
      if (!opened) return Propagate(opened);
      recorder_ = std::move(*opened);
    }
    if (auto listening = Listen(); !listening) return listening;
    jobs_.push_back(StartJob("reload", log_, std::bind_front(&Server::FollowFiles, this)));
    if (!options_.client) return {};
    const ClusterJobs cluster{*options_.client, policy_, metrics_, log_};
    if (options_.follows_cluster) {
      jobs_.push_back(
          StartJob("identity", log_, std::bind_front(&ClusterJobs::FollowIdentity, cluster)));
    }
    if (options_.audit_interval > 0s) {
      jobs_.push_back(
          StartJob("audit", log_,
                   std::bind_front(&ClusterJobs::AuditEvery, cluster, options_.audit_interval)));
    }
    return {};
  }

  // Pooled connections keep bringing reviews after the pod has left its Service, and the API server
  // does not retry one that meets a closed connection.
  void Drain() {
    ready_ = false;
    webhook_->Drain();
    log_.Info("draining");
  }

  // Finishes the requests in flight and saves their recordings. Jobs lose nothing by being cut
  // short, so one that hangs, on a frozen API server or a blocked log, gets only a second more.
  void Stop() {
    probes_.reset();
    webhook_.reset();
    recorder_.reset();
    ExitOnSignal(SIGALRM);
    alarm(1);
  }

 private:
  Result<> Listen() {
    Reviewer& reviewer = reviewer_.emplace(policy_, metrics_, log_, recorder_.get());
    auto webhook =
        Listener::Start({.address = options_.listen,
                         .max_connections = kMostConnections,
                         .max_body_size = kMaxReviewSize,
                         .tls = [this] { return tls_.Get(); },
                         .handle = std::bind_front(&Reviewer::Handle, &reviewer),
                         .on_refusal = std::bind_front(&Reviewer::NoteRefusal, &reviewer),
                         .on_eviction = [this] { metrics_.CountEviction(); }});
    if (!webhook) return Propagate(webhook);
    webhook_ = std::move(*webhook);
    if (options_.probe_listen) {
      // A listener of their own, so that a flood on the webhook's port cannot fail a probe.
      auto probes = Listener::Start({.address = *options_.probe_listen,
                                     .max_connections = kMostProbeConnections,
                                     .handle = std::bind_front(&Server::AnswerProbe, this)});
      if (!probes) return Propagate(probes);
      probes_ = std::move(*probes);
    }
    log_.Info("serving", {{"listen", webhook_->address().ToString()},
                          {"probes", probes_ ? probes_->address().ToString() : ""},
                          {"id", options_.cluster.id},
                          {"platform", options_.cluster.platform},
                          {"version", options_.version}});
    return {};
  }

  HttpReply AnswerProbe(const HttpRequest& request) {
    if (request.path == "/healthz") return {200, "ok\n"};
    if (request.path == "/readyz")
      return ready_ ? HttpReply{200, "ok\n"} : HttpReply{503, "draining\n"};
    if (request.path != "/metrics") return {404, "the paths are /healthz, /readyz and /metrics\n"};
    return {200, metrics_.Render(webhook_->connections(), log_.dropped()),
            "text/plain; version=0.0.4"};
  }

  Result<> UseCertificate(const std::vector<std::string>& files) {
    if (!options_.client_ca_file.empty() && files[2].empty()) {
      return Fail("--client-ca-file {} is empty", options_.client_ca_file);
    }
    const auto tls = MakeServerTls({{files[0], files[1]}, files[2], options_.require_tls13});
    if (!tls) return Fail("{}: {}", options_.certificate_file, tls.error());
    tls_.Set(*tls);
    metrics_.SetCertificateExpiry((*tls)->expiry);
    return {};
  }

  Result<> UseConfig(const std::vector<std::string>& files) {
    // Left so by a writer that failed, it would silently drop every exemption and `mode: warn`.
    if (std::exchange(has_config_, true) && IsBlankConfig(files[0]))
      return Fail("the file is empty; for the defaults, write {{}}");
    auto config = ParseConfigText(files[0], options_.config_file);
    if (!config) return Propagate(config);
    // The webhook must never add a finalizer that this server cannot clear.
    if (!config->teardown.empty() && !teardown_) {
      const auto client = options_.client ? options_.client : KubeClient::Connect(options_.kube);
      if (!client) return Fail("teardown needs the cluster: {}", client.error());
      teardown_.emplace(
          TeardownContext{*client, log_, std::bind_front(&Metrics::CountTeardown, &metrics_)});
    }
    policy_.Replace(&Policy::config, std::move(*config));
    return {};
  }

  void FollowFiles(const std::stop_token& stop) {
    const auto poll = [&](Reloader& files, std::string_view what) {
      const auto outcome = files.Poll();
      if (!outcome) return;
      if (*outcome) {
        log_.Info("reloaded", {{"file", what}});
        return;
      }
      metrics_.CountReloadFailure(what);
      log_.Write(Log::Level::kError, "cannot reload, so the last good one stays",
                 {{"file", what}, {"error", outcome->error()}});
    };
    do {
      poll(certificate_files_, "certificate");
      poll(config_file_, "config");
      if (teardown_) teardown_->Apply(policy_.Get()->config.teardown);
    } while (Sleep(stop, 500ms));
  }

  // Members die in reverse: jobs stop, then listeners, then what they use.
  const ServerOptions& options_;
  const Log& log_;
  Metrics metrics_{options_.version};
  Live<Policy> policy_;
  Live<ServerTls> tls_;
  Reloader certificate_files_{
      {options_.certificate_file, options_.key_file, options_.client_ca_file},
      std::bind_front(&Server::UseCertificate, this)};
  Reloader config_file_{{options_.config_file}, std::bind_front(&Server::UseConfig, this)};
  std::unique_ptr<Recorder> recorder_;
  std::optional<Reviewer> reviewer_;
  bool has_config_ = false;
  std::atomic<bool> ready_ = true;
  std::unique_ptr<Listener> webhook_;
  std::unique_ptr<Listener> probes_;
  std::optional<TeardownController> teardown_;
  std::vector<std::jthread> jobs_;
};

}  // namespace

Result<> Serve(const ServerOptions& options) {
  const sigset_t stop_signals = BlockStopSignals();
  RaiseFileLimit();
  ReturnFreedMemory();
  const Log log(options.log_format, options.log_level);
  if (options.cluster.id.empty()) log.Warn("there is no id, so nothing is checked or marked");
  Server server(options, log);
  if (auto started = server.Start(); !started) return started;
  int signal = 0;
  sigwait(&stop_signals, &signal);
  server.Drain();
  // Ctrl-C, or a second signal, ends the delay.
  const timespec delay{.tv_sec = options.shutdown_delay / 1s,
                       .tv_nsec = options.shutdown_delay % 1s / 1ns};
  if (signal == SIGTERM) sigtimedwait(&stop_signals, nullptr, &delay);
  server.Stop();
  return {};
}

}  // namespace clustermark
