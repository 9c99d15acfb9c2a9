#include <tuple>

#include "base/text.h"
#include "tests/support/test.h"
#include "tests/support/webhook.h"

namespace clustermark::test {
namespace {

const Arguments kGiven = {"--infrastructure-name", kId};

TEST(ServerRequests, BadOnesGetA4xxThatNamesTheCause) {
  const Webhook webhook({kGiven});
  const std::string good = ReviewOf(Machine()).dump();
  const std::string head = "POST /validate HTTP/1.1\r\nHost: a\r\n";
  const std::vector<std::tuple<std::string, int, std::string>> cases = {
      {PostText("/validate", ""), 400, "the body is empty"},
      {PostText("/validate", "{"), 400, "not valid JSON"},
      {PostText("/validate", "[]"), 400, "kind is missing"},
      {PostText("/mutate", "{\"a\": \"\xFF\"}"), 400, "not valid UTF-8"},
      {PostText("/mutate", std::string(500'000, '[') + std::string(500'000, ']')), 400,
       "nested deeper"},
      {PostText("/validate", good, "Content-Encoding: gzip\r\n"), 415, "compressed"},
      {PostText("/validate", good, "Range: bytes=0-5\r\n"), 400, "Range"},
      {PostText("/validate", good, "Content-Length: 1\r\n"), 400, ""},
      {head + "Transfer-Encoding: chunked\r\n\r\n", 411, "chunked"},
      {head + "Content-Length: 8388609\r\n\r\n", 413, "the limit is 8388608"},
      {PostText("/other", good), 404, "/mutate and /validate"},
      {"GET /validate HTTP/1.1\r\nHost: a\r\n\r\n", 405, "POST"},
      {"nonsense\r\n\r\n", 400, ""},
  };
  for (const auto& [request, status, cause] : cases) {
    const WireReply reply = webhook.Connect()->Ask(request);
    EXPECT_EQ(reply.status, status) << request.substr(0, 200);
    EXPECT_THAT(reply.body, HasSubstr(cause));
  }
  EXPECT_TRUE(webhook.Allows(Machine()));
  EXPECT_EQ(webhook.Metric(R"(refused_requests_total{code="413"})"), 1);
}

TEST(ServerRequests, AnyFieldOfAnyTypeGetsAVerdictOrARefusal) {
  const Webhook webhook({kGiven});
  const json review = ReviewOf(Machine(), Machine());
  std::set<std::string> pointers;
  for (const json flat = review.flatten(); const auto& leaf : flat.items()) {
    for (json::json_pointer at(leaf.key()); !at.empty(); at = at.parent_pointer())
      pointers.insert(at.to_string());
  }
  for (const std::string& pointer : pointers) {
    for (const json& odd : {json(), json(1.5), json("x"), json::array({1}), json::object()}) {
      for (const char* path : {"/mutate", "/validate"}) {
        ASSERT_THAT(webhook.Post(path, Set(review, pointer, odd).dump()).status,
                    testing::AnyOf(200, 400))
            << pointer << " = " << odd;
      }
    }
  }
}

TEST(ServerRequests, TheLargestReviewIsJudged) {
  const Webhook webhook({kGiven});
  EXPECT_FALSE(webhook.Allows(
      Set(Machine(kWrongId), "/metadata/annotations/a", std::string(8'000'000, 'x'))));
}

TEST(ServerRequests, DenialsAreLoggedAndCountedWithoutTheirBodies) {
  const Webhook webhook({kGiven});
  EXPECT_TRUE(webhook.Allows(Machine()));
  const json review =
      Set(ReviewOf(Machine(kWrongId), nullptr, "someone\n"), "/request/userInfo/groups/0",
          "system:serviceaccounts:openshift-machine-api");
  webhook.Review("/validate", review);
  ASSERT_TRUE(webhook.Logs("denied"));
  const std::string log = webhook.Log();
  const auto lines = Split(Trim(log), '\n');
  ASSERT_EQ(lines.size(), 2) << log;
  const json line = json::parse(lines[1]);
  EXPECT_EQ(line["message"], "denied");
  EXPECT_EQ(line["uid"], review["request"]["uid"]);
  EXPECT_EQ(line["requester"], "someone\\n");
  EXPECT_EQ(line["object"], "Machine openshift-machine-api/prod-x7k2p-worker");
  EXPECT_EQ(line["rule"], "cluster-id");
  EXPECT_THAT(log, Not(HasSubstr("gcp-cloud-credentials")));
  for (const char* series :
       {R"(reviews_total{kind="Machine",operation="CREATE",phase="validate",result="denied"})",
        R"(reviews_total{kind="Machine",operation="CREATE",phase="validate",result="allowed"})",
        R"(findings_total{rule="cluster-id",severity="deny"})", "controller_denials_total",
        R"(cluster_info{id="prod-x7k2p",platform=""})"}) {
    EXPECT_EQ(webhook.Metric(series), 1) << series;
  }
  EXPECT_EQ(webhook.Metric(R"(review_duration_seconds_count{phase="validate"})"), 2);
}

TEST(ServerRequests, AdmissionsAreLoggedAtDebugLevel) {
  const Webhook webhook({kGiven + Arguments{"--log-level", "debug", "--log-format", "text"}});
  webhook.Allows(Machine());
  EXPECT_TRUE(webhook.Logs(" debug admitted uid=\""));
}

TEST(ServerStart, NoIdNoStart) {
  const Scratch folder;
  IssueInto(folder.Path());
  const Arguments serve = {"serve",
                           "--listen",
                           "127.0.0.1:0",
                           "--tls-cert-file",
                           folder.Path("tls.crt"),
                           "--tls-private-key-file",
                           folder.Path("tls.key")};
  EXPECT_THAT(Clustermark(serve), Exits(2, "cannot learn the cluster's id"));
  EXPECT_THAT(Clustermark(serve + Arguments{"--infrastructure", "-"}, Infrastructure("").dump()),
              Exits(2, "is empty"));
  EXPECT_THAT(Clustermark(serve + kGiven + Arguments{"--config", "-"},
                          "teardown: [{preset: IngressController}]"),
              Exits(2, "teardown needs the cluster"));
  const Webhook untagged({{"--allow-untagged-cloud"}});
  EXPECT_THAT(untagged.Review("/validate", ReviewOf(Machine(kWrongId)))["warnings"].dump(),
              HasSubstr("neither checked"));
}

TEST(ServerStart, APortIsNotShared) {
  const Webhook first({kGiven});
  EXPECT_THAT([&] { Webhook({kGiven + Arguments{"--listen", first.address().ToString()}}); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("Address already in use")));
}

}  // namespace
}  // namespace clustermark::test
