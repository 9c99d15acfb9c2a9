#include "json/writer.h"

#include <algorithm>

#include <nlohmann/json.hpp>

namespace clustermark {

void AppendJsonString(std::string& json, std::string_view text) {
  static constexpr auto kIsBare = [] {
    std::array<bool, 256> table{};
    for (unsigned char c = ' '; c <= '~'; ++c) table[c] = c != '"' && c != '\\';
    return table;
  }();
  const auto is_bare = [](unsigned char c) { return kIsBare[c]; };
  const std::size_t start = json.size();
  json += '"';
  // Printable ASCII, as in nearly every log line and manifest, is copied in runs.
  for (std::string_view rest = text;;) {
    const auto* const odd = std::ranges::find_if_not(rest, is_bare);
    json.append(rest.substr(0, odd - rest.begin()));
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

void JsonWriter::Begin(char opener, char closer) {
  StartValue() += opener;
  closers_ += closer;
  is_first_ = true;
}

void JsonWriter::End() {
  const char closer = closers_.back();
  closers_.pop_back();
  if (!std::exchange(is_first_, false)) BreakLine();
  text_ += closer;
}

JsonWriter& JsonWriter::Key(std::string_view key) {
  String(key);
  text_ += indents_ ? ": " : ":";
  follows_key_ = true;
  return *this;
}

std::string& JsonWriter::StartValue() {
  if (std::exchange(follows_key_, false) || closers_.empty()) return text_;
  if (!std::exchange(is_first_, false)) text_ += ',';
  BreakLine();
  return text_;
}

void JsonWriter::BreakLine() {
  if (indents_) text_.append("\n").append(2 * closers_.size(), ' ');
}

}  // namespace clustermark
