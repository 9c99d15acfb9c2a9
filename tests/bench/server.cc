// clustermark, OPA and the constant-reply floor under the same load. Each server has the first core
// and the load has the others.
#include <sched.h>

#include <algorithm>
#include <array>
#include <future>
#include <mutex>

#include "base/text.h"
#include "system/threads.h"
#include "tests/bench/bench.h"
#include "tests/support/relay.h"
#include "tests/support/webhook.h"

namespace clustermark::test {
namespace {

using Clock = std::chrono::steady_clock;

struct Sample {
  json review;
  bool allowed = true;
  // How many marks and finalizers it has after the reply's patch.
  std::size_t marks = 0;
};

struct Scenario {
  std::string name;
  std::string phase;
  std::size_t connections = 16;
  std::vector<Sample> samples;
};

struct Figures {
  double cpu_micros = 0;
  double per_second = 0;
  double p99_millis = 0;
};

std::size_t MarksIn(const json& object) {
  const std::string text = object.dump();
  std::size_t count = 0;
  for (const char* mark : {"\"owned\"", "openshiftClusterID", "machine.machine.openshift.io"}) {
    for (auto at = text.find(mark); at != std::string::npos; at = text.find(mark, at + 1)) ++count;
  }
  return count;
}

Scenario Make(Random& random, const std::string& size, const std::string& outcome,
              std::size_t connections = 16, const std::string& only_platform = "") {
  Scenario scenario{
      fmt::format("{}, {}{}{}", size, outcome, only_platform.empty() ? "" : ", ", only_platform),
      outcome == "mutate" ? "mutate" : "validate", connections};
  for (const std::string& platform :
       only_platform.empty() ? PlatformNames() : Arguments(4, only_platform)) {
    const json old = size == "CREATE"
                         ? json()
                         : RunningMachine(random, platform, size == "UPDATE" ? 5300 : 500'000);
    json object =
        old.is_null() ? NewMachine(random, platform) : Labelled(old, "team", RandomWord(random, 8));
    if (outcome == "denied") object = Labelled(object, kLabel, RandomWord(random, 10));
    Sample sample{ReviewOf(object, old), outcome != "denied" || platform == "BareMetal",
                  MarksIn(object)};
    if (outcome == "mutate" && old.is_null()) {
      sample.marks += 1 + (platform == "GCP" ? 1 : 0) + (platform == "OpenStack" ? 2 : 0);
    }
    scenario.samples.push_back(std::move(sample));
  }
  return scenario;
}

class Contender {
 public:
  // Without a path prefix, it is the floor, whose constant reply is not checked.
  Contender(const std::function<Arguments(const std::string& port)>& command,
            std::optional<std::string> prefix, ClientContext context)
      : process_(Program{Arguments{"taskset", "-c", "0"} + command(std::to_string(address_.port))}),
        prefix_(std::move(prefix)),
        context_(std::move(context)) {
    if (!Eventually([&] { return Wire(address_).Secure(context_); }))
      throw std::runtime_error(process_.Errors());
  }

  Figures Run(const Scenario& scenario) {
    std::vector<std::string> requests;
    std::vector<std::string> replies;
    for (const Sample& sample : scenario.samples) {
      requests.push_back(
          PostText(prefix_ ? *prefix_ + scenario.phase : "/constant", sample.review.dump()));
      replies.push_back(Verified(Connect()->Ask(requests.back()), sample));
    }
    std::vector<std::unique_ptr<Wire>> wires(scenario.connections);
    std::ranges::generate(wires, [&] { return Connect(); });
    std::mutex mutex;
    std::vector<double> millis;
    const double cpu_before = process_.CpuSeconds();
    const auto start = Clock::now();
    ParallelFor(wires.size(), wires.size(), [&](std::size_t thread) {
      std::vector<double> own;
      for (std::size_t i = thread; own.empty() || Clock::now() < start + 700ms; ++i) {
        const auto sent = Clock::now();
        const std::size_t which = i % requests.size();
        if (wires[thread]->Ask(requests[which]).body != replies[which])
          throw std::runtime_error("a reply changed");
        own.push_back(std::chrono::duration<double, std::milli>(Clock::now() - sent).count());
      }
      const std::scoped_lock lock(mutex);
      millis.append_range(own);
    });
    const auto count = static_cast<double>(millis.size());
    const Figures totals{(process_.CpuSeconds() - cpu_before) * 1e6 / count,
                         count / std::chrono::duration<double>(Clock::now() - start).count()};
    std::ranges::sort(millis);
    return {totals.cpu_micros, totals.per_second, millis[millis.size() * 99 / 100]};
  }

  double Megabytes(std::string_view field) const { return process_.Megabytes(field); }

 private:
  std::unique_ptr<Wire> Connect() const {
    auto wire = std::make_unique<Wire>(address_);
    wire->Secure(context_);
    return wire;
  }

  std::string Verified(const WireReply& reply, const Sample& sample) const {
    const json response = json::parse(reply.body).at("response");
    const std::string patch = DecodeBase64(response.value("patch", "W10=")).value_or("");
    if (prefix_ &&
        (response.at("allowed") != sample.allowed ||
         MarksIn(sample.review["request"]["object"].patch(json::parse(patch))) != sample.marks)) {
      throw std::runtime_error("a wrong reply: " + reply.body);
    }
    return reply.body;
  }

  // Free a moment ago.
  Address address_ = Relay(nullptr).address();
  Process process_;
  std::optional<std::string> prefix_;
  ClientContext context_;
};

// They take turns, so that a noisy moment on the machine spoils one round and not one server.
std::array<Figures, 3> MedianRounds(const std::array<Contender*, 3>& contenders,
                                    const Scenario& scenario) {
  std::array<std::vector<Figures>, 3> rounds;
  for (std::size_t turn = 0; turn < 9; ++turn) {
    rounds.at(turn % 3).push_back(contenders.at(turn % 3)->Run(scenario));
  }
  for (std::vector<Figures>& own : rounds) std::ranges::sort(own, {}, &Figures::cpu_micros);
  return {rounds[0][1], rounds[1][1], rounds[2][1]};
}

std::vector<Scenario> Scenarios(Random& random, const std::string& size) {
  std::vector<Scenario> scenarios;
  for (const char* outcome : {"mutate", "admitted", "denied"})
    scenarios.push_back(Make(random, size, outcome));
  for (const std::size_t connections : {1, 256})
    scenarios.push_back(Make(random, size, "mutate", connections));
  return scenarios;
}

void LeaveTheFirstCore() {
  cpu_set_t cores;
  sched_getaffinity(0, sizeof(cores), &cores);
  CPU_CLR(0, &cores);
  sched_setaffinity(0, sizeof(cores), &cores);
}

}  // namespace

void BenchServer(Random& random) {
  const Scratch tls;
  IssueInto(tls.Path());
  const std::string certificate = tls.Path("tls.crt");
  const std::string key = tls.Path("tls.key");
  const ClientContext context = MakeClientContext(Slurp(tls.Path("ca.crt")));
  const Arguments pair = {"--tls-cert-file", certificate, "--tls-private-key-file", key};
  Contender ours(
      [&](const std::string& port) {
        return Arguments{kBinary,       "serve",    "--infrastructure-name", kId, "--probe-listen",
                         "127.0.0.1:0", "--listen", "127.0.0.1:" + port} +
               pair;
      },
      "/", context);
  Contender opa(
      [&](const std::string& port) {
        return Arguments{"opa",
                         "run",
                         "--server",
                         "--skip-version-check",
                         "--log-level",
                         "error",
                         "--addr",
                         "127.0.0.1:" + port,
                         InSource("tests/bench/policy.rego")} +
               pair;
      },
      "/v0/data/clustermark/", context);
  Contender floor(
      [&](const std::string& port) {
        return Arguments{std::filesystem::read_symlink("/proc/self/exe").replace_filename("floor"),
                         port, certificate, key};
      },
      std::nullopt, context);

  std::string memory = "\n| Memory, MB | clustermark | OPA | Floor |\n|---|---|---|---|\n";
  const auto note_memory = [&](const std::string& when, const char* field) {
    memory += fmt::format("| {} | {:.0f} | {:.0f} | {:.0f} |\n", when, ours.Megabytes(field),
                          opa.Megabytes(field), floor.Megabytes(field));
  };
  const auto compare = [&](const Scenario& scenario) {
    const auto [our, their, least] = MedianRounds({&ours, &opa, &floor}, scenario);
    fmt::println(
        "| {} | {:.1f} | {} | {:.0f} | {:.0f} | {:.0f} | {:.1f} | {:.2f} | {:.0f} / {:.0f} | "
        "{:.2f} / {:.2f} |",
        scenario.name, static_cast<double>(scenario.samples[0].review.dump().size()) / 1000,
        scenario.connections, our.cpu_micros, their.cpu_micros, least.cpu_micros,
        their.cpu_micros / our.cpu_micros, our.cpu_micros / least.cpu_micros, our.per_second,
        their.per_second, our.p99_millis, their.p99_millis);
  };
  note_memory("Idle", "VmRSS");
  fmt::println(
      "\n| Review | KB | Connections | CPU µs | OPA's | Floor's | OPA ÷ ours | Ours ÷ floor | "
      "Per second, ours / OPA | p99 ms, ours / OPA |\n|---|---|---|---|---|---|---|---|---|---|");
  // On a thread of its own, so that later benchmarks have every core again.
  std::async(std::launch::async, [&] {
    LeaveTheFirstCore();
    for (const std::string& platform : PlatformNames())
      compare(Make(random, "CREATE", "mutate", 16, platform));
    note_memory("Peak at 16 connections", "VmHWM");
    for (const char* size : {"CREATE", "UPDATE", "Large UPDATE"})
      std::ranges::for_each(Scenarios(random, size), compare);
    note_memory("Peak under 256 concurrent 1 MB reviews", "VmHWM");
  }).get();
  fmt::print("{}", memory);
}

}  // namespace clustermark::test
