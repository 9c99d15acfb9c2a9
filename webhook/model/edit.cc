#include "model/edit.h"
#include <algorithm>

namespace clustermark {
namespace {

// Nothing when a scalar or a list stands in the way.
std::optional<Json> FindContainer(const Edit& edit, Json object) {
  for (const FieldPath::Step& step : edit.container.Steps()) {
    if (!object.IsObject() && !object.IsUnset()) return std::nullopt;
    object = object[std::get<std::string>(step)];
  }
  return object;
}

}  // namespace

bool Edit::IsPresentIn(Json object) const {
  const Json found = FindContainer(*this, object).value_or(Json());
  return key ? found[*key].Text() == value : found.HasItem(value);
}

bool Edit::Fits(Json object) const {
  const std::optional<Json> found = FindContainer(*this, object);
  if (!found) return false;
  if (found->IsUnset()) return true;
  return key ? found->IsObject() && (*found)[*key].IsMissing()
             : found->IsArray() && !found->HasItem(value);
}

Edit AddEntry(EditKind kind, FieldPath map, std::string_view key, std::string_view value) {
  return {kind, std::move(map), std::string(key), std::string(value)};
}

Edit AddItem(EditKind kind, FieldPath list, std::string_view value) {
  return {kind, std::move(list), std::nullopt, std::string(value)};
}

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
