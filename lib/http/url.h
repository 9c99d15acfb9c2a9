// The parts of URLs and of listening addresses.
#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace clustermark {

struct Address {
  std::string host;
  int port = 0;

  std::string ToString() const;
};

// `host:port` or `[::1]:port`. Without a default, the port is required.
Result<Address> ParseAddress(std::string_view text, int default_port = -1);

struct Url {
  std::string scheme;
  // Still percent-encoded.
  std::string user_info;
  Address address;
  // Without a final slash.
  std::string path;
};

Result<Url> ParseUrl(std::string_view text, std::string_view default_scheme);

}  // namespace clustermark
