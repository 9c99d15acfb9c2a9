#include "kube/proxy.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/ranges.h>

#include "base/text.h"
#include "system/process.h"

namespace clustermark {
namespace {

std::string EitherCase(const char* upper) {
  const std::string value = Environment(upper);
  return value.empty() ? Environment(Lowercase(upper).c_str()) : value;
}

// An IP address as a string of ones and zeros. Empty for anything else.
std::string BitsOf(std::string_view text) {
  std::array<unsigned char, 16> bytes{};
  const bool is_v6 = text.contains(':');
  if (inet_pton(is_v6 ? AF_INET6 : AF_INET, std::string(text).c_str(), bytes.data()) != 1)
    return "";
  return fmt::format("{:08b}", fmt::join(std::span(bytes).first(is_v6 ? 16 : 4), ""));
}

// An address, or a range such as 10.0.0.0/8.
bool IsInNetwork(const std::string& host, std::string_view network) {
  const std::string bits = BitsOf(host);
  const std::size_t slash = network.find('/');
  const std::string base = BitsOf(network.substr(0, slash));
  std::size_t length = base.size();
  if (slash != std::string_view::npos) {
    std::from_chars(network.begin() + slash + 1, network.end(), length);
  }
  return !bits.empty() && bits.size() == base.size() && bits.starts_with(base.substr(0, length));
}

bool Bypasses(std::string_view rule, const Address& server) {
  if (rule == "*" || IsInNetwork(server.host, rule)) return true;
  const auto listed = ParseAddress(Lowercase(rule), server.port);
  if (!listed || listed->port != server.port || listed->host.empty()) return false;
  std::string domain = listed->host.substr(listed->host.starts_with("*.") ? 1 : 0);
  const std::string host = Lowercase(server.host);
  return host == domain || host.ends_with(domain.starts_with('.') ? domain : "." + domain);
}

}  // namespace

ProxyEnvironment ProxyEnvironment::OfThisProcess() {
  return {EitherCase("HTTPS_PROXY"), EitherCase("HTTP_PROXY"), EitherCase("NO_PROXY")};
}

Result<std::optional<Url>> ChooseProxy(const Url& server, std::string_view proxy_url,
                                       const ProxyEnvironment& environment) {
  if (proxy_url.empty()) {
    proxy_url = server.scheme == "https" ? environment.https_proxy : environment.http_proxy;
    const std::string rules = "localhost,127.0.0.0/8,::1," + environment.no_proxy;
    const auto bypasses = [&](std::string_view rule) {
      return Bypasses(Trim(rule), server.address);
    };
    if (proxy_url.empty() || std::ranges::any_of(Split(rules, ','), bypasses)) return std::nullopt;
  }
  const auto proxy = ParseUrl(proxy_url, "http");
  // The parser's message would quote a part of the password.
  if (!proxy) {
    return Fail("the proxy is not http://[USER:PASSWORD@]HOST:PORT, with any '/' as %2F");
  }
  if (proxy->scheme != "http") {
    return Fail("a {} proxy is not supported; use an http:// one", Quote(proxy->scheme));
  }
  return *proxy;
}

}  // namespace clustermark
