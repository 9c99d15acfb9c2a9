#include "teardown/worker.h"

#include <algorithm>
#include <ranges>
#include <thread>

#include <fmt/ranges.h>

#include "kube/discovery.h"
#include "kube/watch.h"
#include "kube/writes.h"
#include "model/names.h"
#include "system/job.h"
#include "system/threads.h"
#include "teardown/children.h"
#include "teardown/event.h"
#include "teardown/plan.h"

namespace clustermark {
namespace {

using Clock = std::chrono::system_clock;

// How long one parent's deletes may hold up the others' next steps.
constexpr auto kTimeSlice = std::chrono::milliseconds(100);

// One pass over a parent's children, which may take several slices.
struct Sweep {
  // Just before the children were listed.
  Time listed_at;
  // Listed, and not yet told to go.
  std::vector<ObjectMeta> pending;
  Leftovers left;
  // Kinds that the config or the server's rights keep from being listed.
  std::vector<std::string> faults;
  bool has_reported_faults = false;
};

// A parent that is owed a step.
struct Task {
  Parent parent;
  Time first_attempt;
  // Shared with the copy that Reconcile works on, and used only there.
  std::shared_ptr<Sweep> sweep = std::make_shared<Sweep>();
};

class Worker {
 public:
  Worker(const TeardownEntry& entry, const TeardownContext& context, std::stop_token stop)
      : entry_(entry), context_(context), client_(*context.client), stop_(std::move(stop)) {}

  void Run() {
    std::vector<std::jthread> watches;
    const auto start = [&](const std::function<void(const std::stop_token&)>& watch) {
      watches.push_back(StartJob("teardown watch", context_.log, watch));
    };
    start([this](const std::stop_token& stop) {
      const auto forget = [this] {
        const std::scoped_lock lock(mutex_);
        tasks_.clear();
      };
      Watch(entry_.parent, "", std::bind_front(&Worker::OnParent, this), forget, stop);
    });
    for (const ChildSelector& child : entry_.children) {
      if (entry_.retired) break;
      start([&](const std::stop_token& stop) {
        const auto on_change = [&](const Resource&, Json object, bool) { OnChild(child, object); };
        Watch(child.collection, child.owner_label, on_change, [] {}, stop);
      });
    }
    Duration wait = std::chrono::hours(1);
    while (notifier_.Wait(stop_, wait)) {
      wait = Reconcile();
      // A replica that has not yet seen `retired` puts each finalizer straight back.
      if (entry_.retired) Sleep(stop_, std::chrono::seconds(5));
    }
  }

 private:
  void Watch(const Collection& collection, const std::string& labels,
             const std::function<void(const Resource&, Json, bool)>& on_change,
             const std::function<void()>& on_relist, const std::stop_token& stop) {
    std::string last_error;
    const auto on_error = [&](const ApiError& error) {
      if (std::exchange(last_error, error.message) == error.message || stop.stop_requested())
        return;
      context_.log.Warn("teardown cannot watch a kind",
                        {{"kind", collection.kind}, {"error", error.message}});
    };
    Backoff backoff;
    do {
      auto query = QueryFor(client_, collection, stop);
      if (!query) {
        on_error(query.error());
        continue;
      }
      query->labels = labels;
      // The kind's version may be withdrawn, and must then be found again.
      ListAndWatch(client_, *query,
                   {.on_relist = on_relist,
                    .on_change = std::bind_front(on_change, query->resource),
                    .on_error = on_error,
                    .ends_when_not_served = true},
                   stop);
    } while (Sleep(stop, backoff.Next()));
  }

  void OnParent(const Resource& resource, Json object, bool deleted) {
    Parent parent = PlanParent(entry_, resource, object);
    const std::scoped_lock lock(mutex_);
    if (deleted || parent.step == Step::kNothing) {
      tasks_.erase(parent.stored.name);
      return;
    }
    Task& task = tasks_[parent.stored.name];
    if (task.parent.stored.uid != parent.stored.uid || task.parent.step != parent.step) task = {};
    task.parent = std::move(parent);
    notifier_.Notify();
  }

  void OnChild(const ChildSelector& selector, Json child) {
    const std::scoped_lock lock(mutex_);
    if (tasks_.contains(child["metadata"]["labels"][selector.owner_label].Text()))
      notifier_.Notify();
  }

  std::vector<Task> TakeSnapshot() {
    const std::scoped_lock lock(mutex_);
    for (Task& task : tasks_ | std::views::values) {
      if (task.first_attempt == Time()) task.first_attempt = Clock::now();
    }
    return tasks_ | std::views::values | std::ranges::to<std::vector>();
  }

  // Gives how long to wait if no watch has news.
  Duration Reconcile() {
    const std::vector<Task> tasks = TakeSnapshot();
    StartSweeps(tasks);
    ParallelFor(tasks.size(), kCallsAtOnce, [&](std::size_t i) {
      if (!stop_.stop_requested()) Perform(tasks[i]);
    });

    const std::scoped_lock lock(mutex_);
    if (tasks_.empty()) {
      retry_.Reset();
      return std::chrono::hours(1);
    }
    Duration wait = retry_.Next();
    for (const Task& task : tasks_ | std::views::values) {
      if (task.parent.step != Step::kDeleteChildren) continue;
      if (!task.sweep->pending.empty()) return {};
      for (const Time deadline : {Deadline(task, false), Deadline(task, true)}) {
        if (deadline <= task.sweep->listed_at) continue;
        wait = std::min(wait, std::chrono::ceil<Duration>(deadline - Clock::now()));
      }
    }
    return wait;
  }

  // Lists the children of the dying parents that are not in the middle of a sweep.
  void StartSweeps(const std::vector<Task>& tasks) {
    std::map<std::string, Sweep*> due;
    for (const auto& [parent, first_attempt, sweep] : tasks) {
      if (parent.step == Step::kDeleteChildren && sweep->pending.empty()) {
        due[parent.stored.name] = sweep.get();
      }
    }
    if (due.empty()) return;
    const Time now = Clock::now();
    Children children =
        ListChildren(client_, entry_, {std::from_range, std::views::keys(due)}, stop_);
    for (const auto& [name, sweep] : due) {
      sweep->listed_at = now;
      sweep->left = children.unread;
      sweep->faults = children.faults;
      for (ObjectMeta& child : children.of[name]) {
        if (child.deleted_at) {
          sweep->left.names.push_back(child.Describe());
        } else {
          sweep->pending.push_back(std::move(child));
        }
      }
    }
  }

  // While deletes remain to be sent, the deadline counts from this server's first attempt.
  Time Deadline(const Task& task, bool worth_retrying) const {
    const Time deleted_at = task.parent.stored.deleted_at.value_or(Time());
    return GiveUpAt(entry_, worth_retrying ? task.first_attempt : deleted_at, task.first_attempt);
  }

  void Perform(const Task& task) {
    const ObjectMeta& parent = task.parent.stored;
    ApiResult<bool> done = true;
    const auto finished = [](bool /*changed*/) { return true; };
    if (task.parent.step == Step::kAddFinalizer) {
      done = AddFinalizer(client_, parent, kTeardownFinalizer, stop_).transform(finished);
    } else if (task.parent.step == Step::kRemoveFinalizer) {
      done = RemoveFinalizer(client_, parent, kTeardownFinalizer, stop_).transform(finished);
    } else {
      done = TearDown(task);
    }
    if (!done && !stop_.stop_requested()) {
      context_.log.Warn("teardown will try again",
                        {{"object", parent.Describe()}, {"error", done.error().message}});
    }
    const std::scoped_lock lock(mutex_);
    const auto found = tasks_.find(parent.name);
    if (done.value_or(false) && found != tasks_.end() &&
        found->second.parent.stored.version == parent.version) {
      tasks_.erase(found);
    }
  }

  // False while it waits for children.
  ApiResult<bool> TearDown(const Task& task) {
    const ObjectMeta& parent = task.parent.stored;
    Sweep& sweep = *task.sweep;
    if (!sweep.faults.empty() && !std::exchange(sweep.has_reported_faults, true)) {
      ReportBlocked(context_, parent, sweep.faults, stop_);
    }
    if (!sweep.pending.empty()) {
      const auto still_due = DeleteSome(parent, sweep);
      if (!still_due.value_or(false)) {
        sweep.pending.clear();
        return still_due;
      }
      if (!sweep.pending.empty()) return false;
    }
    const Leftovers& left = sweep.left;
    const bool is_clear = left.names.empty();
    if (!is_clear && sweep.listed_at < Deadline(task, left.worth_retrying)) return false;
    if (!is_clear) ReportLeftovers(context_, parent, left.names, stop_);
    const auto removed = RemoveFinalizer(client_, parent, kTeardownFinalizer, stop_);
    if (!removed) return removed;
    if (*removed) {
      context_.log.Info("released a parent", {{"object", parent.Describe()}});
      context_.on_release(!is_clear);
    }
    return true;
  }

  // False if the parent no longer calls for it.
  ApiResult<bool> DeleteSome(const ObjectMeta& parent, Sweep& sweep) {
    // The parent is read after its children were listed. If it is still this one, they cannot
    // belong to a successor of the same name.
    const auto current = client_.Get(parent.Path(), stop_);
    if (!current) return current.error().NotFound() ? ApiResult<bool>(false) : Propagate(current);
    const Parent now = PlanParent(entry_, parent.resource, current->root());
    if (now.stored.uid != parent.uid || now.step != Step::kDeleteChildren) return false;

    for (const Time end = Clock::now() + kTimeSlice; !sweep.pending.empty() && Clock::now() < end;
         sweep.pending.pop_back()) {
      const ObjectMeta& child = sweep.pending.back();
      std::string& name = sweep.left.names.emplace_back(child.Describe());
      // A child that changed after the list may have been given to another parent.
      const auto deleted = Delete(client_, child, {.only_unchanged = true}, stop_);
      if (deleted) continue;
      if (deleted.error().IsTransient()) sweep.left.worth_retrying = true;
      name += fmt::format(" ({})", deleted.error().message);
    }
    return true;
  }

  const TeardownEntry& entry_;
  const TeardownContext& context_;
  KubeClient& client_;
  const std::stop_token stop_;
  Notifier notifier_;
  Backoff retry_;
  std::mutex mutex_;
  // By name. Needs the mutex.
  std::map<std::string, Task, std::less<>> tasks_;
};

}  // namespace

void RunTeardown(const TeardownEntry& entry, const TeardownContext& context,
                 const std::stop_token& stop) {
  Worker(entry, context, stop).Run();
}

}  // namespace clustermark
