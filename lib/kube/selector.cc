#include "kube/selector.h"
#include <algorithm>

namespace clustermark {

bool MatchesSelector(Json selector, Json labels) {
  const auto has = [&](const Json::Member& wanted) {
    return labels[wanted.key].IsString() && labels[wanted.key].Text() == wanted.value.Text();
  };
  const auto holds = [&](Json expression) {
    const Json value = labels[expression["key"].Text()];
    const std::string_view test = expression["operator"].Text();
    if (test == "Exists" || test == "DoesNotExist") return value.IsString() == (test == "Exists");
    return (value.IsString() && expression["values"].HasItem(value.Text())) == (test == "In");
  };
  return std::ranges::all_of(selector["matchLabels"].Members(), has) &&
         std::ranges::all_of(selector["matchExpressions"].Items(), holds);
}

}  // namespace clustermark
