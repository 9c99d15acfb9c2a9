// Certificates and keys, to and from PEM text.
#pragma once

#include <openssl/x509.h>
#include <string>
#include <string_view>
#include <vector>
#include "base/owned.h"
#include "base/result.h"
#include "base/time.h"

namespace clustermark {

using Certificate = Owned<X509, X509_free>;
using PrivateKey = Owned<EVP_PKEY, EVP_PKEY_free>;

// Both as PEM. The certificate may be followed by its intermediates.
struct KeyPair {
  std::string certificate;
  std::string key;
};

// At least one, and none cut short.
Result<std::vector<Certificate>> ParseCertificates(std::string_view pem);
Result<PrivateKey> ParsePrivateKey(std::string_view pem);

std::string ToPem(const Certificate& certificate);
std::string ToPem(const PrivateKey& key);

Time ExpiryOf(const Certificate& certificate);

// OpenSSL's reason for its last failure on this thread.
std::string OpenSslError();

}  // namespace clustermark
