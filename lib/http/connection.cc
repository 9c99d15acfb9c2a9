#include "http/connection.h"
#include <openssl/err.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>
#include <algorithm>
#include <cerrno>

namespace clustermark {
namespace {

using namespace std::chrono_literals;

// A request that spent its deadline queueing behind others may still wait this long for its client.
constexpr auto kGrace = 100ms;
constexpr auto kLinger = 1s;
// An upload stalls when it takes this long over one block, far below any API server's speed.
constexpr auto kStall = 400ms;
constexpr std::size_t kBlock = 64 << 10;
constexpr Duration kStallCheck = 50ms;

}  // namespace

Connection::Connection(int socket, int stop_event) : socket_(socket), stop_event_(stop_event) {}

Connection::~Connection() { close(socket_); }

void Connection::Close() {
  if (session_ && SSL_is_init_finished(session_.get())) SSL_shutdown(session_.get());
  session_.reset();
  Interrupt();
}

void Connection::Interrupt() const { shutdown(socket_, SHUT_RDWR); }

void Connection::BeginRequest() {
  has_had_request_ = true;
  idle_since_ = Clock::time_point::max();
}

std::optional<Connection::Clock::time_point> Connection::idle_since() const {
  const Clock::time_point since = idle_since_;
  return since == Clock::time_point::max() ? std::nullopt : std::optional(since);
}

bool Connection::Handshake(const ServerTls& tls) {
  deadline_ = Clock::now() + kRequestDeadline;
  // A silent connection costs no TLS state.
  if (!Wait(POLLIN)) return false;
  session_.reset(SSL_new(tls.context.get()));
  if (!session_ || !SSL_set_fd(session_.get(), socket_)) return false;
  while (true) {
    const int result = SSL_accept(session_.get());
    if (result == 1) return true;
    if (!WaitToRetry(result, POLLIN)) return false;
  }
}

bool Connection::AwaitRequest() {
  if (has_had_request_) idle_since_ = Clock::now();
  if (buffered_.empty()) {
    idle_ = true;
    deadline_ = Clock::now() + kIdleDeadline;
    grace_ = {};
    const bool arrived = (session_ && SSL_has_pending(session_.get())) || Wait(POLLIN);
    idle_ = false;
    if (!arrived) return false;
  }
  deadline_ = Clock::now() + kRequestDeadline;
  grace_ = kGrace;
  return true;
}

std::size_t Connection::Read(std::span<char> into) {
  if (buffered_.empty()) {
    if (into.size() >= buffer_.size()) return Receive(into);
    buffered_ = std::span(buffer_).first(Receive(buffer_));
  }
  const std::size_t count = std::min(into.size(), buffered_.size());
  std::ranges::copy(buffered_.first(count), into.begin());
  buffered_ = buffered_.subspan(count);
  return count;
}

bool Connection::ReadAll(std::span<char> into, const std::function<bool()>& should_abort) {
  should_abort_ = should_abort;
  stalled_ = {};
  while (!into.empty()) {
    const std::size_t count = Read(into);
    if (count == 0) break;
    if (into.size() / kBlock != (into.size() - count) / kBlock) stalled_ = {};
    into = into.subspan(count);
  }
  should_abort_ = nullptr;
  return into.empty();
}

bool Connection::Write(std::string_view data) {
  while (!data.empty()) {
    const auto size = static_cast<int>(data.size());
    const int result = session_ ? SSL_write(session_.get(), data.data(), size)
                                : static_cast<int>(send(socket_, data.data(), data.size(), 0));
    if (result > 0) {
      data.remove_prefix(result);
    } else if (!WaitToRetry(result, POLLOUT)) {
      return false;
    }
  }
  return true;
}

void Connection::Linger() {
  deadline_ = Clock::now() + kLinger;
  std::array<char, 1 << 14> discarded;
  while (Clock::now() < deadline_ && Receive(discarded) > 0) continue;
}

std::size_t Connection::Receive(std::span<char> into) {
  while (true) {
    const auto size = static_cast<int>(into.size());
    const int result = session_ ? SSL_read(session_.get(), into.data(), size)
                                : static_cast<int>(recv(socket_, into.data(), into.size(), 0));
    if (result > 0) return result;
    if (!WaitToRetry(result, POLLIN)) return 0;
  }
}

bool Connection::WaitToRetry(int result, short plain_event) {
  if (!session_) return result < 0 && (errno == EAGAIN || errno == EINTR) && Wait(plain_event);
  const int error = SSL_get_error(session_.get(), result);
  if (error == SSL_ERROR_WANT_READ) return Wait(POLLIN);
  if (error == SSL_ERROR_WANT_WRITE) return Wait(POLLOUT);
  ERR_clear_error();
  SSL_set_quiet_shutdown(session_.get(), 1);
  return false;
}

bool Connection::Wait(short event) {
  std::array<pollfd, 2> watched = {{{socket_, event, 0}, {stop_event_, POLLIN, 0}}};
  while (true) {
    const Clock::time_point start = Clock::now();
    const Clock::duration allowed = std::max(deadline_ - start, grace_);
    if (allowed <= 0s || (should_abort_ && stalled_ >= kStall && should_abort_())) return false;
    Duration timeout = std::chrono::ceil<Duration>(allowed);
    if (should_abort_) timeout = std::min(timeout, kStallCheck);
    const int ready = poll(watched.data(), idle_ ? 2 : 1, static_cast<int>(timeout.count()));
    const Clock::duration waited = Clock::now() - start;
    if (allowed == grace_) grace_ -= waited;
    // Time beyond the timeout was spent waiting for a core, which is not the client's fault.
    stalled_ += std::min<Clock::duration>(waited, timeout);
    if (ready > 0 || (ready < 0 && errno != EINTR)) return watched[0].revents != 0;
  }
}

}  // namespace clustermark
