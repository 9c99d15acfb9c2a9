#include "json/index.h"

#include <algorithm>

#include <simdjson.h>

#include "base/text.h"

namespace clustermark {

namespace ondemand = simdjson::ondemand;

struct JsonIndex::Parser : ondemand::parser {};

JsonIndex::JsonIndex(std::string_view json) : json_(json) {}
JsonIndex::~JsonIndex() = default;

std::vector<JsonIndex::Child> JsonIndex::ReadChildren(std::string_view container) {
  std::vector<Child> children;
  if (!container.starts_with('{') && !container.starts_with('[')) return children;
  if (!parser_) parser_ = std::make_unique<Parser>();
  ondemand::document document = parser_->iterate(container.data(), container.size(),
                                                 container.size() + simdjson::SIMDJSON_PADDING);
  if (container.starts_with('[')) {
    for (ondemand::value item : document.get_array()) {
      const std::string_view value = item.raw_json();
      children.push_back({"", value.begin(), value});
    }
    return children;
  }
  for (ondemand::field member : document.get_object()) {
    const char* const start = member.key_raw_json_token().data();
    const std::string_view key = member.unescaped_key();
    children.push_back({std::string(key), start, member.value().raw_json()});
  }
  std::ranges::stable_sort(children, {}, &Child::key);
  return children;
}

const std::vector<JsonIndex::Child>& JsonIndex::ChildrenOf(std::string_view container,
                                                           std::size_t depth) {
  auto& recent = recent_[depth];
  auto* found = std::ranges::find(recent, container.data(), &Listed::container);
  if (found == recent.end()) *--found = {container.begin(), ReadChildren(container)};
  std::rotate(recent.begin(), found, std::next(found));
  return recent.front().children;
}

std::string_view JsonIndex::Find(const FieldPath& path) {
  std::string_view container = Trim(json_);
  const char* start = container.data();
  const std::vector<FieldPath::Step> steps = path.Steps();
  recent_.resize(std::max(recent_.size(), steps.size()));
  for (std::size_t depth = 0; depth < steps.size(); ++depth) {
    const std::vector<Child>& children = ChildrenOf(container, depth);
    const Child* child = nullptr;
    if (const auto* key = std::get_if<std::string>(&steps[depth])) {
      const auto same = std::ranges::equal_range(children, *key, {}, &Child::key);
      if (!same.empty()) child = &same.back();
    } else if (const auto index = std::get<std::size_t>(steps[depth]); index < children.size()) {
      child = &children[index];
    }
    if (!child) break;
    start = child->start;
    container = child->value;
  }
  return Trim({start, container.end()});
}

std::optional<std::vector<std::string_view>> SplitConcatenatedJson(std::string_view text) {
  ondemand::parser parser;
  ondemand::document_stream stream;
  if (parser.iterate_many(text.data(), text.size(), text.size()).get(stream)) return std::nullopt;
  std::vector<std::string_view> values;
  for (auto value = stream.begin(); value != stream.end(); ++value) {
    if (value.error() || !value.source().starts_with('{')) return std::nullopt;
    values.push_back(value.source());
  }
  if (values.size() < 2 || stream.truncated_bytes() != 0) return std::nullopt;
  return values;
}

}  // namespace clustermark
