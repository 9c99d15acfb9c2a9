// Writes JSON text: for the few places that build it piece by piece.
#pragma once

#include <string>
#include <string_view>

namespace clustermark {

// With its quotes. Invalid UTF-8 becomes U+FFFD, as it does in kubectl.
void AppendJsonString(std::string& json, std::string_view text);
std::string JsonString(std::string_view text);

}  // namespace clustermark
