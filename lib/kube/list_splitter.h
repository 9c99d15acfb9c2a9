// Cuts a list into its items as it arrives. A page of 500 objects may be 750 MB, so only one item
// is held at a time.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "json/json.h"

namespace clustermark {

class ListSplitter {
 public:
  explicit ListSplitter(std::function<void(Json)> visit) : visit_(std::move(visit)) {}

  // False once the text has proved not to be a list.
  bool Feed(std::string_view text);
  // The list itself, with a zero for each item. Fails if it is malformed or cut short.
  Result<Json> Finish();

 private:
  bool InItem() const { return in_array_ && depth_ > 2; }

  std::function<void(Json)> visit_;
  std::string list_;
  std::string item_;
  JsonDocument document_;
  int depth_ = 0;
  bool in_array_ = false;
  bool in_string_ = false;
  bool is_escaped_ = false;
};

}  // namespace clustermark
