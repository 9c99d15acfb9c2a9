#include "json/json.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <numeric>
#include <tuple>
#include <unordered_set>

#include <simdjson.h>

#include "base/text.h"

namespace clustermark {

namespace dom = simdjson::dom;

static_assert(JsonDocument::kPadding >= simdjson::SIMDJSON_PADDING);

struct JsonElement {
  static dom::element Of(const Json& json) { return std::bit_cast<dom::element>(json.element_); }

  static Json Wrap(dom::element element) {
    Json json;
    json.element_ = std::bit_cast<decltype(json.element_)>(element);
    json.type_ = TypeOf(element);
    return json;
  }

  static Json::Type TypeOf(dom::element element) {
    switch (element.type()) {
      case dom::element_type::OBJECT:
        return Json::Type::kObject;
      case dom::element_type::ARRAY:
        return Json::Type::kArray;
      case dom::element_type::STRING:
        return Json::Type::kString;
      case dom::element_type::BOOL:
        return Json::Type::kBool;
      case dom::element_type::NULL_VALUE:
        return Json::Type::kNull;
      default:
        return Json::Type::kNumber;
    }
  }
};

namespace {

dom::object ObjectOf(const Json& json) { return JsonElement::Of(json).get_object().value_unsafe(); }
dom::array ArrayOf(const Json& json) { return JsonElement::Of(json).get_array().value_unsafe(); }

// Keeps each key at its first position, with its last value. Sorting keeps huge maps from taking
// quadratic time.
void DropShadowed(std::vector<Json::Member>& members) {
  std::vector<std::size_t> order(members.size());
  std::ranges::iota(order, 0);
  std::ranges::sort(order, {}, [&](std::size_t i) {
    return std::tuple(members[i].key.size(), members[i].key, i);
  });
  for (std::size_t i = order.size(); i-- > 1;) {
    Json::Member& earlier = members[order[i - 1]];
    Json::Member& later = members[order[i]];
    if (earlier.key == later.key) earlier.value = std::exchange(later.value, Json());
  }
  std::erase_if(members, [](const Json::Member& member) { return member.value.IsMissing(); });
}

}  // namespace

bool Json::IsTrue() const {
  return type_ == Type::kBool && JsonElement::Of(*this).get_bool().value_unsafe();
}

std::string_view Json::Text() const {
  return IsString() ? JsonElement::Of(*this).get_string().value_unsafe() : std::string_view();
}

std::optional<std::int64_t> Json::Integer() const {
  std::int64_t value = 0;
  if (type_ != Type::kNumber || JsonElement::Of(*this).get(value)) return std::nullopt;
  return value;
}

double Json::Quantity() const {
  if (type_ == Type::kNumber) return JsonElement::Of(*this).get_double().value_unsafe();
  double value = 0;
  const std::string_view text = Text();
  const bool is_whole = std::from_chars(text.begin(), text.end(), value).ptr == text.end();
  return is_whole && std::isfinite(value) ? value : 0;
}

Json Json::operator[](std::string_view key) const {
  if (!IsObject()) return {};
  const dom::object object = ObjectOf(*this);
  Json found;
  for (auto member = object.begin(), end = object.end(); member != end; ++member) {
    if (member.key_equals(key)) found = JsonElement::Wrap(member.value());
  }
  return found;
}

std::vector<Json::Member> Json::Members(bool (*wanted)(std::string_view key)) const {
  if (!IsObject()) return {};
  const dom::object object = ObjectOf(*this);
  std::vector<Member> members;
  if (!wanted) members.reserve(object.size());
  for (const auto [key, value] : object) {
    if (!wanted || wanted(key)) members.push_back({key, JsonElement::Wrap(value)});
  }
  DropShadowed(members);
  return members;
}

std::optional<std::string_view> Json::DuplicateKey() const {
  if (!IsObject()) return std::nullopt;
  std::unordered_set<std::string_view> seen;
  for (const auto member : ObjectOf(*this)) {
    if (!seen.insert(member.key).second) return member.key;
  }
  return std::nullopt;
}

Json JsonIterator::operator*() const {
  return JsonElement::Wrap(*std::bit_cast<dom::array::iterator>(position_));
}

JsonIterator& JsonIterator::operator++() {
  auto position = std::bit_cast<dom::array::iterator>(position_);
  position_ = std::bit_cast<decltype(position_)>(++position);
  return *this;
}

JsonItems Json::Items() const {
  JsonIterator first;
  JsonIterator last;
  if (IsArray()) {
    first.position_ = std::bit_cast<decltype(first.position_)>(ArrayOf(*this).begin());
    last.position_ = std::bit_cast<decltype(last.position_)>(ArrayOf(*this).end());
  }
  return {first, last};
}

std::vector<std::string> Json::Strings() const {
  std::vector<std::string> strings;
  for (const Json item : Items()) strings.emplace_back(item.Text());
  return strings;
}

bool Json::HasItem(std::string_view text) const {
  return std::ranges::any_of(Items(),
                             [&](Json item) { return item.IsString() && item.Text() == text; });
}

std::string Json::Dump() const {
  return IsMissing() ? "null" : simdjson::minify(JsonElement::Of(*this));
}

std::string Json::Describe() const {
  if (IsMissing()) return "missing";
  if (IsString()) return Quote(Text());
  if (IsArray()) return "a list";
  if (IsObject()) return "a map";
  return Dump();
}

struct JsonDocument::Parser {
  dom::parser parser;
};

JsonDocument::JsonDocument() = default;
JsonDocument::JsonDocument(JsonDocument&&) noexcept = default;
JsonDocument& JsonDocument::operator=(JsonDocument&&) noexcept = default;
JsonDocument::~JsonDocument() = default;

Result<Json> JsonDocument::Parse(const std::string& text) {
  root_ = {};
  if (!parser_) {
    parser_ = std::make_unique<Parser>();
    // Go writes floats below 1e21 as plain digits, which no 64-bit integer may hold.
    parser_->parser.number_as_string(true);
    if (parser_->parser.allocate(text.size(), kMaxDepth + 1)) return Fail("out of memory");
  }
  const bool needs_padded_copy = text.capacity() - text.size() < kPadding;
  dom::element root;
  switch (const auto error =
              parser_->parser.parse(text.data(), text.size(), needs_padded_copy).get(root)) {
    case simdjson::SUCCESS:
      return root_ = JsonElement::Wrap(root);
    case simdjson::DEPTH_ERROR:
      return Fail("nested deeper than {} levels", kMaxDepth);
    case simdjson::UTF8_ERROR:
      return Fail("not valid UTF-8");
    case simdjson::EMPTY:
      return Fail("empty");
    default:
      return Fail("not valid JSON ({})", simdjson::error_message(error));
  }
}

}  // namespace clustermark
