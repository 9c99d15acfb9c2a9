// The Kubernetes objects in a document: itself, or the items of a list.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "model/object.h"

namespace clustermark {

// Gives each object with its path in the document. Those that name no namespace get `name_space`.
// `on_fault` hears of each list that is malformed or plainly incomplete.
void ForEachObject(Json document, std::string_view name_space,
                   const std::function<void(const Object&, const FieldPath&)>& visit,
                   const std::function<void(const FieldPath&, std::string)>& on_fault);

}  // namespace clustermark
