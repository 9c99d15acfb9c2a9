// A JSON Patch (RFC 6902), for admission's replies and the client's writes. It has only `add` and
// `test`. An `add` overwrites a key that is there already.
#pragma once

#include "json/field.h"
#include "json/tree.h"

namespace clustermark {

class JsonPatch {
 public:
  void Add(const FieldPath& path, JsonTree value) { Append("add", path, std::move(value)); }
  void Test(const FieldPath& path, JsonTree value) { Append("test", path, std::move(value)); }
  void Append(const JsonPatch& later) {
    operations_.insert(operations_.end(), later.operations_.begin(), later.operations_.end());
  }
  bool empty() const { return operations_.empty(); }
  const JsonTree& operations() const { return operations_; }

 private:
  void Append(const char* verb, const FieldPath& path, JsonTree value) {
    auto& fields = operations_.emplace_back(JsonTree::object()).get_ref<JsonTree::object_t&>();
    fields.reserve(3);
    fields.emplace_back("op", verb);
    fields.emplace_back("path", path.Pointer());
    fields.emplace_back("value", std::move(value));
  }

  JsonTree operations_ = JsonTree::array();
};

}  // namespace clustermark
