// Strict reading of the config file's values. A slip in a policy must never pass for a default.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "json/field.h"

namespace clustermark {

struct SettingError {
  FieldPath field;
  std::string message;
};

// Keeps the first error and returns harmless values after it, so that callers read straight on.
class SettingsReader {
 public:
  using Names = std::vector<std::string_view>;

  // Accepts an unset field, or a map with no repeated key and none but these. An error does not
  // offer the `ignored` ones.
  void ExpectMap(const Field& field, const Names& keys, const Names& ignored = {});
  std::vector<Field> List(const Field& field);
  std::string Text(const Field& field);
  bool Flag(const Field& field);
  // A list of non-empty strings, itself not empty if it is given.
  std::vector<std::string> Strings(const Field& field);
  // The position of the value among the choices, or nothing if it is unset. YAML reads a bare `on`
  // or `off` as a boolean, so booleans count as those words.
  std::optional<std::size_t> Choice(const Field& field, const Names& choices);

  // The problem follows the field's name.
  void Reject(const FieldPath& field, std::string_view problem);
  const std::optional<SettingError>& error() const { return error_; }

 private:
  std::optional<SettingError> error_;
};

}  // namespace clustermark
