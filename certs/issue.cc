#include "certs/issue.h"
#include <arpa/inet.h>
#include <openssl/x509v3.h>
#include <algorithm>
#include <array>
#include <cctype>
#include "base/text.h"

namespace clustermark {
namespace {

using namespace std::chrono_literals;

struct Profile {
  std::string_view name;
  Time from;
  Time until;
  std::vector<std::pair<int, std::string>> extensions;
};

// Without an issuer, it signs itself.
Result<KeyPair> Issue(const Profile& profile, X509* issuer, EVP_PKEY* issuer_key) {
  const PrivateKey key(EVP_EC_gen("P-256"));
  const Certificate owned(X509_new());
  X509* const certificate = owned.get();
  const Owned<BIGNUM, BN_free> serial(BN_new());
  if (!issuer) issuer = certificate;
  using Clock = std::chrono::system_clock;
  bool ok = key && certificate && X509_set_version(certificate, X509_VERSION_3) &&
            BN_rand(serial.get(), 127, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) &&
            BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(certificate)) &&
            // Backdated, for clocks that run behind.
            ASN1_TIME_set(X509_getm_notBefore(certificate), Clock::to_time_t(profile.from - 1h)) &&
            ASN1_TIME_set(X509_getm_notAfter(certificate), Clock::to_time_t(profile.until)) &&
            X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_ASC,
                                       reinterpret_cast<const unsigned char*>(profile.name.data()),
                                       static_cast<int>(profile.name.size()), -1, 0) &&
            X509_set_issuer_name(certificate, X509_get_subject_name(issuer)) &&
            X509_set_pubkey(certificate, key.get());
  X509V3_CTX context;
  X509V3_set_ctx(&context, issuer, certificate, nullptr, nullptr, 0);
  for (const auto& [id, value] : profile.extensions) {
    const Owned<X509_EXTENSION, X509_EXTENSION_free> extension(
        X509V3_EXT_conf_nid(nullptr, &context, id, value.c_str()));
    ok = ok && extension && X509_add_ext(certificate, extension.get(), -1);
  }
  if (!ok || !X509_sign(certificate, issuer_key ? issuer_key : key.get(), EVP_sha256())) {
    return Fail("cannot issue the certificate: {}", OpenSslError());
  }
  return KeyPair{ToPem(owned), ToPem(key)};
}

Result<std::string> AlternativeName(const std::string& host) {
  if (Owned<ASN1_OCTET_STRING, ASN1_OCTET_STRING_free>(a2i_IPADDRESS(host.c_str()))) {
    return "IP:" + host;
  }
  const auto is_allowed = [](unsigned char c) {
    return std::isalnum(c) || c == '-' || c == '.' || c == '*';
  };
  if (host.empty() || host.size() > 253 || !std::ranges::all_of(host, is_allowed)) {
    return Fail("{} is neither a DNS name nor an IP address", Quote(host));
  }
  return "DNS:" + host;
}

}  // namespace

Result<KeyPair> IssueAuthority(const Validity& validity) {
  return Issue({.name = "clustermark CA",
                .from = validity.from,
                .until = validity.from + validity.length,
                .extensions = {{NID_basic_constraints, "critical,CA:TRUE"},
                               {NID_key_usage, "critical,keyCertSign"},
                               {NID_subject_key_identifier, "hash"}}},
               nullptr, nullptr);
}

Result<KeyPair> IssueServing(const KeyPair& authority, std::span<const std::string> hosts,
                             const Validity& validity) {
  const auto issuers = ParseCertificates(authority.certificate);
  if (!issuers) return Fail("the CA: {}", issuers.error());
  const auto key = ParsePrivateKey(authority.key);
  if (!key) return Fail("the CA: {}", key.error());
  const Certificate& issuer = issuers->front();
  if (!X509_check_private_key(issuer.get(), key->get())) {
    return Fail("the CA's key does not match its certificate");
  }
  if (ExpiryOf(issuer) <= validity.from) {
    return Fail("the CA expired at {}", FormatTime(ExpiryOf(issuer)));
  }
  std::string names;
  for (const std::string& host : hosts) {
    const auto name = AlternativeName(host);
    if (!name) return Propagate(name);
    names.append(names.empty() ? "" : ",").append(*name);
  }
  return Issue({.name = "clustermark",
                .from = validity.from,
                .until = std::min<Time>(validity.from + validity.length, ExpiryOf(issuer)),
                .extensions = {{NID_basic_constraints, "critical,CA:FALSE"},
                               {NID_key_usage, "critical,digitalSignature"},
                               {NID_ext_key_usage, "serverAuth"},
                               {NID_authority_key_identifier, "keyid"},
                               {NID_subject_alt_name, names}}},
               issuer.get(), key->get());
}

std::vector<std::string> HostsOf(const Certificate& certificate) {
  const Owned<GENERAL_NAMES, GENERAL_NAMES_free> names(static_cast<GENERAL_NAMES*>(
      X509_get_ext_d2i(certificate.get(), NID_subject_alt_name, nullptr, nullptr)));
  std::vector<std::string> hosts;
  for (int i = 0; i < sk_GENERAL_NAME_num(names.get()); ++i) {
    int type = 0;
    const auto* const value = static_cast<const ASN1_STRING*>(
        GENERAL_NAME_get0_value(sk_GENERAL_NAME_value(names.get(), i), &type));
    if (type != GEN_DNS && type != GEN_IPADD) continue;
    const unsigned char* const bytes = ASN1_STRING_get0_data(value);
    const int size = ASN1_STRING_length(value);
    std::array<char, INET6_ADDRSTRLEN> address{};
    if (type == GEN_DNS) {
      hosts.emplace_back(bytes, bytes + size);
    } else if (size == 4 || size == 16) {
      inet_ntop(size == 4 ? AF_INET : AF_INET6, bytes, address.data(), address.size());
      hosts.emplace_back(address.data());
    }
  }
  return hosts;
}

}  // namespace clustermark
