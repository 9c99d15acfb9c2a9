// Gives an audit's stuck-finalizer findings their root causes.
#pragma once

#include "explain/view.h"
#include "survey/report.h"

namespace clustermark {

bool HasStuckObject(const Report& report);
// It sends no dry run, since an audit only reads.
void AddRootCauses(ClusterView& view, Time now, Report& report);

}  // namespace clustermark
