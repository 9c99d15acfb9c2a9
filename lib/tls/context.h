// Sets up TLS for either end of a connection. Everything is checked before it is used, so a bad
// key pair never replaces a good one.
#pragma once

#include <memory>
#include <string>

#include <openssl/ssl.h>

#include "tls/pem.h"

namespace clustermark {

struct ServerTlsSettings {
  KeyPair identity;
  // PEM. When given, every client must present a certificate from one of these.
  std::string client_authorities;
  bool require_tls13 = false;
};

struct ServerTls {
  Owned<SSL_CTX, SSL_CTX_free> context;
  Time expiry;
};

Result<std::shared_ptr<const ServerTls>> MakeServerTls(const ServerTlsSettings& settings);

struct ClientTlsSettings {
  // PEM. When empty, the system's.
  std::string authorities;
  bool insecure = false;
  // The name to ask for and verify, if not the one in the URL.
  std::string server_name;
  // Optional.
  KeyPair identity;
};

// The settings must outlive the context.
Result<> ConfigureClientTls(SSL_CTX* context, const ClientTlsSettings& settings,
                            const std::string& host);

// Checks a chain as a client that trusts only these authorities would. Gives its expiry.
Result<Time> VerifyServing(std::string_view chain, std::string_view authorities,
                           const std::string& host);

}  // namespace clustermark
