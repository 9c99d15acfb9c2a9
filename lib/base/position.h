// A place in a file, and what can go wrong there.
#pragma once

#include <fmt/format.h>
#include <cstdint>
#include <expected>
#include <string>
#include <string_view>

namespace clustermark {

// Both count from 1. Zero is unknown.
struct Position {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

// The end is just past the last character.
struct Span {
  Position start;
  Position end;
};

// A span as offsets in the file's text.
struct Extent {
  std::size_t start = 0;
  std::size_t end = 0;
};

// `file:line:column`, as far as it is known.
inline std::string Place(std::string_view file, Position position) {
  return position.line == 0 ? std::string(file)
                            : fmt::format("{}:{}:{}", file, position.line, position.column);
}

struct ReadError {
  Position position;
  std::string message;
  // The text is not YAML yet, but would be once rendered.
  bool is_template = false;

  std::string In(std::string_view file) const { return Place(file, position) + ": " + message; }
};

using ReadResult = std::expected<void, ReadError>;

}  // namespace clustermark
