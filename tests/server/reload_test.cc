#include "certs/issue.h"
#include "tests/support/load.h"
#include "tests/support/test.h"

namespace clustermark::test::reload_test {
namespace {

namespace fs = std::filesystem;

const Arguments kGiven = {"--infrastructure-name", kId};
const std::string kCertificateFailures = R"(reload_failures_total{file="certificate"})";

class ServerReload : public testing::Test {
 protected:
  ServerReload() { IssueInto(folder.Path("first")); }

  // A key pair whose certificate comes through an intermediate, and is followed by it.
  void IssueChain(const std::string& name) const {
    MustRun({"env",
             "-C",
             folder.Path("first"),
             "openssl",
             "req",
             "-x509",
             "-newkey",
             "ec",
             "-pkeyopt",
             "ec_paramgen_curve:P-256",
             "-nodes",
             "-subj",
             "/CN=middle",
             "-CA",
             "ca.crt",
             "-CAkey",
             "ca.key",
             "-keyout",
             "middle.key",
             "-out",
             "middle.crt"});
    const KeyPair middle{Slurp(folder.Path("first/middle.crt")),
                         Slurp(folder.Path("first/middle.key"))};
    const KeyPair serving = Must(IssueServing(
        middle, Strings{"127.0.0.1"}, {std::chrono::system_clock::now(), std::chrono::days(3)}));
    folder.Write(name + "/tls.crt", serving.certificate + middle.certificate);
    folder.Write(name + "/tls.key", serving.key);
  }

  bool Serves(const Webhook& webhook, const std::string& file) const {
    return Eventually(
        [&] {
          Wire wire(webhook.address());
          const bool trusted = wire.Secure(webhook.context());
          EXPECT_TRUE(trusted);
          return trusted && Slurp(folder.Path(file)).starts_with(wire.PeerCertificate());
        },
        10s);
  }

  Scratch folder;
};

TEST_F(ServerReload, ARenewedPairIsServedWithNoFailedRequest) {
  const Webhook webhook({kGiven, folder.Path("first")});
  Load load(webhook, 4);
  MustRun({kBinary, "certs", "--renew", "--days", "2", "--dir", folder.Path("first")});
  EXPECT_TRUE(Serves(webhook, "first/tls.crt"));
  load.Stop();
  EXPECT_EQ(load.failed, 0);
  EXPECT_NEAR(webhook.Metric("certificate_expiry_timestamp_seconds"),
              static_cast<double>(std::time(nullptr) + 2L * 86400), 120);
}

TEST_F(ServerReload, ASecretVolumeIsSwappedToAChain) {
  IssueChain("second");
  fs::create_directory_symlink("first", folder.Path("..data"));
  for (const std::string name : {"ca.crt", "tls.crt", "tls.key"})
    fs::create_symlink("..data/" + name, folder.Path(name));
  const Webhook webhook({kGiven, folder.Path()});
  Load load(webhook, 4);
  fs::create_directory_symlink("second", folder.Path("..data_tmp"));
  fs::rename(folder.Path("..data_tmp"), folder.Path("..data"));
  EXPECT_TRUE(Serves(webhook, "second/tls.crt"));
  load.Stop();
  EXPECT_EQ(load.failed, 0);
}

TEST_F(ServerReload, ABrokenPairKeepsTheLastGoodOne) {
  const Webhook webhook({kGiven, folder.Path("first")});
  fs::copy(folder.Path("first/tls.crt"), folder.Path("good.crt"));
  IssueChain("second");
  const std::string next = Slurp(folder.Path("second/tls.crt"));
  double failures = 0;
  for (const std::string& certificate : {next.substr(0, 300), next}) {
    folder.Write("first/tls.crt", certificate);
    ++failures;
    EXPECT_TRUE(Eventually([&] { return webhook.Metric(kCertificateFailures) == failures; }));
    EXPECT_TRUE(Serves(webhook, "good.crt"));
  }
  folder.Write("first/tls.key", Slurp(folder.Path("second/tls.key")));
  EXPECT_TRUE(Serves(webhook, "second/tls.crt"));
}

TEST_F(ServerReload, TheConfigFollowsTheSameRule) {
  const Webhook webhook(
      {kGiven + Arguments{"--config", folder.Write("config.yaml", "mode: enforce")}});
  EXPECT_FALSE(webhook.Allows(Machine(kWrongId)));
  folder.Write("config.yaml", "mode: warn");
  EXPECT_TRUE(Eventually([&] { return webhook.Allows(Machine(kWrongId)); }));
  double failures = 0;
  for (const char* broken :
       {"mode: enf", "", "\n", "# generated\n---\n", "teardown: [{preset: IngressController}]"}) {
    folder.Write("config.yaml", broken);
    ++failures;
    EXPECT_TRUE(Eventually(
        [&] { return webhook.Metric(R"(reload_failures_total{file="config"})") == failures; }));
    EXPECT_TRUE(webhook.Allows(Machine(kWrongId)));
  }
}

TEST(ServerTls, OldVersionsAndCiphersAreRefused) {
  const Webhook usual({kGiven});
  const Webhook strict({kGiven + Arguments{"--tls-min-version", "1.3"}});
  const auto accepts = [](const Webhook& webhook, int version, const char* ciphers) {
    const ClientContext context(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
    SSL_CTX_set_security_level(context.get(), 0);
    SSL_CTX_set_max_proto_version(context.get(), version);
    SSL_CTX_set_cipher_list(context.get(), ciphers);
    return Wire(webhook.address()).Secure(context);
  };
  EXPECT_TRUE(accepts(usual, TLS1_2_VERSION, "ALL"));
  EXPECT_FALSE(accepts(usual, TLS1_1_VERSION, "ALL"));
  EXPECT_FALSE(accepts(usual, TLS1_2_VERSION, "ECDHE-ECDSA-AES128-SHA"));
  EXPECT_FALSE(accepts(strict, TLS1_2_VERSION, "ALL"));
  EXPECT_TRUE(accepts(strict, TLS1_3_VERSION, "ALL"));
}

TEST(ServerTls, AClientCaAdmitsOnlyItsCertificates) {
  const Scratch folder;
  IssueInto(folder.Path());
  const auto self_signed = [&](const std::string& name) {
    MustRun({"openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=" + name,
             "-keyout", folder.Path(name + ".key"), "-out", folder.Path(name + ".crt")});
    return KeyPair{Slurp(folder.Path(name + ".crt")), Slurp(folder.Path(name + ".key"))};
  };
  const KeyPair known = self_signed("known");
  const Webhook webhook(
      {kGiven + Arguments{"--client-ca-file", folder.Path("known.crt")}, folder.Path()});
  const auto status_with = [&](const KeyPair& identity) {
    Wire wire(webhook.address());
    wire.Secure(MakeClientContext(Slurp(folder.Path("ca.crt")), identity));
    return wire.Ask(PostText("/validate", ReviewOf(Machine()).dump())).status;
  };
  EXPECT_EQ(status_with(known), 200);
  EXPECT_EQ(status_with(self_signed("stranger")), 0);
  EXPECT_EQ(status_with({}), 0);
}

}  // namespace
}  // namespace clustermark::test::reload_test
