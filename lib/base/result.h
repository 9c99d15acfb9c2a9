// The return type of anything that can fail in an expected way, with a message for the user.
#pragma once

#include <fmt/format.h>
#include <expected>
#include <string>

namespace clustermark {

template <typename T = void>
using Result = std::expected<T, std::string>;

template <typename... Args>
std::unexpected<std::string> Fail(fmt::format_string<Args...> format, Args&&... args) {
  return std::unexpected(fmt::format(format, std::forward<Args>(args)...));
}

// Hands a failed result's error up to the caller.
template <typename T, typename Error>
std::unexpected<Error> Propagate(const std::expected<T, Error>& failed) {
  return std::unexpected(failed.error());
}

}  // namespace clustermark
