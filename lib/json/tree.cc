#include "json/tree.h"

namespace clustermark {

JsonTree ToTree(Json value) {
  if (value.IsObject()) {
    const std::vector<Json::Member> members = value.Members();
    JsonTree::object_t map;
    map.reserve(members.size());
    for (const auto& [key, member] : members) map.emplace_back(key, ToTree(member));
    return map;
  }
  if (value.IsArray()) {
    JsonTree::array_t list;
    for (const Json item : value.Items()) list.push_back(ToTree(item));
    return list;
  }
  if (value.IsString()) return value.Text();
  if (const auto integer = value.Integer()) return *integer;
  return JsonTree::parse(value.Dump());
}

}  // namespace clustermark
