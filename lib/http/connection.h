// One accepted socket, with TLS if asked, on which every wait has a deadline. cpp-httplib's own
// timeouts restart with each byte, so a dripping client could hold a thread for ever.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "tls/context.h"

namespace clustermark {

// For a handshake, and for a request from its first byte. The API server gives up then too.
inline constexpr auto kRequestDeadline = std::chrono::seconds(5);
// Above the API server's 90 s, so that it closes first: it does not retry a POST that meets a
// close.
inline constexpr auto kIdleDeadline = std::chrono::seconds(120);

class Connection {
 public:
  using Clock = std::chrono::steady_clock;

  // Takes the non-blocking socket. Once `stop_event` is readable, waits between requests end.
  Connection(int socket, int stop_event);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  bool Handshake(const ServerTls& tls);
  // Waits for the first byte of a request, and starts that request's deadline.
  bool AwaitRequest();
  // At least one byte; none at the end, on an error or past the deadline.
  std::size_t Read(std::span<char> into);
  // Fills the span. While the client stalls, `should_abort`, if given, is asked whether to stop.
  bool ReadAll(std::span<char> into, const std::function<bool()>& should_abort);
  bool Write(std::string_view data);
  // Discards input for a moment. Closing with a body unread would reset the connection, and the
  // client would lose the reply that says why.
  void Linger();

  // A request's headers have arrived.
  void BeginRequest();
  // Ends the connection. The socket stays allocated until this object dies.
  void Close();

  // These may be called from any thread.
  int socket() const { return socket_; }
  bool has_had_request() const { return has_had_request_; }
  // Nothing while a request is being answered.
  std::optional<Clock::time_point> idle_since() const;
  // Makes every wait and read fail.
  void Interrupt() const;

 private:
  std::size_t Receive(std::span<char> into);
  // After a call that made no progress: waits until it is worth repeating.
  bool WaitToRetry(int result, short plain_event);
  bool Wait(short event);

  int socket_;
  int stop_event_;
  Owned<SSL, SSL_free> session_;
  bool idle_ = false;
  std::atomic<bool> has_had_request_ = false;
  std::atomic<Clock::time_point> idle_since_ = Clock::now();
  Clock::time_point deadline_;
  Clock::duration grace_{};
  // Set during ReadAll, with how long it has waited for the current block.
  std::function<bool()> should_abort_;
  Clock::duration stalled_{};
  // The header parser reads a byte at a time.
  std::array<char, 1024> buffer_{};
  std::span<char> buffered_;
};

}  // namespace clustermark
