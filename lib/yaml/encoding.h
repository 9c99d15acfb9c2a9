// Decodes a file's bytes as kubectl does, so that nothing else need know of encodings.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clustermark {

// Converts by the byte-order mark, which is dropped. What is invalid becomes U+FFFD. Gives nothing
// for text that is plain UTF-8 already.
std::optional<std::string> ToUtf8(std::string_view bytes);

}  // namespace clustermark
