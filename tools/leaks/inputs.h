// In `leaks --inventory FILE... PATH...` only their content tells the listings from the dump.
#pragma once

#include <string>
#include <vector>

#include "scan/sources.h"

namespace clustermark {

struct Inputs {
  std::vector<Source> listings;
  std::vector<Source> dump;
};

// Whatever shows no sign of being the other stays what it was given as.
Inputs ClassifyInputs(const std::vector<std::string>& inventory,
                      const std::vector<std::string>& paths,
                      const std::vector<std::string>& excludes);

}  // namespace clustermark
