// Turns YAML into JSON text as kubectl does, one document at a time. It works from the events of
// libyaml, which kubectl's parser was ported from.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>
#include "base/result.h"

namespace clustermark {

struct ConvertedYaml {
  // Where the key or list item at an offset of the JSON starts in the YAML, and its value ends.
  struct Origin {
    std::uint32_t offset;
    std::uint32_t start;
    std::uint32_t end;
  };
  std::string json;
  // In ascending order of offset.
  std::vector<Origin> origins;
};

struct YamlError {
  std::size_t offset;
  std::string message;
};
using YamlResult = std::expected<void, YamlError>;

// The text must be UTF-8. Stops at the first error, the visitor's included.
YamlResult ConvertYaml(std::string_view text,
                       const std::function<Result<>(const ConvertedYaml&)>& visit);

}  // namespace clustermark
