#include "explain/steps.h"
#include <algorithm>
#include "base/text.h"
#include "explain/target.h"

namespace clustermark {
namespace {

// A longer command is hard to read before running it.
constexpr std::size_t kMostObjectsInCommand = 20;

}  // namespace

std::string ReleaseCommand(std::span<const ObjectMeta* const> objects, std::string_view finalizer) {
  std::string command = "clustermark release";
  for (const ObjectMeta* const object : objects) command += " " + ReferenceTo(*object);
  return command + NamespaceFlag(*objects.front()) + " --finalizer " + ShellWord(finalizer);
}

std::vector<RepairStep> StepsOf(const ExplainedCause& cause, const Explanation& explanation,
                                std::string_view cluster_arguments) {
  std::vector<RepairStep> steps = cause.cause.steps;
  std::map<std::pair<std::string_view, std::string_view>, std::vector<const ObjectMeta*>> batches;
  for (const auto& [index, finalizer] : cause.releases) {
    const ObjectMeta& object = explanation.objects()[index].meta();
    batches[{finalizer, object.name_space}].push_back(&object);
  }
  for (const auto& [key, objects] : batches) {
    for (const auto batch : objects | std::views::chunk(kMostObjectsInCommand))
      steps.push_back({fmt::format("If forced, leaks: {}.", WhatLeaks(key.first)),
                       ReleaseCommand(batch, key.first), true});
  }
  std::ranges::stable_partition(steps, [](const RepairStep& step) { return !step.is_force; });
  for (RepairStep& step : steps) {
    if (!step.command.empty()) step.command += cluster_arguments;
    if (!step.then.empty())
      step.command += fmt::format(" && {}{}", std::exchange(step.then, ""), cluster_arguments);
  }
  return steps;
}

HeldObjects::HeldObjects(const Explanation& explanation) {
  for (const auto& [index, object] : std::views::enumerate(explanation.objects())) {
    if (!object.meta().deleted_at) continue;
    for (const std::size_t other : object.waits_on) waiters_.emplace(other, index);
  }
}

std::vector<std::size_t> HeldObjects::Of(const ExplainedCause& cause) const {
  std::vector<std::size_t> held = cause.objects;
  std::set<std::size_t> seen(std::from_range, held);
  for (std::size_t i = 0; i < held.size(); ++i) {
    for (auto [waiter, end] = waiters_.equal_range(held[i]); waiter != end; ++waiter) {
      if (seen.insert(waiter->second).second) held.push_back(waiter->second);
    }
  }
  return held;
}

}  // namespace clustermark
