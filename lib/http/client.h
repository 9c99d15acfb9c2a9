// One kept-alive connection to an HTTP server, for one thread at a time. It hides cpp-httplib.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "http/url.h"
#include "tls/context.h"

namespace clustermark {

struct Endpoint {
  Url url;
  ClientTlsSettings tls;
  std::optional<Url> proxy;
};

struct HttpCall {
  std::string method = "GET";
  // Already percent-encoded. It follows the endpoint's own path.
  std::string target;
  std::multimap<std::string, std::string> headers;
  std::string body;
  // The API server ends an ordinary request after 60 s.
  std::chrono::seconds silence_limit{65};
  // Takes the body of a 200 reply as it arrives. Returning false ends the call, successfully.
  std::function<bool(std::string_view)> on_data;
  // Hears each Warning header.
  std::function<void(std::string_view)> on_warning;
};

struct HttpAnswer {
  int status = 0;
  std::string body;
  std::string retry_after;
};

struct HttpError {
  std::string message;
  // The peer closed or reset a connection that it had accepted.
  bool dropped = false;
};

class HttpClient {
 public:
  static Result<std::unique_ptr<HttpClient>> Create(Endpoint endpoint);
  virtual ~HttpClient() = default;

  // Fails only when no whole answer came. Redirects are not followed.
  virtual std::expected<HttpAnswer, HttpError> Send(const HttpCall& call,
                                                    const std::stop_token& stop) = 0;
};

}  // namespace clustermark
