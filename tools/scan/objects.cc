#include "scan/objects.h"

#include <fmt/format.h>

#include <algorithm>

namespace clustermark {
namespace {

using Visitor = std::function<void(const Object&, const FieldPath&)>;

using FaultHandler = std::function<void(const FieldPath&, std::string)>;

void CheckList(const Field& list, const FaultHandler& on_fault) {
  if (const Json items = list.value["items"]; !items.IsArray() && !items.IsUnset()) {
    on_fault(list.path / "items", fmt::format("items is {}, not a list", items.Describe()));
  }
  if (const Field token = list["metadata"]["continue"]; !token.value.Text().empty()) {
    on_fault(token.path, "this is one page of a longer list; export it whole, as `oc get` does");
  }
  // kubectl writes the kind after the items.
  if (list.value["apiVersion"].IsString() && list.value["kind"].IsUnset()) {
    on_fault(list.path, "this list has no kind, so it was probably cut short; export it again");
  }
}

void Visit(const Field& field, Object::Defaults defaults, const Visitor& visit,
           const FaultHandler& on_fault) {
  if (field.value.IsArray()) {
    for (const Field& item : field.Items()) Visit(item, defaults, visit, on_fault);
    return;
  }
  const Object object(field.value, defaults);
  const std::string_view kind = object.kind_name();
  const Json items = field.value["items"];
  const bool is_named_list =
      kind == "List" ||
      (kind.ends_with("List") &&
       (object.Name().empty() ||
        std::ranges::contains(JudgedKinds(), object.group(), &JudgedKind::group)));
  // To kubectl, whatever has a list of items is a list.
  if (items.IsArray() ? object.kind() != Kind::kOther : items.IsMissing() || !is_named_list) {
    visit(object, field.path);
    return;
  }
  CheckList(field, on_fault);
  // The API server leaves the kind off the items of a typed list.
  defaults.group = object.group();
  defaults.kind = kind.substr(0, kind.size() - (kind.ends_with("List") ? 4 : kind.size()));
  if (items.IsArray()) Visit(field["items"], defaults, visit, on_fault);
}

}  // namespace

void ForEachObject(Json document, std::string_view name_space, const Visitor& visit,
                   const FaultHandler& on_fault) {
  Visit({document, {}}, {.name_space = name_space}, visit, on_fault);
}

}  // namespace clustermark
