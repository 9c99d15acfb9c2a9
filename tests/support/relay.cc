#include "tests/support/relay.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <array>

#include "tests/support/wire.h"

namespace clustermark::test {
namespace {

void Shuttle(int client, int server, const std::stop_token& stop) {
  std::array<pollfd, 2> ends = {{{client, POLLIN, 0}, {server, POLLIN, 0}}};
  std::array<char, 1 << 14> block;
  while (!stop.stop_requested() && poll(ends.data(), ends.size(), 100) >= 0) {
    for (std::size_t from = 0; from < ends.size(); ++from) {
      if (ends.at(from).revents == 0) continue;
      const ssize_t count = recv(ends.at(from).fd, block.data(), block.size(), 0);
      if (count <= 0 || send(ends.at(1 - from).fd, block.data(), count, MSG_NOSIGNAL) != count)
        return;
    }
  }
}

}  // namespace

Relay::Relay(std::function<Address(int)> choose)
    : choose_(std::move(choose)), listening_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in local{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof(local);
  auto* const generic = reinterpret_cast<sockaddr*>(&local);
  if (bind(listening_.get(), generic, size) != 0 || listen(listening_.get(), 1024) != 0 ||
      getsockname(listening_.get(), generic, &size) != 0) {
    throw std::runtime_error(LastError());
  }
  address_ = {"127.0.0.1", ntohs(local.sin_port)};
  acceptor_ = std::jthread([this] { Accept(); });
}

Relay::~Relay() {
  shutdown(listening_.get(), SHUT_RDWR);
  acceptor_.join();
  for (std::jthread& connection : connections_) connection.request_stop();
}

void Relay::Accept() {
  for (int client = 0; (client = accept4(listening_.get(), nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
    connections_.emplace_back([this, client](const std::stop_token& stop) {
      const Descriptor owned(client);
      const int on = 1;
      setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
      Shuttle(client, Wire(choose_(client)).socket(), stop);
    });
  }
}

}  // namespace clustermark::test
