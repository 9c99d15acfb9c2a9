#include "certs/issue.h"

#include "tests/support/test.h"
#include "tls/context.h"

namespace clustermark::test {
namespace {

Validity FromNow(int days) { return {std::chrono::system_clock::now(), std::chrono::days(days)}; }

TEST(Issue, AServingCertificateIsForItsHostsUnderItsAuthority) {
  const KeyPair authority = Must(IssueAuthority(FromNow(10)));
  const Strings hosts = {"a.example.com", "127.0.0.1", "::1"};
  const KeyPair serving = Must(IssueServing(authority, hosts, FromNow(365)));
  EXPECT_EQ(HostsOf(Must(ParseCertificates(serving.certificate)).front()), hosts);
  EXPECT_EQ(VerifyServing(serving.certificate, authority.certificate, hosts[0]),
            ExpiryOf(Must(ParseCertificates(authority.certificate)).front()));
  EXPECT_FALSE(VerifyServing(serving.certificate, authority.certificate, "b.example.com"));
  EXPECT_FALSE(
      VerifyServing(serving.certificate, Must(IssueAuthority(FromNow(1))).certificate, hosts[0]));
}

TEST(Issue, AHostCannotAddOtherNames) {
  EXPECT_FALSE(IssueServing(Must(IssueAuthority(FromNow(1))), Strings{"a,DNS:b"}, FromNow(1)));
}

TEST(ServerTls, RefusesAMismatchedOrCutPair) {
  const KeyPair one = Must(IssueAuthority(FromNow(1)));
  const KeyPair other = Must(IssueAuthority(FromNow(1)));
  EXPECT_TRUE(MakeServerTls({one}));
  EXPECT_THAT(MakeServerTls({{one.certificate, other.key}}).error(), HasSubstr("does not match"));
  EXPECT_FALSE(MakeServerTls({{one.certificate + other.certificate.substr(0, 200), one.key}}));
}

}  // namespace
}  // namespace clustermark::test
