// A write to be judged: what is written, over what, and by whom.
#pragma once

#include <optional>
#include <string_view>

#include "json/json.h"
#include "model/object.h"

namespace clustermark {

struct Request {
  Object object;
  // Absent on a create.
  std::optional<Object> old_object;
  // Empty when the object comes from a file.
  std::string_view user;
  Json groups;
  bool dry_run = false;
};

}  // namespace clustermark
