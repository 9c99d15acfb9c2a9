#include "http/url.h"

#include <charconv>

#include "base/text.h"

namespace clustermark {

std::string Address::ToString() const {
  return host.contains(':') ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

Result<Address> ParseAddress(std::string_view text, int default_port) {
  Address address{.port = default_port};
  std::string_view host = text;
  if (const auto colon = text.rfind(':'); colon != std::string_view::npos && !text.ends_with(']')) {
    host = text.substr(0, colon);
    const auto [end, error] = std::from_chars(text.begin() + colon + 1, text.end(), address.port);
    if (error != std::errc() || end != text.end()) address.port = -1;
  }
  if (address.port < 0 || address.port > 65535) return Fail("{} is not HOST:PORT", Quote(text));
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  address.host = host;
  return address;
}

Result<Url> ParseUrl(std::string_view text, std::string_view default_scheme) {
  Url url{.scheme = std::string(default_scheme)};
  if (const auto separator = text.find("://"); separator != std::string_view::npos) {
    url.scheme = Lowercase(text.substr(0, separator));
    text.remove_prefix(separator + 3);
  }
  std::string_view authority = text.substr(0, text.find('/'));
  url.path = text.substr(authority.size());
  while (url.path.ends_with('/')) url.path.pop_back();
  if (const auto at = authority.rfind('@'); at != std::string_view::npos) {
    url.user_info = authority.substr(0, at);
    authority.remove_prefix(at + 1);
  }
  const auto address = ParseAddress(authority, url.scheme == "https" ? 443 : 80);
  if (!address) return Propagate(address);
  if (address->host.empty()) return Fail("the URL names no host");
  url.address = *address;
  return url;
}

}  // namespace clustermark
