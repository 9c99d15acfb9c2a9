// Keeps up with a collection: lists it, watches it, and starts over after any failure.
#pragma once

#include <functional>
#include <stop_token>
#include "base/time.h"
#include "json/json.h"
#include "kube/api.h"

namespace clustermark {

// Doubles from a quarter of a second to half a minute, with jitter so that replicas spread out.
class Backoff {
 public:
  Duration Next();
  void Reset() { failures_ = 0; }

 private:
  int failures_ = 0;
};

struct Watcher {
  // A fresh list follows, which replaces all that was known.
  std::function<void()> on_relist = [] {};
  std::function<void(Json object, bool deleted)> on_change;
  std::function<void(const ApiError&)> on_error;
  bool ends_when_not_served = false;
};

// Returns when it is stopped or, with `ends_when_not_served`, when the kind is withdrawn.
void ListAndWatch(KubeApi& client, const Query& query, const Watcher& watcher,
                  const std::stop_token& stop);

}  // namespace clustermark
