#include "base/time.h"
#include <fmt/chrono.h>
#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <format>
#include <sstream>

namespace clustermark {

using namespace std::chrono_literals;

std::optional<Time> ParseTime(std::string_view text) {
  std::string stamp(text);
  // YAML libraries write a space there when they save a time again.
  std::ranges::replace(stamp, ' ', 'T');
  if (stamp.ends_with('Z')) stamp.replace(stamp.size() - 1, 1, "+00:00");
  // Nothing here needs less than a second, and whole ones are read twice as fast.
  if (const std::size_t dot = stamp.find('.'); dot != std::string::npos)
    stamp.erase(dot, stamp.find_first_not_of("0123456789", dot + 1) - dot);
  std::istringstream stream(std::move(stamp));
  std::chrono::sys_seconds time;
  if (!std::chrono::from_stream(stream, "%FT%T%Ez", time)) return std::nullopt;
  // Time spans under 300 years. Go's tools write the year 1 for no time at all.
  if (time < Date(1970y / 1 / 1) || time >= Date(2200y / 1 / 1)) return std::nullopt;
  return time;
}

std::string FormatTime(Time time) {
  return fmt::format("{:%FT%TZ}", std::chrono::floor<std::chrono::seconds>(time));
}

std::optional<Date> ParseDate(std::string_view text) {
  std::istringstream stream{std::string(text)};
  Date date;
  if (!std::chrono::from_stream(stream, "%F", date) || std::format("{:%F}", date) != text)
    return std::nullopt;
  return date;
}

std::optional<Duration> ParseDuration(std::string_view text) {
  constexpr auto kUnits = std::to_array<std::pair<std::string_view, Duration>>(
      {{"ms", 1ms}, {"s", 1s}, {"m", 1min}, {"h", 1h}});
  // Far enough from overflow to be added to any clock.
  constexpr Duration kLongest = std::chrono::years(10);
  if (text == "0") return 0ms;
  Duration total{};
  do {
    std::uint32_t count = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
    text = {end, text.end()};
    const auto* const unit =
        std::ranges::find_if(kUnits, [&](const auto& row) { return text.starts_with(row.first); });
    if (error != std::errc() || unit == kUnits.end()) return std::nullopt;
    text.remove_prefix(unit->first.size());
    total += count * unit->second;
    if (total > kLongest) return std::nullopt;
  } while (!text.empty());
  return total;
}

std::string FormatAge(std::chrono::nanoseconds age) {
  const std::int64_t s = std::max<std::int64_t>(0, age / 1s);
  if (s < 60) return fmt::format("{}s", s);
  if (s < 3600) return fmt::format("{}m{}s", s / 60, s % 60);
  if (s < 86400) return fmt::format("{}h{}m", s / 3600, s % 3600 / 60);
  return fmt::format("{}d{}h", s / 86400, s % 86400 / 3600);
}

}  // namespace clustermark
