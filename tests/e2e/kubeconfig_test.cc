#include <sys/socket.h>

#include <atomic>
#include <future>

#include "base/text.h"
#include "tests/e2e/e2e.h"
#include "tests/support/relay.h"

namespace clustermark::test {
namespace {

class Kubeconfigs : public OnCluster {
 protected:
  static Outcome Ask(const std::string& kubeconfig, const Arguments& more = {}) {
    return Execute(Arguments{kBinary, "leaks"} + more, "", {"KUBECONFIG=" + kubeconfig});
  }

  const testing::Matcher<Outcome> works = Exits(0, kMark);
  const json admin = Admin();
  const Scratch folder;
};

TEST_F(Kubeconfigs, ClientCertificatesAsFilesOrData) {
  MustRun({"env", "-C", cluster.Path("tls"), "openssl", "req", "-x509", "-newkey", "rsa:2048",
           "-nodes", "-subj", "/O=system:masters/CN=admin", "-CA", "ca.crt", "-CAkey", "ca.key",
           "-keyout", "me.key", "-out", "me.crt"});
  EXPECT_THAT(Ask(cluster.KubeconfigFor(
                  {{"client-certificate", "tls/me.crt"}, {"client-key", "tls/me.key"}})),
              works);
  const auto data = [&](const std::string& name) {
    return EncodeBase64(Slurp(cluster.Path("tls/" + name)));
  };
  EXPECT_THAT(
      Ask(cluster.KubeconfigFor(
          {{"client-certificate-data", data("me.crt")}, {"client-key-data", data("me.key")}},
          {{"certificate-authority", nullptr}, {"certificate-authority-data", data("ca.crt")}})),
      works);
}

TEST_F(Kubeconfigs, TheServerIsVerifiedUnlessToldOtherwise) {
  IssueInto(folder.Path());
  for (const json& change :
       {json{{"certificate-authority", folder.Path("ca.crt")}},
        json{{"certificate-authority", nullptr}}, json{{"tls-server-name", "other.example.com"}}}) {
    EXPECT_THAT(Ask(cluster.KubeconfigFor(admin, change)),
                Exits(2, "its certificate is not trusted"))
        << change;
  }
  EXPECT_THAT(Ask(cluster.KubeconfigFor(
                  admin, {{"certificate-authority", nullptr}, {"insecure-skip-tls-verify", true}})),
              works);
}

TEST_F(Kubeconfigs, InAListTheFirstDefinitionWins) {
  const std::string first =
      folder.Write("first",
                   "current-context: mine\nusers: [{name: nobody, user: {token: expired}}]\n"
                   "contexts: [{name: mine, context: {cluster: local, user: nobody}}]");
  const std::string list =
      fmt::format("{}:{}:{}", folder.Path("absent"), first, cluster.Kubeconfig());
  EXPECT_THAT(Ask(list), Exits(2, "may have expired; log in again"));
  EXPECT_THAT(Ask(list, {"--context", "local"}), works);
  EXPECT_THAT(Ask(list, {"--context", "nope"}), Exits(2, R"(no context named "nope")"));
}

TEST_F(Kubeconfigs, TheTokenStandsInForAMissingTokenFile) {
  for (const std::string& file : {folder.Path("absent"), folder.Write("empty", "")}) {
    EXPECT_THAT(Ask(cluster.KubeconfigFor(Set(admin, "/tokenFile", file))), works);
    EXPECT_THAT(Ask(cluster.KubeconfigFor({{"tokenFile", file}})), Exits(2, "the token file"));
  }
}

TEST_F(Kubeconfigs, ExecPlugins) {
  const auto plugin = [&](const std::string& script) {
    const json credential = {{"status", admin}};
    return cluster.KubeconfigFor(
        {{"exec",
          {{"apiVersion", "client.authentication.k8s.io/v1"},
           {"command", "sh"},
           {"args", {"-c", script}},
           {"installHint", "Install the helper."},
           {"env", json::array({{{"name", "ANSWER"}, {"value", credential.dump()}}})}}}});
  };
  EXPECT_THAT(
      Ask(plugin(R"(echo "$KUBERNETES_EXEC_INFO" | grep -q ExecCredential && echo "$ANSWER")")),
      works);
  EXPECT_THAT(Ask(plugin("exit 3")), Exits(2, "exited with status 3. Install the helper."));
}

TEST_F(Kubeconfigs, AnExecPluginNeverEatsPipedManifests) {
  for (const std::string mode : {"Never", "IfAvailable", "Always"}) {
    const std::string kubeconfig = cluster.KubeconfigFor(
        {{"exec",
          {{"command", "sh"},
           {"interactiveMode", mode},
           {"args", {"-c", R"(cat >/dev/null; echo "$0")", json{{"status", admin}}.dump()}}}}});
    EXPECT_THAT(Clustermark({"check", "-", "--kubeconfig", kubeconfig}, Machine().dump()),
                mode == "Always" ? Exits(2, "needs a terminal") : Exits(0, "1 checked"));
  }
}

// Answers a CONNECT request, and gives it.
std::string AcceptTunnel(int socket) {
  std::string head(4096, '\0');
  recv(socket, head.data(), head.size(), 0);
  const std::string_view reply = "HTTP/1.1 200 OK\r\n\r\n";
  send(socket, reply.data(), reply.size(), 0);
  return head;
}

TEST_F(Kubeconfigs, AProxy) {
  std::atomic<int> tunnels = 0;
  const Address server = Must(ParseAddress(cluster.client().server()));
  const Relay proxy([&](int socket) {
    tunnels += AcceptTunnel(socket).starts_with("CONNECT " + server.ToString()) ? 1 : 0;
    return Address(server);
  });
  EXPECT_THAT(
      Ask(cluster.KubeconfigFor(admin, {{"proxy-url", "http://" + proxy.address().ToString()}})),
      works);
  EXPECT_EQ(tunnels, 1);
}

TEST_F(Kubeconfigs, OnlyTheProxySeesItsPassword) {
  const auto tls = Must(
      MakeServerTls({{Slurp(cluster.Path("tls/tls.crt")), Slurp(cluster.Path("tls/tls.key"))}}));
  std::promise<std::string> at_proxy;
  std::promise<std::string> at_server;
  // It stands at both ends of the tunnel, since a real API server does not show its headers.
  const Relay proxy([&](int socket) {
    at_proxy.set_value(AcceptTunnel(socket));
    const Owned<SSL, SSL_free> session(SSL_new(tls->context.get()));
    std::string head(4096, '\0');
    SSL_set_fd(session.get(), socket);
    SSL_accept(session.get());
    SSL_read(session.get(), head.data(), static_cast<int>(head.size()));
    at_server.set_value(head);
    const std::string_view reply = "HTTP/1.1 403 No\r\nContent-Length: 0\r\n\r\n";
    SSL_write(session.get(), reply.data(), static_cast<int>(reply.size()));
    return Address{"127.0.0.1", 0};
  });
  ASSERT_THAT(Ask(cluster.KubeconfigFor(
                  admin, {{"proxy-url", "http://me:secret@" + proxy.address().ToString()}})),
              Exits(2, "403"));
  EXPECT_THAT(at_proxy.get_future().get(), HasSubstr(EncodeBase64("me:secret")));
  EXPECT_THAT(at_server.get_future().get(), AllOf(HasSubstr("Bearer"), Not(HasSubstr("Proxy-"))));
}

TEST_F(Kubeconfigs, ADroppedReadIsRepeatedButNoWrite) {
  const Address server = Must(ParseAddress(cluster.client().server()));
  std::atomic<int> connections = 0;
  // Nothing listens on port 0, so two connections in three end unanswered.
  const Relay flaky([&](int) { return ++connections % 3 == 0 ? server : Address{"127.0.0.1", 0}; });
  const KubeFlags flags{
      cluster.KubeconfigFor(admin, {{"server", "https://" + flaky.address().ToString()}})};
  EXPECT_THAT(Ask(flags.kubeconfig), works);
  int namespaces = 0;
  Must(Must(KubeClient::Connect(flags))
           ->List({.resource = {"v1", "Namespace", "namespaces", false}},
                  [&](Json) { ++namespaces; }));
  EXPECT_GT(namespaces, 4);
  EXPECT_FALSE(Must(KubeClient::Connect(flags))->Send({.method = "POST", .target = "/api"}));
  EXPECT_EQ(connections, 7);
}

TEST_F(Kubeconfigs, MissingRightsAndAPlainKubernetesAreNamed) {
  EXPECT_THAT(Ask(KubeconfigAs("visitor")), Exits(2, R"(User "visitor" cannot get)"));
  cluster.Delete(Infrastructure());
  EXPECT_THAT(Ask(cluster.Kubeconfig()), Exits(2, "does not look like OpenShift"));
  EXPECT_THAT(cluster.Clustermark({"explain", "ns/default"}), Exits(0, "Nothing is stuck."));
  cluster.Create(Infrastructure());
  cluster.SetStatus(Infrastructure());
}

}  // namespace
}  // namespace clustermark::test
