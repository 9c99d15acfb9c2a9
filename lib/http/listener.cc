#include "http/listener.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/eventfd.h>

#include <future>
#include <list>
#include <system_error>
#include <thread>

#include "http/request_loop.h"
#include "system/files.h"
#include "system/threads.h"

namespace clustermark {
namespace {

using namespace std::chrono_literals;

// With a short one, a burst of connections stalls for a second.
constexpr int kBacklog = 4096;

void SetOption(int socket, int level, int option, int value) {
  setsockopt(socket, level, option, &value, sizeof(value));
}

Result<std::unique_ptr<Descriptor>> ListenOn(const std::string& host, int port) {
  const addrinfo wanted{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(host.c_str(), std::to_string(port).c_str(), &wanted, &found) != 0) {
    return Fail("no such host");
  }
  const Owned<addrinfo, freeaddrinfo> owned(found);
  std::string cause;
  for (; found; found = found->ai_next) {
    auto listening = std::make_unique<Descriptor>(
        socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    const int number = listening->get();
    SetOption(number, SOL_SOCKET, SO_REUSEADDR, 1);
    SetOption(number, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    // Accepted sockets inherit it.
    SetOption(number, IPPROTO_TCP, TCP_NODELAY, 1);
    if (bind(number, found->ai_addr, found->ai_addrlen) == 0 && listen(number, kBacklog) == 0) {
      return listening;
    }
    cause = LastError();
  }
  return std::unexpected(cause);
}

int PortOf(int socket) {
  // The port is at the same place in an IPv4 address.
  sockaddr_in6 local{};
  socklen_t size = sizeof(local);
  getsockname(socket, reinterpret_cast<sockaddr*>(&local), &size);
  return ntohs(local.sin6_port);
}

class Acceptor final : public Listener {
 public:
  Acceptor(Options options, std::unique_ptr<Descriptor> socket)
      : options_(std::move(options)), socket_(std::move(socket)) {
    options_.address.port = PortOf(socket_->get());
    accepting_ = std::jthread([this] { AcceptUntilStopped(); });
  }

  ~Acceptor() override {
    draining_ = true;
    eventfd_write(stop_event_.get(), 1);
    accepting_.join();
    socket_.reset();
    sessions_.clear();
  }

  Address address() const override { return options_.address; }
  std::size_t connections() const override { return open_; }
  void Drain() override { draining_ = true; }

 private:
  struct Session {
    Session(int socket, int stop_event) : connection(socket, stop_event) {}

    Connection connection;
    // Until it is evicted or ends.
    std::atomic<bool> is_open = true;
    std::atomic<bool> has_ended = false;
    // Last, so that the thread is joined first.
    std::future<void> thread;
  };

  void AcceptUntilStopped() {
    std::array<pollfd, 2> watched = {{{socket_->get(), POLLIN, 0}, {stop_event_.get(), POLLIN, 0}}};
    while (watched[1].revents == 0) {
      const int socket = accept4(socket_->get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK);
      // Without a free descriptor, the connection stays queued and poll would not wait.
      if (socket < 0 && errno != EAGAIN) Sleep({}, 10ms);
      if (socket >= 0) Admit(socket);
      sessions_.remove_if([](const Session& session) { return session.has_ended.load(); });
      poll(watched.data(), watched.size(), 250);
    }
  }

  void Admit(int socket) {
    const bool has_room = open_ < options_.max_connections || EvictOne();
    Session& session = sessions_.emplace_back(socket, stop_event_.get());
    ++open_;
    if (!has_room) {
      End(session);
      return;
    }
    try {
      session.thread = std::async(std::launch::async, [this, &session] { Serve(session); });
    } catch (const std::system_error&) {
      End(session);
      // At the limit on threads, this frees one for the next connection.
      EvictOne();
    }
  }

  void Serve(Session& session) {
    try {
      if (!options_.tls || session.connection.Handshake(*options_.tls())) {
        ServeRequests(session.connection, options_, draining_);
      }
    } catch (const std::exception& error) {
      if (options_.on_refusal) options_.on_refusal({500, error.what()});
    }
    End(session);
  }

  void End(Session& session) {
    session.connection.Close();
    if (session.is_open.exchange(false)) --open_;
    session.has_ended = true;
  }

  // Closes the connection that has been idle longest, among those that never sent a request if
  // there are any. False if all are busy.
  bool EvictOne() {
    // The newest of those may be a burst of real clients, still in their handshakes.
    constexpr auto kHandshakeTime = 100ms;
    constexpr std::size_t kLargestBurst = 64;
    struct Candidates {
      std::size_t count = 0;
      Session* oldest = nullptr;
      Connection::Clock::time_point since = Connection::Clock::time_point::max();
    } unused, used;
    for (Session& session : sessions_) {
      const auto since = session.connection.idle_since();
      if (!session.is_open || !since) continue;
      Candidates& group = session.connection.has_had_request() ? used : unused;
      ++group.count;
      if (*since < group.since) group = {group.count, &session, *since};
    }
    const bool prefers_unused =
        unused.count > kLargestBurst || unused.since < Connection::Clock::now() - kHandshakeTime;
    Session* const victim = prefers_unused || !used.oldest ? unused.oldest : used.oldest;
    if (!victim) return false;
    if (victim->is_open.exchange(false)) --open_;
    if (options_.on_eviction) options_.on_eviction();
    victim->connection.Interrupt();
    return true;
  }

  Options options_;
  std::unique_ptr<Descriptor> socket_;
  Descriptor stop_event_{eventfd(0, EFD_CLOEXEC)};
  std::atomic<bool> draining_ = false;
  std::atomic<std::size_t> open_ = 0;
  // Only the accepting thread changes it, so no socket is closed under an eviction.
  std::list<Session> sessions_;
  std::jthread accepting_;
};

}  // namespace

Result<std::unique_ptr<Listener>> Listener::Start(Options options) {
  const auto& [host, port] = options.address;
  // Every address: IPv6 with IPv4 mapped into it, or IPv4 alone on a host without IPv6.
  auto socket = ListenOn(host.empty() ? "::" : host, port);
  if (!socket && host.empty()) socket = ListenOn("0.0.0.0", port);
  if (!socket) return Fail("cannot listen on {}: {}", options.address.ToString(), socket.error());
  return std::make_unique<Acceptor>(std::move(options), std::move(*socket));
}

}  // namespace clustermark
