#include "json/text.h"

#include <algorithm>

#include <nlohmann/json.hpp>

namespace clustermark {

void AppendJsonString(std::string& json, std::string_view text) {
  const auto is_bare = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  const std::size_t start = json.size();
  json += '"';
  // Printable ASCII, as in nearly every log line and manifest, is copied in runs.
  for (std::string_view rest = text;;) {
    const auto* const odd = std::ranges::find_if_not(rest, is_bare);
    json.append(rest.begin(), odd);
    if (odd == rest.end()) {
      json += '"';
      return;
    }
    if (*odd != '"' && *odd != '\\') break;
    json.append({'\\', *odd});
    rest = {odd + 1, rest.end()};
  }
  json.resize(start);
  json += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string JsonString(std::string_view text) {
  std::string json;
  AppendJsonString(json, text);
  return json;
}

}  // namespace clustermark
