// Adds the metadata mark to objects that predate the webhook, and nothing else.
#pragma once

#include <vector>
#include "kube/discovery.h"
#include "kube/object_meta.h"
#include "policy/engine.h"

namespace clustermark {

struct BackfillPlan {
  std::vector<ObjectMeta> objects;
  std::vector<ListFailure> list_failures;
};

Result<BackfillPlan> PlanBackfill(KubeApi& client, const Policy& policy);

// An object that has changed since the plan is judged again. False if it then needs no mark.
ApiResult<bool> Backfill(KubeApi& client, const ObjectMeta& object, const Policy& policy);

}  // namespace clustermark
