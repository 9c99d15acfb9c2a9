// Times and durations as Kubernetes writes them. Nothing here reads a clock.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace clustermark {

using Time = std::chrono::system_clock::time_point;
using Date = std::chrono::sys_days;
using Duration = std::chrono::milliseconds;

// RFC 3339.
std::optional<Time> ParseTime(std::string_view text);
// To the second, in UTC.
std::string FormatTime(Time time);

// `2027-01-31`, and nothing more.
std::optional<Date> ParseDate(std::string_view text);

// Go's form in whole numbers: `90s`, `1h30m`, `250ms`, `0`. At most ten years.
std::optional<Duration> ParseDuration(std::string_view text);
// The two largest units: `45s`, `3m20s`, `2d5h`.
std::string FormatAge(std::chrono::nanoseconds age);

}  // namespace clustermark
