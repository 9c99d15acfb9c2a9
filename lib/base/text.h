// String functions: escaping, quoting, splitting, globs, base64 and percent-encoding.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clustermark {

// Spells out control characters, direction overrides and invalid UTF-8 as escapes, so the result
// is one line that is safe for a terminal, a log, XML or an HTTP warning header.
std::string Printable(std::string_view text);

// In double quotes, escaped, and shortened if longer than any Kubernetes name.
std::string Quote(std::string_view text);

// At most that many bytes, ending in `...` if it was cut. No character is split.
std::string Shorten(std::string text, std::size_t size);

// One word for a POSIX shell.
std::string ShellWord(std::string_view text);

// "1 file", "2 files".
std::string Count(std::size_t count, std::string_view noun);

// "a, b and 3 more".
std::string FirstFew(std::span<const std::string> items, std::size_t most);

inline bool IsOneOf(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, text);
}

std::string Lowercase(std::string_view text);
std::string_view Trim(std::string_view text);
std::vector<std::string_view> Split(std::string_view text, char separator);

// Shell-style matching of the whole text: `*`, `?` and `[...]`.
bool MatchesGlob(const std::string& pattern, std::string_view text);

// Letters and digits, with these marks between them, as in Kubernetes' names and labels.
bool IsName(std::string_view text, std::string_view marks);

// What follows the last `/`, or all of it.
inline std::string_view LastSegment(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

std::string EncodeBase64(std::string_view bytes);
std::optional<std::string> DecodeBase64(std::string_view text);

// For a URL's path segment or a query value.
std::string PercentEncode(std::string_view text);

}  // namespace clustermark
