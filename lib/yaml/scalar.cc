#include "yaml/scalar.h"
#include <fmt/format.h>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include "base/text.h"
#include "json/writer.h"

namespace clustermark {
namespace {

// `.inf` and `.nan` resolve to this, which JSON cannot hold.
constexpr std::string_view kNotFinite = "NaN";

std::optional<std::string> ResolveWord(std::string_view text) {
  if (IsOneOf(text, {"y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON"})) {
    return "true";
  }
  if (IsOneOf(text, {"n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF"})) {
    return "false";
  }
  if (IsOneOf(text, {"", "~", "null", "Null", "NULL"})) return "null";
  if (IsOneOf(text, {".nan", ".NaN", ".NAN"})) return std::string(kNotFinite);
  if (text.starts_with('+') || text.starts_with('-')) text.remove_prefix(1);
  if (IsOneOf(text, {".inf", ".Inf", ".INF"})) return std::string(kNotFinite);
  return std::nullopt;
}

template <typename Number, typename... Format>
std::optional<Number> ParseWhole(std::string_view text, Format... format) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, format...);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return number;
}

std::optional<std::string> ResolveInteger(std::string_view digits, bool negative) {
  int base = 10;
  if (digits.size() > 1 && digits[0] == '0') {
    const int letter = std::tolower(static_cast<unsigned char>(digits[1]));
    base = 8;
    if (letter == 'x') base = 16;
    if (letter == 'b') base = 2;
    if (base != 8 || letter == 'o') digits.remove_prefix(2);
  }
  const auto magnitude = ParseWhole<std::uint64_t>(digits, base);
  if (!magnitude || (negative && *magnitude > std::uint64_t{1} << 63U)) return std::nullopt;
  return fmt::format("{}{}", negative && *magnitude != 0 ? "-" : "", *magnitude);
}

std::optional<std::string> ResolveFloat(std::string_view digits, bool negative) {
  if (digits.find_first_of("0123456789.") != 0) return std::nullopt;
  const auto magnitude = ParseWhole<double>(digits);
  if (!magnitude) return std::nullopt;
  const double value = negative ? -*magnitude : *magnitude;
  // Go writes a whole number below 1e21 without a point or an exponent.
  const bool is_whole = *magnitude < 1e21 && std::trunc(value) == value;
  return is_whole ? fmt::format("{:.0f}", value) : fmt::format("{}", value);
}

}  // namespace

std::optional<std::string> ResolvePlainScalar(std::string_view text) {
  // No number starts with a letter, and no word with a meaning is longer than `false`.
  if (text.size() > 5 && text[0] > '9') return std::nullopt;
  if (text.empty() || std::string_view("yYnNtTfFoO~.+-").contains(text[0])) {
    if (auto word = ResolveWord(text)) return word;
  }
  if (!std::string_view("0123456789+-.").contains(text.front())) return std::nullopt;
  const bool negative = text.front() == '-';
  std::string digits(text.substr(negative || text.front() == '+' ? 1 : 0));
  if (text.front() != '.') std::erase(digits, '_');
  if (auto integer = ResolveInteger(digits, negative)) return integer;
  return ResolveFloat(digits, negative);
}

Result<> AppendScalar(std::string& json, std::string_view text, std::string_view tag,
                      bool is_plain) {
  constexpr std::string_view kCore = "tag:yaml.org,2002:";
  const std::string_view type = tag.starts_with(kCore) ? tag.substr(kCore.size()) : "";
  const bool is_typed = !type.empty() && IsOneOf(type, {"int", "float", "bool", "null"});
  if (const auto typed = is_plain || is_typed ? ResolvePlainScalar(text) : std::nullopt) {
    if (*typed == kNotFinite) return Fail("{} is a number that JSON cannot hold; quote it", text);
    json += *typed;
  } else if (is_typed) {
    return Fail("{} is no !!{}", Quote(text), type);
  } else if (type == "binary") {
    const auto bytes = DecodeBase64(text);
    if (!bytes) return Fail("the !!binary value is not base64");
    AppendJsonString(json, *bytes);
  } else {
    AppendJsonString(json, text);
  }
  return {};
}

}  // namespace clustermark
