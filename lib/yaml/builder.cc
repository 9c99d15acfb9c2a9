#include "yaml/builder.h"

#include <ranges>

#include <yaml-cpp/exceptions.h>

#include "json/json.h"
#include "json/writer.h"
#include "yaml/scalar.h"

namespace clustermark {
namespace {

[[noreturn]] void Refuse(const YAML::Mark& mark, const std::string& message) {
  throw YAML::ParserException(mark, message);
}

bool IsTyped(std::string_view tag) {
  constexpr std::string_view kCore = "tag:yaml.org,2002:";
  if (!tag.starts_with(kCore)) return tag == "?";
  tag.remove_prefix(kCore.size());
  return tag == "int" || tag == "float" || tag == "bool" || tag == "null";
}

}  // namespace

Position PositionOf(const YAML::Mark& mark) {
  return {static_cast<std::uint32_t>(mark.line + 1), static_cast<std::uint32_t>(mark.column + 1)};
}

YamlBuilder::YamlBuilder(std::size_t alias_budget, std::function<void()> on_node)
    : alias_budget_(alias_budget), on_node_(std::move(on_node)) {}

void YamlBuilder::OnDocumentStart(const YAML::Mark& mark) {
  // On a stray `,` yaml-cpp gives empty documents for ever.
  if (mark.pos == start_) Refuse(mark, "unexpected character");
  start_ = mark.pos;
  document_.json.clear();
  document_.origins.clear();
  anchors_.clear();
}

void YamlBuilder::OnDocumentEnd() {
  document_.json.reserve(document_.json.size() + JsonDocument::kPadding);
}

void YamlBuilder::OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) {
  // yaml-cpp takes a stray last line, such as a merge conflict's marker, for a key with no value.
  if (!open_.empty() && open_.back().is_block_map && !WantsKey() &&
      open_.back().key_position == mark.pos) {
    Refuse(mark, "this line has no ':'");
  }
  const std::size_t start = BeginNode(mark);
  document_.json += "null";
  EndNode(mark, anchor, start);
}

void YamlBuilder::OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) {
  const auto target = anchors_.find(anchor);
  if (target == anchors_.end()) Refuse(mark, "the alias is inside its own anchor");
  ChargeAliasBudget(mark, target->second.size());
  const std::size_t start = BeginNode(mark);
  document_.json += target->second;
  EndNode(mark, YAML::NullAnchor, start);
}

void YamlBuilder::OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                           const std::string& value) {
  const bool is_merge = WantsKey() && tag == "?" && value == "<<";
  const std::size_t start = BeginNode(mark);
  if (is_merge) {
    open_.back().merge = mark;
    open_.back().wants_key = false;
    return;
  }
  if (tag == "!") trailing_text_ = mark;
  if (const auto typed = IsTyped(tag) ? ResolvePlainScalar(value) : std::nullopt) {
    if (*typed == kNotFinite) Refuse(mark, value + " is a number that JSON cannot hold; quote it");
    document_.json += *typed;
  } else if (tag == "tag:yaml.org,2002:binary") {
    const auto bytes = DecodeBase64(value);
    if (!bytes) Refuse(mark, "the !!binary value is not base64");
    AppendJsonString(document_.json, *bytes);
  } else {
    AppendJsonString(document_.json, value);
  }
  EndNode(mark, anchor, start);
}

void YamlBuilder::OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/,
                                  YAML::anchor_t anchor, YAML::EmitterStyle::value /*style*/) {
  Open(mark, anchor, false);
}

void YamlBuilder::OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/,
                             YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
  Open(mark, anchor, true);
  open_.back().is_block_map = style == YAML::EmitterStyle::Block;
}

bool YamlBuilder::WantsKey() const {
  return !open_.empty() && open_.back().is_map && open_.back().wants_key;
}

std::size_t YamlBuilder::BeginNode(const YAML::Mark& mark) {
  on_node_();
  trailing_text_.reset();
  std::string& json = document_.json;
  const bool is_map_value = !open_.empty() && open_.back().is_map && !open_.back().wants_key;
  if (is_map_value) return json.size();
  if (!open_.empty()) open_.back().key_position = mark.pos;
  if (!open_.empty() && !std::string_view("{[,").contains(json.back())) json += ',';
  document_.origins.push_back({static_cast<std::uint32_t>(json.size()), PositionOf(mark)});
  return json.size();
}

void YamlBuilder::EndNode(const YAML::Mark& mark, YAML::anchor_t anchor, std::size_t start) {
  std::string& json = document_.json;
  if (anchor != YAML::NullAnchor) {
    ChargeAliasBudget(mark, json.size() - start);
    anchors_[anchor] = json.substr(start);
  }
  if (open_.empty() || !open_.back().is_map) return;
  Frame& map = open_.back();
  if (map.wants_key) {
    if (std::string_view("{[n").contains(json[start])) {
      Refuse(mark, "a key must be a string, a number or a boolean");
    }
    if (json[start] != '"') json.insert(start, 1, '"').push_back('"');
    json += ':';
  } else if (const auto merge = std::exchange(map.merge, std::nullopt)) {
    Merge(*merge, start);
  }
  map.wants_key = !map.wants_key;
}

void YamlBuilder::Open(const YAML::Mark& mark, YAML::anchor_t anchor, bool is_map) {
  if (WantsKey()) Refuse(mark, "a key must be a string, a number or a boolean");
  if (open_.size() >= kMaxDepth) {
    Refuse(mark, fmt::format("nested deeper than {} levels", kMaxDepth));
  }
  open_.push_back({.is_map = is_map, .anchor = anchor, .start = BeginNode(mark)});
  document_.json += is_map ? '{' : '[';
}

void YamlBuilder::Close(char bracket) {
  std::string& json = document_.json;
  // Left by the merge of an empty map.
  if (json.back() == ',') json.pop_back();
  json += bracket;
  const Frame closed = open_.back();
  open_.pop_back();
  EndNode(YAML::Mark::null_mark(), closed.anchor, closed.start);
}

// Replaces the value just written with the members of its maps. The last duplicate wins, and in a
// list of maps the first must, so the list is written backwards.
void YamlBuilder::Merge(const YAML::Mark& mark, std::size_t start) {
  std::string& json = document_.json;
  JsonDocument parsed;
  const Json value = parsed.Parse(json.substr(start)).value_or(Json());
  ChargeAliasBudget(mark, json.size() - start);
  json.resize(start);
  while (document_.origins.back().offset > start) document_.origins.pop_back();
  const std::vector<Json> maps =
      value.IsArray() ? std::vector(std::from_range, value.Items()) : std::vector{value};
  for (const Json map : maps | std::views::reverse) {
    if (!map.IsObject()) Refuse(mark, "<< can merge only a map or a list of maps");
    const std::string text = map.Dump();
    if (text != "{}") json.append(text, 1, text.size() - 2).push_back(',');
  }
}

void YamlBuilder::ChargeAliasBudget(const YAML::Mark& mark, std::size_t size) {
  if (size > alias_budget_) Refuse(mark, "its aliases expand to far more than the file's size");
  alias_budget_ -= size;
}

}  // namespace clustermark
