#include "teardown/controller.h"

#include <algorithm>

#include "kube/watch.h"
#include "kube/writes.h"
#include "model/names.h"
#include "system/job.h"
#include "system/threads.h"
#include "teardown/children.h"
#include "teardown/plan.h"

namespace clustermark {

void TeardownController::Apply(const std::vector<TeardownEntry>& entries) {
  if (is_running_ && entries == entries_) return;
  is_running_ = false;
  jobs_.clear();
  entries_ = entries;
  for (const TeardownEntry& entry : entries_) {
    if (!std::ranges::contains(known_, entry.parent)) known_.push_back(entry.parent);
    jobs_.push_back(
        StartJob("teardown", context_.log, std::bind_front(RunTeardown, entry, context_)));
  }
  for (const Collection& kind : known_) {
    jobs_.push_back(StartJob("teardown sweep", context_.log,
                             std::bind_front(&TeardownController::FreeAbandoned, this, kind)));
  }
  is_running_ = true;
}

void TeardownController::FreeAbandoned(const Collection& kind, const std::stop_token& stop) const {
  KubeClient& client = *context_.client;
  const auto sweep = [&](Query query) -> ApiResult<> {
    std::vector<ObjectMeta> abandoned;
    const auto collect = [&](Json object) {
      ObjectMeta stored = ObjectMeta::Of(query.resource, object);
      if (IsAbandoned(stored, entries_)) abandoned.push_back(std::move(stored));
    };
    query.name_space.clear();
    auto listed = client.List(query, collect, stop);
    if (!listed && listed.error().Forbidden()) {
      query.name_space = kind.name_space;
      listed = client.List(query, collect, stop);
    }
    if (!listed) return Propagate(listed);
    ApiResult<> outcome;
    for (const ObjectMeta& object : abandoned) {
      const auto removed = RemoveFinalizer(client, object, kTeardownFinalizer, stop);
      if (!removed) outcome = Propagate(removed);
    }
    return outcome;
  };
  for (Backoff backoff; !stop.stop_requested(); Sleep(stop, backoff.Next())) {
    const ApiResult<> swept = QueryFor(client, kind, stop).and_then(sweep);
    if (swept || swept.error().NotFound()) return;
    if (swept.error().IsTransient()) continue;
    context_.log.Warn("our finalizer may be left on a kind; run clustermark doctor",
                      {{"kind", kind.kind}, {"error", swept.error().message}});
    return;
  }
}

}  // namespace clustermark
