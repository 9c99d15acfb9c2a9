// JSON that can be built and changed, with its keys in the order in which they were added.
#pragma once

#include <nlohmann/json.hpp>

#include "json/json.h"

namespace clustermark {

using JsonTree = nlohmann::ordered_json;

// A copy that can be changed. It takes linear time, where JsonTree::parse searches a map for each
// key that it adds.
JsonTree ToTree(Json value);

}  // namespace clustermark
