// What kubectl makes of an unquoted YAML scalar. It follows YAML 1.1, where `yes` is a boolean and
// `0644` is octal; yaml-cpp leaves every scalar untyped.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clustermark {

// `.inf` and `.nan` resolve to this, which JSON cannot hold.
inline constexpr std::string_view kNotFinite = "NaN";

// The JSON for a null, boolean or number. Nothing for a string.
std::optional<std::string> ResolvePlainScalar(std::string_view text);

}  // namespace clustermark
