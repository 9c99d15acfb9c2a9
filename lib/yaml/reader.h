// Turns YAML into JSON text as kubectl does, one document at a time. It works from yaml-cpp's
// events, because its node tree takes thirty times the file's size and expands aliases without end.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/position.h"

namespace clustermark {

struct ConvertedYaml {
  // Where the key or list item at an offset of the JSON came from.
  struct Origin {
    std::uint32_t offset;
    Position position;
  };

  std::string json;
  // In ascending order of offset.
  std::vector<Origin> origins;
};

// Stops at the first error, the visitor's included.
ReadResult ConvertYaml(std::string_view text,
                       const std::function<ReadResult(const ConvertedYaml&)>& visit);

}  // namespace clustermark
