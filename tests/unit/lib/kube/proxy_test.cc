#include "kube/proxy.h"

#include "tests/support/test.h"

namespace clustermark::test {
namespace {

std::string ProxyFor(const std::string& server, const std::string& no_proxy,
                     const std::string& given = "") {
  const auto chosen = ChooseProxy(Must(ParseUrl(server, "https")), given,
                                  {.https_proxy = "proxy.example.com:3128", .no_proxy = no_proxy});
  if (!chosen) return chosen.error();
  return chosen->transform([](const Url& url) { return url.address.ToString(); })
      .value_or("direct");
}

TEST(Proxy, FollowsNoProxy) {
  for (const char* rule : {"*", "example.com", ".example.com", "a.org, API.example.com:6443"}) {
    EXPECT_EQ(ProxyFor("api.example.com:6443", rule), "direct") << rule;
  }
  for (const char* rule : {"", "ample.com", "api.example.com:443", "192.0.2.0/24"}) {
    EXPECT_EQ(ProxyFor("api.example.com:6443", rule), "proxy.example.com:3128") << rule;
  }
  EXPECT_EQ(ProxyFor("192.0.2.7", "192.0.2.0/24"), "direct");
  EXPECT_EQ(ProxyFor("127.0.0.1", ""), "direct");
}

TEST(Proxy, TheKubeconfigWinsAndOtherSchemesAreNamed) {
  EXPECT_EQ(ProxyFor("api.example.com", "*", "http://own.example.com:8080"),
            "own.example.com:8080");
  EXPECT_THAT(ProxyFor("api.example.com", "", "socks5://own.example.com"),
              HasSubstr("\"socks5\" proxy is not supported"));
}

TEST(Proxy, AnErrorNeverQuotesThePassword) {
  EXPECT_THAT(ProxyFor("api.example.com", "", "http://me:secret/part@own.example.com"),
              AllOf(HasSubstr("%2F"), Not(HasSubstr("secret"))));
}

}  // namespace
}  // namespace clustermark::test
