// An HTTP/1.1 server that gives each connection a thread, so that idle and stalled ones starve
// nobody. It hides cpp-httplib.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "http/url.h"
#include "tls/context.h"

namespace clustermark {

struct HttpRequest {
  std::string_view method;
  std::string_view path;
  std::size_t body_size = 0;
  // Fills the span with the body's next bytes. False when the client leaves or runs out of time, or
  // when it stalls and `should_abort`, if given, then says yes.
  std::function<bool(std::span<char>, const std::function<bool()>& should_abort)> read_body;
};

struct HttpReply {
  int status = 200;
  std::string body;
  std::string_view content_type = "text/plain; charset=utf-8";
};

class Listener {
 public:
  struct Options {
    Address address;
    std::size_t max_connections = 0;
    std::size_t max_body_size = 0;
    // Asked for each new connection. Without it, plain HTTP.
    std::function<std::shared_ptr<const ServerTls>()> tls;
    std::function<HttpReply(const HttpRequest&)> handle;
    // Hears of each request that is refused before it is handled, or whose handler throws.
    std::function<void(const HttpReply&)> on_refusal;
    // Hears of each idle connection that is closed to make room for a new one.
    std::function<void()> on_eviction;
  };

  static Result<std::unique_ptr<Listener>> Start(Options options);
  // Closes idle connections, and waits for the requests in flight.
  virtual ~Listener() = default;

  // With the port that was chosen, if 0 was asked for.
  virtual Address address() const = 0;
  virtual std::size_t connections() const = 0;
  // From now on every reply tells its client to close the connection.
  virtual void Drain() = 0;
};

}  // namespace clustermark
