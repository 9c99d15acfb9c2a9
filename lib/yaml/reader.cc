#include "yaml/reader.h"
#include <yaml.h>
#include <algorithm>
#include <bit>
#include <map>
#include "base/owned.h"
#include "base/text.h"
#include "json/writer.h"
#include "yaml/scalar.h"

namespace clustermark {
namespace {

// What aliases may add beyond the file's own size. The API server takes no object above 3 MiB.
constexpr std::size_t kAliasAllowance = 16 << 20;
constexpr const char* kBadKey = "a key must be a string, a number or a boolean";

std::string_view View(const yaml_char_t* text) {
  return text ? reinterpret_cast<const char*>(text) : "";
}

// Turns libyaml's marks, which count characters, into byte offsets. Each is near the last.
class Offsets {
 public:
  explicit Offsets(std::string_view text)
      : text_(text), is_ascii_(std::ranges::fold_left(text, 0, std::bit_or<>()) >> 7 == 0) {}

  std::uint32_t Of(const yaml_mark_t& mark) {
    if (is_ascii_) return mark.index;
    const auto is_inside_character = [&] {
      return offset_ < text_.size() && (text_[offset_] & 0xC0) == 0x80;
    };
    for (; index_ < mark.index; ++index_) {
      for (++offset_; is_inside_character();) ++offset_;
    }
    for (; index_ > mark.index; --index_) {
      for (--offset_; is_inside_character();) --offset_;
    }
    return offset_;
  }

 private:
  std::string_view text_;
  bool is_ascii_;
  std::size_t index_ = 0;
  std::uint32_t offset_ = 0;
};

// Builds a document's JSON from its events: scalar types, anchors and merge keys.
class Builder {
 public:
  explicit Builder(std::size_t file_size) : alias_budget_(kAliasAllowance + file_size) {
    // Pages that are never written cost nothing, while doubling would copy.
    json_.reserve(file_size + JsonDocument::kPadding);
    document_.origins.reserve(file_size / 16);
  }

  const ConvertedYaml& document() const { return document_; }

  // `start` and `end` are the event's offsets.
  Result<> Take(const yaml_event_t& event, std::uint32_t start, std::uint32_t end) {
    // The end of a block has no text, and its mark lies beyond any comments that follow.
    if (end > start || event.type == YAML_SCALAR_EVENT) end_ = end;
    start_ = start;
    switch (event.type) {
      case YAML_SCALAR_EVENT:
        return AddScalar(event);
      case YAML_ALIAS_EVENT:
        return AddAlias(View(event.data.alias.anchor));
      case YAML_MAPPING_START_EVENT:
        return Open('{', View(event.data.mapping_start.anchor));
      case YAML_SEQUENCE_START_EVENT:
        return Open('[', View(event.data.sequence_start.anchor));
      case YAML_MAPPING_END_EVENT:
        return Close('}');
      case YAML_SEQUENCE_END_EVENT:
        return Close(']');
      case YAML_DOCUMENT_START_EVENT:
        json_.clear();
        document_.origins.clear();
        anchors_.clear();
        return {};
      default:
        json_.reserve(json_.size() + JsonDocument::kPadding);
        return {};
    }
  }

 private:
  // A map or list that is still open.
  struct Frame {
    bool is_map;
    std::string anchor;
    std::size_t start;
    // The position among the origins of the key or item that is being read.
    std::size_t child = 0;
    bool wants_key = is_map;
    bool is_merging = false;
  };

  bool WantsKey() const { return !open_.empty() && open_.back().wants_key; }

  Result<> AddScalar(const yaml_event_t& event) {
    const auto& scalar = event.data.scalar;
    const std::string_view text(reinterpret_cast<const char*>(scalar.value), scalar.length);
    const std::string_view tag = View(scalar.tag);
    const bool is_plain = tag.empty() && scalar.style == YAML_PLAIN_SCALAR_STYLE;
    const std::size_t start = BeginNode();
    if (WantsKey() && (is_plain || tag.ends_with(":merge")) && text == "<<") {
      open_.back().is_merging = true;
      open_.back().wants_key = false;
      return {};
    }
    return AppendScalar(json_, text, tag, is_plain).and_then([&] {
      return EndNode(View(scalar.anchor), start);
    });
  }

  Result<> AddAlias(std::string_view name) {
    const auto target = anchors_.find(name);
    // Not named, since it may be a password that starts with `*` and lacks its quotes.
    if (target == anchors_.end()) return Fail("this alias has no anchor before it");
    if (target->second.empty()) return Fail("the alias is inside its own anchor");
    if (auto charged = ChargeAliasBudget(target->second.size()); !charged) return charged;
    const std::size_t start = BeginNode();
    json_ += target->second;
    return EndNode("", start);
  }

  Result<> Open(char bracket, std::string_view anchor) {
    if (WantsKey()) return std::unexpected(kBadKey);
    if (open_.size() >= kMaxDepth) return Fail("nested deeper than {} levels", kMaxDepth);
    if (!anchor.empty()) anchors_[std::string(anchor)].clear();
    open_.push_back({bracket == '{', std::string(anchor), BeginNode()});
    json_ += bracket;
    return {};
  }

  Result<> Close(char bracket) {
    // A merge leaves a comma.
    if (json_.back() == ',') json_.pop_back();
    json_ += bracket;
    const Frame closed = std::move(open_.back());
    open_.pop_back();
    // An anchor that was defined again inside this node keeps that later value.
    return EndNode(!closed.anchor.empty() && anchors_[closed.anchor].empty() ? closed.anchor : "",
                   closed.start);
  }

  // Gives the offset at which the node's JSON will start.
  std::size_t BeginNode() {
    if (!open_.empty()) {
      if (open_.back().is_map && !WantsKey()) return json_.size();
      if (json_.back() != '{' && json_.back() != '[' && json_.back() != ',') json_ += ',';
      open_.back().child = document_.origins.size();
    }
    document_.origins.emplace_back(json_.size(), start_, start_);
    return json_.size();
  }

  Result<> EndNode(std::string_view anchor, std::size_t start) {
    document_.origins[open_.empty() ? 0 : open_.back().child].end = end_;
    if (!anchor.empty()) {
      if (auto charged = ChargeAliasBudget(json_.size() - start); !charged) return charged;
      anchors_[std::string(anchor)] = json_.substr(start);
    }
    if (open_.empty() || !open_.back().is_map) return {};
    Frame& map = open_.back();
    map.wants_key = !map.wants_key;
    if (map.wants_key) return std::exchange(map.is_merging, false) ? Merge(start) : Result<>();
    if (json_[start] != '"') {
      const std::string key = json_.substr(start);
      if (key == "null" || key.starts_with('{') || key.starts_with('['))
        return std::unexpected(kBadKey);
      json_.resize(start);
      AppendJsonString(json_, key);
    }
    json_ += ':';
    return {};
  }

  // Replaces the value just written with the members of its maps. The last duplicate wins, and in a
  // list of maps the first must, so the list is written backwards.
  Result<> Merge(std::size_t start) {
    if (auto charged = ChargeAliasBudget(json_.size() - start); !charged) return charged;
    JsonDocument parsed;
    const Json value = parsed.Parse(json_.substr(start)).value_or(Json());
    json_.resize(start);
    document_.origins.resize(open_.back().child + 1);
    const std::vector<Json> maps =
        value.IsArray() ? std::vector(std::from_range, value.Items()) : std::vector{value};
    for (const Json map : maps | std::views::reverse) {
      if (!map.IsObject()) return Fail("<< can merge only a map or a list of maps");
      for (const auto& [key, member] : map.Members()) {
        AppendJsonString(json_, key);
        json_.append(":").append(member.Dump()).append(",");
      }
    }
    return {};
  }

  Result<> ChargeAliasBudget(std::size_t size) {
    if (size > alias_budget_) return Fail("its aliases expand to far more than the file's size");
    alias_budget_ -= size;
    return {};
  }

  std::size_t alias_budget_;
  ConvertedYaml document_;
  std::string& json_ = document_.json;
  std::vector<Frame> open_;
  // The JSON of each anchor. It is empty while the anchor's node is open.
  std::map<std::string, std::string, std::less<>> anchors_;
  std::uint32_t start_ = 0;
  std::uint32_t end_ = 0;
};

YamlError SyntaxError(const yaml_parser_t& parser, Offsets& offsets) {
  const std::string problem = parser.problem ? parser.problem : "out of memory";
  if (parser.error == YAML_READER_ERROR)
    return {parser.problem_offset, problem + "; remove this one, or save the file as UTF-8"};
  // libyaml notices these two only further on.
  if (problem == "could not find expected ':'")
    return {offsets.Of(parser.context_mark), "this line has no ':'"};
  if (problem == "found unexpected end of stream" ||
      problem == "found unexpected document indicator") {
    return {offsets.Of(parser.context_mark), "the quote is never closed"};
  }
  return {offsets.Of(parser.problem_mark), problem};
}

}  // namespace

YamlResult ConvertYaml(std::string_view text,
                       const std::function<Result<>(const ConvertedYaml&)>& visit) {
  yaml_parser_t parser;
  if (!yaml_parser_initialize(&parser)) throw std::bad_alloc();
  const Owned<yaml_parser_t, yaml_parser_delete> owned_parser(&parser);
  yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char*>(text.data()),
                               text.size());
  Offsets offsets(text);
  Builder builder(text.size());
  while (true) {
    yaml_event_t event;
    if (!yaml_parser_parse(&parser, &event)) return std::unexpected(SyntaxError(parser, offsets));
    const Owned<yaml_event_t, yaml_event_delete> owned_event(&event);
    if (event.type == YAML_STREAM_END_EVENT) return {};
    std::uint32_t start = offsets.Of(event.start_mark);
    Result<> taken = builder.Take(event, start, offsets.Of(event.end_mark));
    if (event.type == YAML_DOCUMENT_END_EVENT) {
      start = builder.document().origins.front().start;
      taken = visit(builder.document());
    }
    if (!taken) return std::unexpected(YamlError{start, taken.error()});
  }
}

}  // namespace clustermark
