// A live MachineSet's selector cannot change, so a mislabelled one needs a successor.
#pragma once

#include <string>
#include "json/tree.h"
#include "model/cluster.h"
#include "model/object.h"
#include "model/old_ids.h"

namespace clustermark {

// The set with the right id, a new name and nothing that the server wrote. Null if it has no wrong
// id. Fails if admission would deny the result.
Result<JsonTree> SuccessorOf(const Object& set, const Cluster& cluster, const Ids& old_ids);

}  // namespace clustermark
