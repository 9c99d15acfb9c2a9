#include "teardown/controller.h"

#include <algorithm>

#include "kube/watch.h"
#include "kube/writes.h"
#include "model/names.h"
#include "system/threads.h"
#include "teardown/children.h"
#include "teardown/plan.h"

namespace clustermark {

namespace {

void Watch(const TeardownContext& context, const Collection& collection, const std::string& labels,
           const std::function<void(const Resource&, Json, bool)>& on_change,
           const std::function<void()>& on_relist, const std::stop_token& stop) {
  std::string last_error;
  const auto on_error = [&](const ApiError& error) {
    if (std::exchange(last_error, error.message) == error.message || stop.stop_requested()) return;
    context.log.Warn("teardown cannot watch a kind",
                     {{"kind", collection.kind}, {"error", error.message}});
  };
  // The kind's version may be withdrawn, and must then be found again.
  for (Backoff backoff; !stop.stop_requested(); Sleep(stop, backoff.Next())) {
    auto query = QueryFor(*context.client, collection, stop);
    if (!query) {
      on_error(query.error());
      continue;
    }
    query->labels = labels;
    ListAndWatch(*context.client, *query,
                 {on_relist, std::bind_front(on_change, query->resource), on_error, true}, stop);
  }
}

// Feeds one entry's reconciler from watches, until it is stopped.
void RunTeardown(const TeardownEntry& entry, const TeardownContext& context,
                 const std::stop_token& stop) {
  const auto reconciler = Reconciler::Create(entry, context, stop);
  Notifier wakeup;
  std::vector<std::jthread> watches;
  const auto watch = [&](const auto&... arguments) {
    watches.push_back(StartJob("teardown watch", context.log,
                               std::bind_front(Watch, std::cref(context), arguments...)));
  };
  const auto on_parent = [&](const Resource& resource, Json object, bool deleted) {
    if (reconciler->OnParent(resource, object, deleted)) wakeup.Notify();
  };
  watch(entry.parent, std::string(), on_parent, [&] { reconciler->ForgetParents(); });
  for (const ChildSelector& child : entry.children) {
    const auto on_child = [&](const Resource&, Json object, bool) {
      if (reconciler->OnChild(child, object)) wakeup.Notify();
    };
    if (!entry.retired) watch(child.collection, child.owner_label, on_child, [] {});
  }
  for (Duration wait = std::chrono::hours(1); wakeup.Wait(stop, wait);) {
    wait = reconciler->Reconcile();
    // A replica that has not yet seen `retired` puts each finalizer straight back.
    if (entry.retired) Sleep(stop, std::chrono::seconds(5));
  }
}

}  // namespace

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
  KubeApi& client = *context_.client;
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
