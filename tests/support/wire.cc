#include "tests/support/wire.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>

#include <array>
#include <utility>

#include <openssl/err.h>

#include "tests/support/process.h"

namespace clustermark::test {

std::string PostText(std::string_view path, std::string_view body, std::string_view headers) {
  return fmt::format(
      "POST {}?timeout=5s HTTP/1.1\r\nHost: clustermark\r\nUser-Agent: kube-apiserver-admission\r\n"
      "Accept: application/json, */*\r\nContent-Type: application/json\r\nContent-Length: "
      "{}\r\n{}\r\n{}",
      path, body.size(), headers, body);
}

ClientContext MakeClientContext(const std::string& authorities, const KeyPair& identity) {
  ClientContext context(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  Must(ConfigureClientTls(context.get(), {.authorities = authorities, .identity = identity},
                          "127.0.0.1")
           .transform([] { return true; }));
  return context;
}

Wire::Wire(const Address& address) : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const int on = 1;
  const timeval patience{.tv_sec = 60};
  setsockopt(socket(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
  setsockopt(socket(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
  setsockopt(socket(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
  sockaddr_in peer{.sin_family = AF_INET, .sin_port = htons(address.port)};
  inet_pton(AF_INET, address.host.c_str(), &peer.sin_addr);
  // A refused connection shows as one that has ended.
  std::ignore = connect(socket(), reinterpret_cast<const sockaddr*>(&peer), sizeof(peer));
}

bool Wire::Secure(const ClientContext& context) {
  session_.reset(SSL_new(context.get()));
  SSL_set_fd(session_.get(), socket());
  ERR_clear_error();
  return SSL_connect(session_.get()) == 1;
}

bool Wire::Send(std::string_view bytes) {
  const ssize_t sent = session_
                           ? SSL_write(session_.get(), bytes.data(), static_cast<int>(bytes.size()))
                           : send(socket(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  return std::cmp_equal(sent, bytes.size());
}

std::string Wire::Receive() {
  std::array<char, 1 << 14> block;
  const ssize_t count = session_ ? SSL_read(session_.get(), block.data(), block.size())
                                 : recv(socket(), block.data(), block.size(), 0);
  return {block.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
}

WireReply Wire::ReadReply() {
  std::string text;
  const auto more = [&] {
    const std::string block = Receive();
    text += block;
    return !block.empty();
  };
  while (!text.contains("\r\n\r\n")) {
    if (!more()) return {};
  }
  WireReply reply{.head = text.substr(0, text.find("\r\n\r\n") + 4)};
  const std::size_t length_at = reply.head.find("Content-Length: ");
  const std::size_t length =
      length_at == std::string::npos ? 0 : std::stoul(reply.head.substr(length_at + 16));
  while (text.size() < reply.head.size() + length) {
    if (!more()) return {};
  }
  reply.status = std::stoi(reply.head.substr(9, 3));
  reply.body = text.substr(reply.head.size());
  return reply;
}

std::string Wire::PeerCertificate() const {
  return ToPem(Certificate(SSL_get1_peer_certificate(session_.get())));
}

}  // namespace clustermark::test
