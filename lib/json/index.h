// Finds where things are in JSON text, which a parsed document no longer knows.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "json/field.h"

namespace clustermark {

// The text must be valid JSON, followed by JsonDocument::kPadding readable bytes.
class JsonIndex {
 public:
  explicit JsonIndex(std::string_view json);
  ~JsonIndex();

  // The text from the field's key, or its list item, to the end of its value. If the field is
  // absent, that of its nearest ancestor.
  std::string_view Find(const FieldPath& path);

 private:
  struct Child {
    std::string key;
    const char* start;
    std::string_view value;
  };
  struct Listed {
    const char* container = nullptr;
    // A map's are sorted by key.
    std::vector<Child> children;
  };
  struct Parser;

  std::vector<Child> ReadChildren(std::string_view container);
  const std::vector<Child>& ChildrenOf(std::string_view container, std::size_t depth);

  std::string_view json_;
  std::unique_ptr<Parser> parser_;
  // For each depth, the containers that were last asked for, the latest first. So a finding in each
  // item of a list stays linear, and an object's findings share their look-ups.
  std::vector<std::array<Listed, 4>> recent_;
};

// The values of `{...}{...}`, or nothing if the text is not that. It must be padded.
std::optional<std::vector<std::string_view>> SplitConcatenatedJson(std::string_view text);

}  // namespace clustermark
