// Tells the admin what a parent left behind at its deadline.
#pragma once

#include <span>
#include <string>

#include "kube/stored.h"
#include "teardown/worker.h"

namespace clustermark {

// In the log and as a Warning Event. A terminating namespace takes no Event, which stops nothing.
void ReportLeftovers(const TeardownContext& context, const Stored& parent,
                     std::span<const std::string> left, const std::stop_token& stop);

}  // namespace clustermark
