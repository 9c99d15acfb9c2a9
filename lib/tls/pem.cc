#include "tls/pem.h"
#include <openssl/err.h>
#include <openssl/pem.h>
#include <algorithm>
#include <ctime>

namespace clustermark {
namespace {

using Buffer = Owned<BIO, BIO_free>;

Buffer BufferOver(std::string_view text) {
  return Buffer(BIO_new_mem_buf(text.empty() ? "" : text.data(), static_cast<int>(text.size())));
}

std::string TextIn(const Buffer& buffer) {
  std::string text(BIO_ctrl_pending(buffer.get()), '\0');
  BIO_read(buffer.get(), text.data(), static_cast<int>(text.size()));
  return text;
}

}  // namespace

Result<std::vector<Certificate>> ParseCertificates(std::string_view pem) {
  const Buffer buffer = BufferOver(pem);
  std::vector<Certificate> certificates;
  while (Certificate next{PEM_read_bio_X509(buffer.get(), nullptr, nullptr, nullptr)}) {
    certificates.push_back(std::move(next));
  }
  const bool ended_cleanly = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
  const std::string reason = OpenSslError();
  if (!ended_cleanly) return Fail("a certificate is damaged or cut short ({})", reason);
  if (certificates.empty()) return Fail("there is no PEM certificate in it");
  return certificates;
}

Result<PrivateKey> ParsePrivateKey(std::string_view pem) {
  // Without a callback, OpenSSL would ask the terminal for a passphrase.
  const auto no_passphrase = [](char*, int, int, void*) { return -1; };
  PrivateKey key(PEM_read_bio_PrivateKey(BufferOver(pem).get(), nullptr, no_passphrase, nullptr));
  ERR_clear_error();
  if (!key) return Fail("the key is not a whole, unencrypted PEM private key");
  return key;
}

std::string ToPem(const Certificate& certificate) {
  const Buffer buffer(BIO_new(BIO_s_mem()));
  PEM_write_bio_X509(buffer.get(), certificate.get());
  return TextIn(buffer);
}

std::string ToPem(const PrivateKey& key) {
  const Buffer buffer(BIO_new(BIO_s_mem()));
  PEM_write_bio_PrivateKey(buffer.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  return TextIn(buffer);
}

Time ExpiryOf(const Certificate& certificate) {
  std::tm time{};
  ASN1_TIME_to_tm(X509_get0_notAfter(certificate.get()), &time);
  // "No expiry" is written as the year 9999, which the clock cannot hold.
  constexpr std::time_t kYear2200 = 7'258'118'400;
  return std::chrono::system_clock::from_time_t(std::min(timegm(&time), kYear2200));
}

std::string OpenSslError() {
  const char* const reason = ERR_reason_error_string(ERR_peek_last_error());
  ERR_clear_error();
  return reason ? reason : "unknown error";
}

}  // namespace clustermark
