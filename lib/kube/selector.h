// Kubernetes' label selectors, as objects write them.
#pragma once

#include "json/json.h"

namespace clustermark {

// An empty or absent selector matches everything.
bool MatchesSelector(Json selector, Json labels);

}  // namespace clustermark
