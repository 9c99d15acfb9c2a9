// Decodes a file's bytes as kubectl does, so that nothing else need know of encodings.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clustermark {

// Converts by the byte-order mark, which is dropped. What is invalid becomes U+FFFD. Gives nothing
// for text that is plain UTF-8 already.
std::optional<std::string> ToUtf8(std::string_view bytes);

// Finds the characters of ToUtf8's text in the bytes that it came from, for an edit that must leave
// all other bytes alone. It goes by the ASCII characters, which the two have in common.
class OriginalBytes {
 public:
  OriginalBytes(std::string_view bytes, std::string_view text);

  // Where the ASCII character at that offset of the text is. Offsets must not go down.
  std::size_t Find(std::size_t offset);
  // ASCII text, in the bytes' encoding.
  std::string Encode(std::string_view ascii) const;
  std::size_t unit_size() const { return unit_size_; }

 private:
  std::string_view bytes_;
  std::string_view text_;
  std::size_t unit_size_;
  std::size_t in_bytes_ = 0;
  std::size_t in_text_ = 0;
};

}  // namespace clustermark
