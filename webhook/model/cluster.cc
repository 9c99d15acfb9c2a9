#include "model/cluster.h"
#include <algorithm>
#include "base/text.h"
#include "model/names.h"

namespace clustermark {

std::string Cluster::MarkKey() const { return std::string(kMarkPrefix).append(id); }

Result<> ValidateClusterId(std::string_view id) {
  // A label key's name has at most 63 characters.
  constexpr std::size_t kLongestId = 63 - kMarkPrefix.size();
  if (id.empty()) return Fail("the infrastructure name is empty");
  if (id.size() > kLongestId || !IsName(id, "-_.")) {
    return Fail(
        "the infrastructure name {} cannot form the label key {}<id>: it needs at most {} "
        "letters, digits, '-', '_' or '.', and a letter or digit at each end",
        Quote(id), kMarkPrefix, kLongestId);
  }
  return {};
}

}  // namespace clustermark
