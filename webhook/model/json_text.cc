#include "model/json_text.h"

#include <algorithm>

#include <nlohmann/json.hpp>

namespace clustermark {

void AppendJsonString(std::string& json, std::string_view text) {
  const auto is_bare = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, is_bare)) {
    json.append(1, '"').append(text).push_back('"');
  } else {
    json += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
}

std::string JsonString(std::string_view text) {
  std::string json;
  AppendJsonString(json, text);
  return json;
}

}  // namespace clustermark
