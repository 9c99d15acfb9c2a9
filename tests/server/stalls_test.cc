#include <poll.h>

#include <algorithm>

#include "http/listener.h"
#include "tests/support/load.h"
#include "tests/support/test.h"

namespace clustermark::test::stalls_test {
namespace {

const Arguments kGiven = {"--infrastructure-name", kId};

bool IsCut(const std::unique_ptr<Wire>& wire) {
  pollfd watched{wire->socket(), POLLRDHUP, 0};
  return poll(&watched, 1, 0) == 1;
}

TEST(ServerStalls, AThousandIdleSilentOrDrippingConnectionsStarveNobody) {
  const Webhook webhook({kGiven});
  const std::string request = PostText("/validate", ReviewOf(Machine()).dump());
  std::vector<std::unique_ptr<Wire>> idle;
  std::vector<std::unique_ptr<Wire>> silent(300);
  std::vector<std::unique_ptr<Wire>> dripping(300);
  for (int i = 0; i < 400; ++i)
    ASSERT_EQ(idle.emplace_back(webhook.Connect())->Ask(request).status, 200);
  for (auto& wire : dripping) wire = webhook.Connect();
  for (auto& wire : silent) wire = std::make_unique<Wire>(webhook.address());
  for (const auto& wire : dripping) wire->Send("POST /validate HTTP/1.1\r\nX-Slow: ");

  // Answered while the stalled ones are still there, not once they have been cut.
  EXPECT_FALSE(webhook.Allows(Machine(kWrongId)));
  EXPECT_EQ(webhook.Probe("/readyz").status, 200);
  EXPECT_FALSE(IsCut(dripping.back()));

  EXPECT_TRUE(Eventually([&] {
    for (const auto& wire : dripping) wire->Send("a");
    std::this_thread::sleep_for(200ms);
    return std::ranges::all_of(dripping, IsCut) && std::ranges::all_of(silent, IsCut);
  }));
  // The API server does not retry, so its pooled connections must outlast that deadline.
  for (const auto& wire : idle) ASSERT_EQ(wire->Ask(request).status, 200);
  EXPECT_EQ(webhook.Metric("open_connections"), 400);
}

TEST(ServerStalls, AReviewIsAnsweredWhileFortyStalledUploadsAreStillOpen) {
  const auto request_of = [](std::size_t size) {
    const json machine = Set(Machine(), "/metadata/annotations/a", std::string(size, 'x'));
    return PostText("/validate", ReviewOf(machine).dump());
  };
  for (const std::size_t size : {100'000, 1'000'000, 8'000'000}) {
    SCOPED_TRACE(size);
    const Webhook webhook({kGiven});
    const std::string start = request_of(size).substr(0, 70'000);
    std::vector<std::unique_ptr<Wire>> stalled(40);
    for (auto& wire : stalled) wire = webhook.Connect();
    for (const auto& wire : stalled) wire->Send(start);
    EXPECT_EQ(webhook.Connect()->Ask(request_of(100'000)).status, 200);
    // Had it waited for their deadline, nearly all of them would have been refused by now.
    EXPECT_LT(webhook.Metric(R"(refused_requests_total{code="408"})"), size == 100'000 ? 1 : 30);
    EXPECT_EQ(webhook.Connect()->Ask(request_of(1'500'000)).status, 200);
    for (const auto& wire : stalled) EXPECT_EQ(wire->ReadReply().status, 408);
  }
}

TEST(ServerStalls, AtTheCapTheLongestIdleConnectionMakesRoomAndUnusedOnesFirst) {
  const std::string request = "GET / HTTP/1.1\r\nHost: a\r\n\r\n";
  std::atomic<int> evictions = 0;
  const auto listener =
      Must(Listener::Start({.address = {"127.0.0.1", 0},
                            .max_connections = 3,
                            .handle = [](const HttpRequest&) { return HttpReply(); },
                            .on_eviction = [&] { ++evictions; }}));
  const auto connect = [&](bool asks) {
    auto wire = std::make_unique<Wire>(listener->address());
    EXPECT_TRUE(!asks || wire->Ask(request).status == 200);
    // Longer than a new connection is spared for.
    std::this_thread::sleep_for(200ms);
    return wire;
  };
  const auto oldest = connect(true);
  const auto newer = connect(true);
  const auto unused = connect(false);
  const auto fourth = connect(true);
  EXPECT_TRUE(IsCut(unused));
  EXPECT_FALSE(IsCut(oldest));
  const auto fifth = connect(true);
  EXPECT_TRUE(IsCut(oldest));
  EXPECT_FALSE(IsCut(newer));
  EXPECT_EQ(evictions, 2);
}

TEST(ServerStalls, AFullPortOfSilentConnectionsLocksNobodyOut) {
  if (kIsSanitized) GTEST_SKIP() << "silent connections would time out before the port is full";
  const Webhook webhook({kGiven});
  const std::string request = PostText("/validate", ReviewOf(Machine()).dump());
  const auto pooled = webhook.Connect();
  ASSERT_EQ(pooled->Ask(request).status, 200);
  std::vector<std::unique_ptr<Wire>> silent(1100);
  for (auto& wire : silent) wire = std::make_unique<Wire>(webhook.address());
  EXPECT_EQ(webhook.Connect()->Ask(request).status, 200);
  EXPECT_EQ(pooled->Ask(request).status, 200);
  EXPECT_EQ(webhook.Metric("evicted_connections_total"), 1102 - 1024);
}

TEST(ServerStalls, ABlockedLogHoldsUpNoDenialAndNoExit) {
  // The log's reader passes one line on, and reads no more until the server has gone.
  Webhook webhook(
      {.arguments = kGiven + Arguments{"--shutdown-delay", "0"},
       .wrapper = {"bash", "-c",
                   R"(exec "$@" 2> >(head -n 1 >&2; while [ -d /proc/$$ ]; do sleep 0.2; done))",
                   "bash"}});
  const std::string request = PostText("/validate", ReviewOf(Machine(kWrongId)).dump());
  const auto wire = webhook.Connect();
  for (int i = 0; i < 3000; ++i) ASSERT_EQ(wire->Ask(request).status, 200);
  EXPECT_GT(webhook.Metric("log_lines_dropped_total"), 0);
  webhook.process().Signal(SIGTERM);
  EXPECT_TRUE(Eventually([&] { return webhook.process().HasExited(); }));
}

TEST(ServerDrain, AnswersEverythingAndExitsCleanly) {
  Webhook webhook({kGiven + Arguments{"--shutdown-delay", "2s"}});
  const auto idle = webhook.Connect();
  const auto slow = webhook.Connect();
  const std::string request = PostText("/validate", ReviewOf(Machine()).dump());
  Load load(webhook, 8);
  slow->Send(request.substr(0, 500));
  webhook.process().Signal(SIGTERM);
  EXPECT_TRUE(Eventually([&] { return webhook.Probe("/readyz").status == 503; }));
  EXPECT_EQ(webhook.Probe("/healthz").status, 200);
  EXPECT_TRUE(Eventually([&] { return load.told_to_close == 8; }));

  // The listener has gone, and a request that began before is still finished.
  EXPECT_TRUE(Eventually([&] { return IsCut(idle); }));
  EXPECT_EQ(slow->Ask(request.substr(500)).status, 200);
  EXPECT_EQ(webhook.process().Wait().status, 0);
  EXPECT_EQ(load.failed, 0);
}

}  // namespace
}  // namespace clustermark::test::stalls_test
