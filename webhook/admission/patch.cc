#include "admission/patch.h"

#include <algorithm>
#include <vector>

#include <nlohmann/json.hpp>

namespace clustermark {
namespace {

class PatchBuilder {
 public:
  explicit PatchBuilder(Json object) : object_(object) {}

  void Append(const Edit& edit) {
    Field field{object_, {}};
    for (const FieldPath::Step& step : edit.container.Steps()) {
      field = field[std::get<std::string>(step)];
      if (!field.value.IsUnset() || std::ranges::contains(created_, field.path)) continue;
      const bool is_list = !edit.key && field.path == edit.container;
      Add(field.path, is_list ? nlohmann::json::array() : nlohmann::json::object());
      created_.push_back(field.path);
    }
    Add(edit.container / edit.key.value_or("-"), edit.value);
  }

  std::string Dump() const { return operations_.dump(); }

 private:
  void Add(const FieldPath& path, nlohmann::json value) {
    nlohmann::json& operation = operations_.emplace_back();
    operation["op"] = "add";
    operation["path"] = path.Pointer();
    operation["value"] = std::move(value);
  }

  Json object_;
  std::vector<FieldPath> created_;
  nlohmann::json operations_ = nlohmann::json::array();
};

}  // namespace

std::string BuildPatch(std::span<const Edit> edits, Json object) {
  PatchBuilder builder(object);
  for (const Edit& edit : edits) builder.Append(edit);
  return builder.Dump();
}

}  // namespace clustermark
