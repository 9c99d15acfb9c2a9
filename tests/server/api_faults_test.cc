// The faults that a real API server will not produce on demand come from a scripted one.
#include "http/listener.h"
#include "tests/support/test.h"
#include "tests/support/webhook.h"

namespace clustermark::test {
namespace {

class ScriptedApi {
 public:
  explicit ScriptedApi(std::vector<HttpReply> replies) : replies_(std::move(replies)) {
    listener_ = Must(Listener::Start({.address = {"127.0.0.1", 0},
                                      .max_connections = 8,
                                      .handle = [this](const HttpRequest&) { return Next(); }}));
  }

  std::string Kubeconfig() const {
    return folder_.Write(
        "kubeconfig",
        fmt::format("{{current-context: a, contexts: [{{name: a, context: {{cluster: a}}}}], "
                    "clusters: [{{name: a, cluster: {{server: 'http://{}'}}}}]}}",
                    listener_->address().ToString()));
  }

  std::size_t calls() const { return calls_; }

 private:
  // The last reply is repeated.
  HttpReply Next() { return replies_[std::min(calls_++, replies_.size() - 1)]; }

  Scratch folder_;
  const std::vector<HttpReply> replies_;
  std::atomic<std::size_t> calls_ = 0;
  std::unique_ptr<Listener> listener_;
};

HttpReply Listing(const std::string& id) {
  return {200,
          Set(ListOf(json::array({Infrastructure(id)})), "/metadata/resourceVersion", "1").dump()};
}

TEST(ServerApiFaults, ItOutlastsThrottlingCompactionAndBadIds) {
  const ScriptedApi api({{429, "slow down"},
                         {200, Infrastructure().dump()},
                         Listing(kId),
                         {200, R"({"type": "ERROR", "object": {"code": 410, "message": "too old"}})"
                               "\n"},
                         {429, "slow down"},
                         Listing(""),
                         {410, "gone"},
                         Listing("next-id"),
                         {200, ""}});
  const Webhook webhook({{"--kubeconfig", api.Kubeconfig(), "--audit-interval", "0"}});
  EXPECT_TRUE(webhook.Logs("too old"));
  EXPECT_TRUE(webhook.Allows(Machine()));
  EXPECT_FALSE(webhook.Allows(Machine(kWrongId)));
  EXPECT_TRUE(webhook.Logs("the infrastructure name is empty"));
  EXPECT_TRUE(Eventually([&] { return webhook.Allows(Machine("next-id")); }));
  // With no back-off, watches that end at once would number thousands.
  std::this_thread::sleep_for(1s);
  EXPECT_LT(api.calls(), 15);
}

}  // namespace
}  // namespace clustermark::test
