// Issues ECDSA P-256 certificates, for clusters without OpenShift's service CA.
#pragma once

#include <chrono>
#include <span>
#include <string>

#include "tls/pem.h"

namespace clustermark {

struct Validity {
  Time from;
  std::chrono::days length;
};

Result<KeyPair> IssueAuthority(const Validity& validity);

// For DNS names and IP addresses. It never outlasts the authority.
Result<KeyPair> IssueServing(const KeyPair& authority, std::span<const std::string> hosts,
                             const Validity& validity);

// The DNS names and IP addresses that a certificate is for.
std::vector<std::string> HostsOf(const Certificate& certificate);

}  // namespace clustermark
