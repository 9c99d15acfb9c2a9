#include "policy/settings.h"

#include <algorithm>

#include <fmt/ranges.h>

namespace clustermark {

void SettingsReader::ExpectMap(const Field& field, const Names& keys, const Names& ignored) {
  if (!field.value.IsUnset() && !field.value.IsObject()) {
    Reject(field.path, fmt::format("is {}, not a map", field.value.Describe()));
  }
  if (const auto repeated = field.value.DuplicateKey()) {
    Reject(field.path / *repeated, "is given twice");
  }
  for (const auto& [key, value] : field.value.Members()) {
    if (std::ranges::contains(keys, key) || std::ranges::contains(ignored, key)) continue;
    Reject(field.path / key, fmt::format("is unknown; expected one of {}", fmt::join(keys, ", ")));
  }
}

std::vector<Field> SettingsReader::List(const Field& field) {
  if (!field.value.IsUnset() && !field.value.IsArray()) {
    Reject(field.path, fmt::format("is {}, not a list", field.value.Describe()));
  }
  return {std::from_range, field.Items()};
}

std::string SettingsReader::Text(const Field& field) {
  if (!field.value.IsUnset() && !field.value.IsString()) {
    Reject(field.path, fmt::format("is {}, not a string; quote it", field.value.Describe()));
  }
  return std::string(field.value.Text());
}

bool SettingsReader::Flag(const Field& field) {
  if (!field.value.IsMissing() && field.value.type() != Json::Type::kBool) {
    Reject(field.path, fmt::format("is {}, not true or false", field.value.Describe()));
  }
  return field.value.IsTrue();
}

std::vector<std::string> SettingsReader::Strings(const Field& field) {
  std::vector<std::string> strings;
  for (const Field& item : List(field)) {
    strings.push_back(Text(item));
    if (strings.back().empty()) Reject(item.path, "is empty");
  }
  if (strings.empty() && !field.value.IsMissing()) {
    Reject(field.path, "is empty; list something or remove it");
  }
  return strings;
}

std::optional<std::size_t> SettingsReader::Choice(const Field& field, const Names& choices) {
  if (field.value.IsMissing()) return std::nullopt;
  std::string_view word = field.value.Text();
  if (field.value.type() == Json::Type::kBool) word = field.value.IsTrue() ? "on" : "off";
  const auto found = std::ranges::find(choices, word);
  if (found != choices.end()) return found - choices.begin();
  Reject(field.path, fmt::format("is {}; expected one of {}", field.value.Describe(),
                                 fmt::join(choices, ", ")));
  return std::nullopt;
}

void SettingsReader::Reject(const FieldPath& field, std::string_view problem) {
  if (error_) return;
  const std::string name = field.Pointer().empty() ? "the config" : field.ToString();
  error_ = SettingError{field, fmt::format("{} {}", name, problem)};
}

}  // namespace clustermark
