// Keeps a webhook busy from several pooled connections, as an API server does: it reconnects only
// when told to close, and never retries.
#pragma once

#include <atomic>
#include <thread>
#include <vector>

#include "tests/support/webhook.h"

namespace clustermark::test {

class Load {
 public:
  // A connection that is told to close ends its thread.
  Load(const Webhook& webhook, int connections) {
    for (int i = 0; i < connections; ++i) {
      threads_.emplace_back([this, &webhook](const std::stop_token& stop) { Send(webhook, stop); });
    }
    Eventually([&] { return answered > 10 * connections; });
  }

  void Stop() { threads_.clear(); }

  std::atomic<int> answered = 0;
  std::atomic<int> failed = 0;
  std::atomic<int> told_to_close = 0;

 private:
  void Send(const Webhook& webhook, const std::stop_token& stop) {
    const std::string request = PostText("/validate", ReviewOf(Machine()).dump());
    const auto wire = webhook.Connect();
    while (!stop.stop_requested()) {
      const WireReply reply = wire->Ask(request);
      ++(reply.status == 200 ? answered : failed);
      told_to_close += reply.Closes() ? 1 : 0;
      if (reply.status != 200 || reply.Closes()) return;
      std::this_thread::sleep_for(1ms);
    }
  }

  std::vector<std::jthread> threads_;
};

}  // namespace clustermark::test
