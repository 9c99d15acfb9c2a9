// A bare connection to a loopback server, for what a well-behaved client would not send, and for
// load that costs little to make.
#pragma once

#include <optional>
#include <string>

#include "http/url.h"
#include "system/files.h"
#include "tls/context.h"

namespace clustermark::test {

struct WireReply {
  // Zero when the connection ended first.
  int status = 0;
  std::string head;
  std::string body;

  bool Closes() const { return head.contains("Connection: close"); }
};

std::string PostText(std::string_view path, std::string_view body, std::string_view headers = "");

using ClientContext = std::shared_ptr<SSL_CTX>;
// It verifies 127.0.0.1 against those authorities.
ClientContext MakeClientContext(const std::string& authorities, const KeyPair& identity = {});

class Wire {
 public:
  // Plain TCP, until Secure.
  explicit Wire(const Address& address);

  bool Secure(const ClientContext& context);
  bool Send(std::string_view bytes);
  // Empty at the end of the connection, or after a minute of silence.
  std::string Receive();
  WireReply ReadReply();
  WireReply Ask(std::string_view request) { return Send(request) ? ReadReply() : WireReply(); }
  std::string PeerCertificate() const;
  int socket() const { return socket_.get(); }

 private:
  Descriptor socket_;
  Owned<SSL, SSL_free> session_;
};

}  // namespace clustermark::test
