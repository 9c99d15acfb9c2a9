// A unified diff, as `git apply` and `patch -p1` take it.
#pragma once

#include <string>
#include <string_view>

namespace clustermark {

// The two must have the same number of lines. Their bytes are written as they are.
std::string UnifiedDiff(std::string_view path, std::string_view before, std::string_view after);

}  // namespace clustermark
