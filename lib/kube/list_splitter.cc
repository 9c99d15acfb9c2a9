#include "kube/list_splitter.h"

#include "system/files.h"

namespace clustermark {

bool ListSplitter::Feed(std::string_view text) {
  std::size_t start = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (in_string_) {
      in_string_ = c != '"' || is_escaped_;
      is_escaped_ = c == '\\' && !is_escaped_;
    } else if (c == '"') {
      in_string_ = true;
    } else if (c == '{' || c == '[') {
      if (++depth_ == 2) in_array_ = c == '[';
      if (depth_ != 3 || !in_array_) continue;
      list_.append(text.substr(start, i - start)).push_back('0');
      start = i;
    } else if ((c == '}' || c == ']') && depth_-- == 3 && in_array_) {
      item_.append(text.substr(start, i + 1 - start));
      item_.reserve(item_.size() + JsonDocument::kPadding);
      start = i + 1;
      if (!document_.Parse(item_)) return false;
      visit_(document_.root());
      item_.clear();
    }
  }
  return (InItem() ? item_ : list_).append(text.substr(start)).size() <= kMaxFileSize;
}

// After a malformed item, the list was never closed.
Result<Json> ListSplitter::Finish() { return document_.Parse(list_); }

}  // namespace clustermark
