// What teardown owes a parent. It is decided from the stored object alone, so replicas need no
// leader and a restart loses nothing.
#pragma once

#include <span>

#include "kube/object_meta.h"
#include "policy/teardown_config.h"

namespace clustermark {

enum class Step { kNothing, kAddFinalizer, kRemoveFinalizer, kDeleteChildren };

struct Parent {
  ObjectMeta meta;
  Step step = Step::kNothing;
};

// For an object in the entry's scope.
Parent PlanParent(const TeardownEntry& entry, const Resource& resource, Json object);

// When to stop waiting for children. Past the entry's deadline they still get a moment from the
// first attempt, because another finalizer may have used up all the time.
Time GiveUpAt(const TeardownEntry& entry, Time deleted_at, Time first_attempt);

// It has our finalizer, and no entry would ever take that off.
bool IsAbandoned(const ObjectMeta& object, std::span<const TeardownEntry> entries);

}  // namespace clustermark
