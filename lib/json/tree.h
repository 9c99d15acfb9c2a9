// JSON that can be built and changed, with its keys in the order in which they were added.
#pragma once

#include <nlohmann/json.hpp>

#include "json/json.h"

namespace clustermark {

using JsonTree = nlohmann::ordered_json;

// A copy that can be changed. It takes linear time, where JsonTree::parse searches a map for each
// key that it adds.
JsonTree ToTree(Json value);

// In ASCII, so that no name can send a terminal a control character. Invalid UTF-8 becomes U+FFFD.
inline std::string DumpJson(const JsonTree& tree, int indent = -1) {
  return tree.dump(indent, ' ', true, JsonTree::error_handler_t::replace);
}

}  // namespace clustermark
