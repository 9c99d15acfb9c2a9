// Writes YAML that kubectl reads back with the same types and the same order of keys.
#pragma once

#include <string>

#include "json/tree.h"

namespace clustermark {

// One document, with a final line break and no separator.
std::string ToYaml(const JsonTree& value);

}  // namespace clustermark
