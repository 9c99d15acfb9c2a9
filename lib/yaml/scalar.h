// What kubectl makes of a YAML scalar. It follows YAML 1.1, where `yes` is a boolean and `0644` is
// octal; libyaml leaves every scalar untyped.
#pragma once

#include <optional>
#include <string_view>
#include "base/result.h"

namespace clustermark {

// The JSON for an unquoted null, boolean or number. Nothing for a string.
std::optional<std::string> ResolvePlainScalar(std::string_view text);

// Appends the scalar's JSON. A plain scalar has neither a tag nor quotes.
Result<> AppendScalar(std::string& json, std::string_view text, std::string_view tag,
                      bool is_plain);

}  // namespace clustermark
