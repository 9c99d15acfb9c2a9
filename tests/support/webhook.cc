#include "tests/support/webhook.h"

#include <algorithm>
#include <map>

#include <gtest/gtest.h>

#include "base/text.h"

namespace clustermark::test {

void IssueInto(const std::string& folder) {
  MustRun({kBinary, "certs", "--dir", folder, "--host", "127.0.0.1"});
}

Webhook::Webhook(Options options) {
  if (options.tls_folder.empty()) IssueInto(options.tls_folder = scratch_.Path("tls"));
  Arguments arguments = Arguments{kBinary, "serve"} + options.arguments;
  const std::map<std::string, std::string> defaults = {
      {"--listen", "127.0.0.1:0"},
      {"--probe-listen", "127.0.0.1:0"},
      {"--tls-cert-file", options.tls_folder + "/tls.crt"},
      {"--tls-private-key-file", options.tls_folder + "/tls.key"}};
  for (const auto& usual : defaults) {
    const auto gives_it = [&](const std::string& given) { return given.starts_with(usual.first); };
    if (std::ranges::none_of(arguments, gives_it))
      arguments.push_back(fmt::format("{}={}", usual.first, usual.second));
  }
  context_ = MakeClientContext(Slurp(options.tls_folder + "/ca.crt"));
  process_ = std::make_unique<Process>(Program{options.wrapper + arguments});
  Eventually([&] { return Log().contains("version") || process_->HasExited(); });
  const std::string log = Log();
  if (!log.contains("serving")) throw std::runtime_error("the server did not start: " + log);
  const auto address_after = [&](std::string_view key) {
    const std::size_t start = log.find("127.", log.find(key, log.find("serving")));
    return Must(ParseAddress(log.substr(start, log.find('"', start) - start)));
  };
  address_ = address_after("listen");
  probes_ = address_after("probes");
}

Webhook::~Webhook() {
  if (process_->id() == 0) return;
  process_->Signal(SIGINT);
  if (!Eventually([&] { return process_->HasExited(); })) process_->Signal(SIGKILL);
  const Outcome outcome = process_->Wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

void Webhook::Kill() {
  process_->Signal(SIGKILL);
  process_->Wait();
}

std::unique_ptr<Wire> Webhook::Connect() const {
  auto wire = std::make_unique<Wire>(address_);
  wire->Secure(context_);
  return wire;
}

WireReply Webhook::Post(std::string_view path, std::string_view body) const {
  return Connect()->Ask(PostText(path, body));
}

json Webhook::Review(std::string_view path, const json& review) const {
  return json::parse(Post(path, review.dump()).body).at("response");
}

WireReply Webhook::Probe(std::string_view path) const {
  return Wire(probes_).Ask(fmt::format("GET {} HTTP/1.1\r\nHost: probe\r\n\r\n", path));
}

double Webhook::Metric(std::string_view series) const {
  const std::string exposition = Probe("/metrics").body;
  const std::string start = fmt::format("\nclustermark_{} ", series);
  const std::size_t found = exposition.find(start);
  return found == std::string::npos ? 0 : std::stod(exposition.substr(found + start.size()));
}

bool Webhook::Logs(std::string_view text) const {
  return Eventually([&] { return Log().contains(text); });
}

}  // namespace clustermark::test
