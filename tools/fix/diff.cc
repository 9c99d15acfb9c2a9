#include "fix/diff.h"
#include <fmt/format.h>
#include <algorithm>
#include <vector>

namespace clustermark {
namespace {

constexpr std::size_t kContext = 3;

// Each with its line feed, if it has one.
std::vector<std::string_view> LinesOf(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size()) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

// Git reads a name with special characters as a C string, and one with a space up to a tab.
std::string Label(char side, std::string_view path) {
  std::string escaped;
  for (const unsigned char c : path) {
    const bool is_special = c < ' ' || c > '~' || c == '"' || c == '\\';
    escaped += is_special ? fmt::format("\\{:03o}", c) : std::string(1, static_cast<char>(c));
  }
  if (escaped != path) return fmt::format("\"{}/{}\"", side, escaped);
  return fmt::format("{}/{}{}", side, path, path.contains(' ') ? "\t" : "");
}

void AddLine(char sign, std::string_view line, std::string& diff) {
  diff.append(1, sign).append(line);
  if (!line.ends_with('\n')) diff += "\n\\ No newline at end of file\n";
}

}  // namespace

std::string UnifiedDiff(std::string_view path, std::string_view before, std::string_view after) {
  const std::vector<std::string_view> old_lines = LinesOf(before);
  const std::vector<std::string_view> new_lines = LinesOf(after);
  const std::size_t count = old_lines.size();
  const auto differs = [&](std::size_t i) { return i < count && old_lines[i] != new_lines.at(i); };
  std::string diff = fmt::format("--- {}\n+++ {}\n", Label('a', path), Label('b', path));
  for (std::size_t line = 0; line < count; ++line) {
    if (!differs(line)) continue;
    std::size_t last = line;
    for (std::size_t i = line; i <= last + 2 * kContext + 1; ++i) last = differs(i) ? i : last;
    const std::size_t end = std::min(last + kContext + 1, count);
    std::size_t i = line - std::min(line, kContext);
    diff += fmt::format("@@ -{0},{1} +{0},{1} @@\n", i + 1, end - i);
    while (i < end) {
      const std::size_t first = i;
      for (; differs(i); ++i) AddLine('-', old_lines[i], diff);
      for (std::size_t added = first; added < i; ++added) AddLine('+', new_lines[added], diff);
      if (i < end) AddLine(' ', old_lines[i++], diff);
    }
    line = last;
  }
  return diff;
}

}  // namespace clustermark
