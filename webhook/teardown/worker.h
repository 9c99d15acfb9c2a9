// Carries out one teardown entry. Watches only say where to look: whatever is deleted was read
// from the API server just before.
#pragma once

#include <functional>
#include <stop_token>

#include "kube/client.h"
#include "policy/teardown_config.h"
#include "system/log.h"

namespace clustermark {

struct TeardownContext {
  std::shared_ptr<KubeClient> client;
  const Log& log;
  // Hears of each parent whose teardown this server ended.
  std::function<void(bool timed_out)> on_release;
};

// Returns when stopped.
void RunTeardown(const TeardownEntry& entry, const TeardownContext& context,
                 const std::stop_token& stop);

}  // namespace clustermark
