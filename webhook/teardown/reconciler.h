// Carries out one teardown entry. Watches only say where to look: whatever is deleted was read
// from the API server just before.
#pragma once

#include <span>
#include <stop_token>
#include <string>
#include "kube/api.h"
#include "kube/object_meta.h"
#include "kube/resource.h"
#include "policy/teardown_config.h"
#include "system/log.h"

namespace clustermark {

struct TeardownContext {
  std::shared_ptr<KubeApi> client;
  const Log& log;
  // Hears of each parent whose teardown this server ended.
  std::function<void(bool timed_out)> on_release;
  std::function<Time()> now = std::chrono::system_clock::now;
};

class Reconciler {
 public:
  static std::unique_ptr<Reconciler> Create(const TeardownEntry& entry,
                                            const TeardownContext& context,
                                            const std::stop_token& stop);
  virtual ~Reconciler() = default;

  // The watches call these three, from any thread. True means that Reconcile has work.
  virtual bool OnParent(const Resource& resource, Json object, bool deleted) = 0;
  virtual bool OnChild(const ChildSelector& selector, Json child) = 0;
  virtual void ForgetParents() = 0;

  // Takes the next step for each parent. Gives how long to wait if no watch has news.
  virtual Duration Reconcile() = 0;
};

// The parent is waiting for kinds that cannot be listed.
void ReportBlocked(const TeardownContext& context, const ObjectMeta& parent,
                   std::span<const std::string> kinds, const std::stop_token& stop);

// The parent is released at its deadline.
void ReportLeftovers(const TeardownContext& context, const ObjectMeta& parent,
                     std::span<const std::string> left, const std::stop_token& stop);

}  // namespace clustermark
