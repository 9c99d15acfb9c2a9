// Tells the admin of a teardown that cannot finish, in the log and as a Warning Event on the
// parent. A terminating namespace takes no Event, which stops nothing.
#pragma once

#include <span>
#include <stop_token>
#include <string>

#include "kube/object_meta.h"
#include "teardown/reconciler.h"

namespace clustermark {

// The parent is waiting for kinds that cannot be listed.
void ReportBlocked(const TeardownContext& context, const ObjectMeta& parent,
                   std::span<const std::string> kinds, const std::stop_token& stop);

// The parent is released at its deadline.
void ReportLeftovers(const TeardownContext& context, const ObjectMeta& parent,
                     std::span<const std::string> left, const std::stop_token& stop);

}  // namespace clustermark
