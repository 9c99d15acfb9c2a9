#include "manifest/objects.h"

namespace clustermark {
namespace {

using Visitor = std::function<void(const Object&, const FieldPath&)>;

void Visit(const Field& field, Object::Defaults defaults, const Visitor& visit) {
  if (field.value.IsArray()) {
    for (const Field& item : field.Items()) Visit(item, defaults, visit);
    return;
  }
  const Object object(field.value, defaults);
  const std::string_view kind = object.kind_name();
  // To kubectl, whatever has items is a list.
  const bool is_list = object.kind() == Kind::kOther && field.value["items"].IsArray();
  if (!is_list) {
    if (!kind.ends_with("List") || field.value["items"].IsMissing()) visit(object, field.path);
    return;
  }
  // The API server leaves the kind off the items of a typed list.
  defaults.group = object.group();
  defaults.kind = kind.substr(0, kind.size() - (kind.ends_with("List") ? 4 : kind.size()));
  Visit(field["items"], defaults, visit);
}

}  // namespace

void ForEachObject(Json document, std::string_view name_space, const Visitor& visit) {
  Visit({document, {}}, {.name_space = name_space}, visit);
}

}  // namespace clustermark
