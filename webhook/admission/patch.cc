#include "admission/patch.h"
#include <algorithm>

namespace clustermark {

JsonPatch BuildPatch(std::span<const Edit> edits, Json object) {
  JsonPatch patch;
  std::vector<FieldPath> created;
  for (const Edit& edit : edits) {
    Field field{object, {}};
    for (const FieldPath::Step& step : edit.container.Steps()) {
      field = field[std::get<std::string>(step)];
      if (!field.value.IsUnset() || std::ranges::contains(created, field.path)) continue;
      const bool is_list = !edit.key && field.path == edit.container;
      patch.Add(field.path, is_list ? JsonTree::array() : JsonTree::object());
      created.push_back(field.path);
    }
    patch.Add(edit.container / edit.key.value_or("-"), edit.value);
  }
  return patch;
}

}  // namespace clustermark
