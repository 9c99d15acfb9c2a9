#include "model/cluster.h"
#include <algorithm>
#include <cctype>
#include "base/text.h"
#include "model/names.h"

namespace clustermark {

std::string Cluster::MarkKey() const { return std::string(kMarkPrefix).append(id); }

Result<> ValidateClusterId(std::string_view id) {
  // A label key's name has at most 63 characters.
  constexpr std::size_t kLongestId = 63 - kMarkPrefix.size();
  if (id.empty()) return Fail("the infrastructure name is empty");
  const auto is_alphanumeric = [](unsigned char c) { return std::isalnum(c) != 0; };
  const auto is_allowed = [&](char c) {
    return is_alphanumeric(c) || c == '-' || c == '_' || c == '.';
  };
  if (id.size() > kLongestId || !is_alphanumeric(id.front()) || !is_alphanumeric(id.back()) ||
      !std::ranges::all_of(id, is_allowed)) {
    return Fail(
        "the infrastructure name {} cannot form the label key {}<id>: it needs at most {} "
        "letters, digits, '-', '_' or '.', and a letter or digit at each end",
        Quote(id), kMarkPrefix, kLongestId);
  }
  return {};
}

}  // namespace clustermark
