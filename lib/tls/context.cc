#include "tls/context.h"

#include <ranges>

#include <openssl/err.h>

namespace clustermark {
namespace {

Result<Time> UseIdentity(SSL_CTX* context, const KeyPair& identity) {
  const auto chain = ParseCertificates(identity.certificate);
  if (!chain) return Propagate(chain);
  const auto key = ParsePrivateKey(identity.key);
  if (!key) return Propagate(key);
  if (!X509_check_private_key(chain->front().get(), key->get())) {
    ERR_clear_error();
    return Fail("the key does not match the certificate");
  }
  bool ok = SSL_CTX_use_certificate(context, chain->front().get()) &&
            SSL_CTX_use_PrivateKey(context, key->get());
  for (const Certificate& intermediate : *chain | std::views::drop(1)) {
    ok = ok && SSL_CTX_add1_chain_cert(context, intermediate.get());
  }
  if (!ok) return Fail("the key pair is unusable: {}", OpenSslError());
  return ExpiryOf(chain->front());
}

Result<> Trust(X509_STORE* store, std::string_view authorities) {
  const auto certificates = ParseCertificates(authorities);
  if (!certificates) return Fail("the CA bundle: {}", certificates.error());
  for (const Certificate& certificate : *certificates)
    X509_STORE_add_cert(store, certificate.get());
  // As in Go, whatever is in the bundle is trusted, whether or not it is a root.
  X509_STORE_set_flags(store, X509_V_FLAG_PARTIAL_CHAIN);
  return {};
}

// OpenSSL's own default points to where it was built, which a packaged binary does not have.
void TrustSystem(SSL_CTX* context) {
  SSL_CTX_set_default_verify_paths(context);
  for (const char* bundle : {"/etc/ssl/certs/ca-certificates.crt",
                             "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem"}) {
    SSL_CTX_load_verify_file(context, bundle);
  }
  ERR_clear_error();
}

Result<> ExpectHost(X509_VERIFY_PARAM* parameters, const std::string& host) {
  if (X509_VERIFY_PARAM_set1_ip_asc(parameters, host.c_str()) ||
      X509_VERIFY_PARAM_set1_host(parameters, host.c_str(), host.size())) {
    return {};
  }
  return Fail("the server's name cannot be verified: {}", OpenSslError());
}

void AskForServerName(const SSL* session, int event, int /*result*/) {
  if (event != SSL_CB_HANDSHAKE_START) return;
  const auto* const name = static_cast<const char*>(SSL_CTX_get_app_data(SSL_get_SSL_CTX(session)));
  SSL_set_tlsext_host_name(const_cast<SSL*>(session), name);
}

}  // namespace

Result<std::shared_ptr<const ServerTls>> MakeServerTls(const ServerTlsSettings& settings) {
  auto tls = std::make_shared<ServerTls>();
  tls->context.reset(SSL_CTX_new(TLS_server_method()));
  SSL_CTX* const context = tls->context.get();
  SSL_CTX_set_min_proto_version(context, settings.require_tls13 ? TLS1_3_VERSION : TLS1_2_VERSION);
  SSL_CTX_set_cipher_list(context, "ECDHE+AESGCM:ECDHE+CHACHA20");
  // A resumed session would skip a replaced certificate, and the API server resumes none.
  SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(context, 0);
  // One system call a record, not two.
  SSL_CTX_set_read_ahead(context, 1);
  // An idle connection then holds no record buffers.
  SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);

  const auto expiry = UseIdentity(context, settings.identity);
  if (!expiry) return Propagate(expiry);
  tls->expiry = *expiry;
  if (!settings.client_authorities.empty()) {
    const auto trusted = Trust(SSL_CTX_get_cert_store(context), settings.client_authorities);
    if (!trusted) return Propagate(trusted);
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  }
  return tls;
}

Result<> ConfigureClientTls(SSL_CTX* context, const ClientTlsSettings& settings,
                            const std::string& host) {
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  if (!settings.identity.certificate.empty()) {
    const auto used = UseIdentity(context, settings.identity);
    if (!used) return Fail("the client certificate: {}", used.error());
  }
  if (!settings.server_name.empty()) {
    SSL_CTX_set_app_data(context, const_cast<char*>(settings.server_name.c_str()));
    SSL_CTX_set_info_callback(context, AskForServerName);
  }
  if (settings.insecure) return {};
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  if (settings.authorities.empty()) {
    TrustSystem(context);
  } else if (auto trusted = Trust(SSL_CTX_get_cert_store(context), settings.authorities);
             !trusted) {
    return trusted;
  }
  return ExpectHost(SSL_CTX_get0_param(context),
                    settings.server_name.empty() ? host : settings.server_name);
}

Result<Time> VerifyServing(std::string_view chain, std::string_view authorities,
                           const std::string& host) {
  const auto certificates = ParseCertificates(chain);
  if (!certificates) return Propagate(certificates);
  const Owned<X509_STORE, X509_STORE_free> store(X509_STORE_new());
  const auto ready = Trust(store.get(), authorities).and_then([&] {
    return ExpectHost(X509_STORE_get0_param(store.get()), host);
  });
  if (!ready) return Propagate(ready);

  const auto free_stack = [](STACK_OF(X509) * stack) { sk_X509_free(stack); };
  const std::unique_ptr<STACK_OF(X509), decltype(free_stack)> untrusted(sk_X509_new_null());
  for (const Certificate& link : *certificates) sk_X509_push(untrusted.get(), link.get());
  const Owned<X509_STORE_CTX, X509_STORE_CTX_free> check(X509_STORE_CTX_new());
  X509_STORE_CTX_init(check.get(), store.get(), certificates->front().get(), untrusted.get());
  if (X509_verify_cert(check.get()) != 1) {
    return Fail("{}", X509_verify_cert_error_string(X509_STORE_CTX_get_error(check.get())));
  }
  return ExpiryOf(certificates->front());
}

}  // namespace clustermark
