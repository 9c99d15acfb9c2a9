#include "teardown/reconciler.h"
#include <algorithm>
#include <ranges>
#include "kube/discovery.h"
#include "kube/watch.h"
#include "kube/writes.h"
#include "model/names.h"
#include "system/threads.h"
#include "teardown/children.h"
#include "teardown/plan.h"

namespace clustermark {
namespace {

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

class EntryReconciler final : public Reconciler {
 public:
  EntryReconciler(const TeardownEntry& entry, const TeardownContext& context, std::stop_token stop)
      : entry_(entry), context_(context), client_(*context.client), stop_(std::move(stop)) {}

  bool OnParent(const Resource& resource, Json object, bool deleted) override {
    Parent parent = PlanParent(entry_, resource, object);
    const std::scoped_lock lock(mutex_);
    if (deleted || parent.step == Step::kNothing) {
      tasks_.erase(parent.meta.name);
      return false;
    }
    Task& task = tasks_[parent.meta.name];
    if (task.parent.meta.uid != parent.meta.uid || task.parent.step != parent.step) task = {};
    task.parent = std::move(parent);
    return true;
  }

  bool OnChild(const ChildSelector& selector, Json child) override {
    const std::scoped_lock lock(mutex_);
    return tasks_.contains(child["metadata"]["labels"][selector.owner_label].Text());
  }

  void ForgetParents() override {
    const std::scoped_lock lock(mutex_);
    tasks_.clear();
  }

  Duration Reconcile() override {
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
        wait = std::min(wait, std::chrono::ceil<Duration>(deadline - context_.now()));
      }
    }
    return wait;
  }

 private:
  std::vector<Task> TakeSnapshot() {
    const std::scoped_lock lock(mutex_);
    for (Task& task : tasks_ | std::views::values) {
      if (task.first_attempt == Time()) task.first_attempt = context_.now();
    }
    return tasks_ | std::views::values | std::ranges::to<std::vector>();
  }

  // Lists the children of the dying parents that are not in the middle of a sweep.
  void StartSweeps(const std::vector<Task>& tasks) {
    std::map<std::string, Sweep*> due;
    for (const auto& [parent, first_attempt, sweep] : tasks) {
      if (parent.step == Step::kDeleteChildren && sweep->pending.empty()) {
        due[parent.meta.name] = sweep.get();
      }
    }
    if (due.empty()) return;
    const Time now = context_.now();
    Children children =
        ListChildren(client_, entry_, {std::from_range, std::views::keys(due)}, stop_);
    for (const auto& [name, sweep] : due) {
      sweep->listed_at = now;
      sweep->left = children.unlisted;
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
    const Time deleted_at = task.parent.meta.deleted_at.value_or(Time());
    return GiveUpAt(entry_, worth_retrying ? task.first_attempt : deleted_at, task.first_attempt);
  }

  void Perform(const Task& task) {
    const ObjectMeta& parent = task.parent.meta;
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
        found->second.parent.meta.version == parent.version) {
      tasks_.erase(found);
    }
  }

  // False while it waits for children.
  ApiResult<bool> TearDown(const Task& task) {
    const ObjectMeta& parent = task.parent.meta;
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
    if (now.meta.uid != parent.uid || now.step != Step::kDeleteChildren) return false;

    for (const Time end = context_.now() + kTimeSlice;
         !sweep.pending.empty() && context_.now() < end; sweep.pending.pop_back()) {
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
  KubeApi& client_;
  const std::stop_token stop_;
  Backoff retry_;
  std::mutex mutex_;
  // By name. Needs the mutex.
  std::map<std::string, Task, std::less<>> tasks_;
};

}  // namespace

std::unique_ptr<Reconciler> Reconciler::Create(const TeardownEntry& entry,
                                               const TeardownContext& context,
                                               const std::stop_token& stop) {
  return std::make_unique<EntryReconciler>(entry, context, stop);
}

}  // namespace clustermark
