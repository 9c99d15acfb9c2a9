#include "platform/marks.h"

#include <array>

#include "base/text.h"
#include "model/names.h"

namespace clustermark {
namespace {

using Shape = Platform::Tags::Shape;

constexpr auto kOwnedPrefixes = std::to_array<std::string_view>({
    kMarkPrefix,
    kAwsMark,
    kAwsClusterApiMark,
    kGcpClusterApiMark,
    kAzureMark,
    kAzureMachineMark,
    kAzureClusterApiMark,
});

Tag TagOf(Json item, Shape shape) {
  if (shape == Shape::kAssignmentList) return ParseAssignment(item.Text());
  return {item[shape == Shape::kKeyValueList ? "key" : "name"].Text(), item["value"].Text()};
}

}  // namespace

std::optional<Claim> ClaimOf(const Tag& tag) {
  // An empty value counts here, since it keeps the right one from being added.
  if (tag.key == kOpenStackMark) return Claim{kOpenStackMark, tag.value};
  if (tag.key == kAwsLegacyMark && !tag.value.empty()) return Claim{kAwsLegacyMark, tag.value};
  if (tag.value != kOwned) return std::nullopt;
  for (const std::string_view prefix : kOwnedPrefixes) {
    if (tag.key.starts_with(prefix)) return Claim{prefix, tag.key.substr(prefix.size())};
  }
  return std::nullopt;
}

Tag ParseAssignment(std::string_view text) {
  const std::size_t sign = text.find('=');
  if (sign == std::string_view::npos) return {Trim(text), {}};
  return {Trim(text.substr(0, sign)), Trim(text.substr(sign + 1))};
}

void ForEachClaim(const Field& tags, Shape shape,
                  const std::function<void(const Claim&, const Tag&, const FieldPath&)>& visit) {
  const auto consider = [&](const Tag& tag, auto... step) {
    if (const auto claim = ClaimOf(tag)) visit(*claim, tag, (tags.path / ... / step));
  };
  if (shape == Shape::kMap) {
    const auto is_mark = [](std::string_view key) { return ClaimOf({key, kOwned}).has_value(); };
    for (const auto& [key, value] : tags.value.Members(is_mark)) consider({key, value.Text()}, key);
  } else if (shape == Shape::kAssignmentText) {
    for (const std::string_view item : Split(tags.value.Text(), ','))
      consider(ParseAssignment(item));
  } else {
    std::size_t index = 0;
    for (const Json item : tags.value.Items()) consider(TagOf(item, shape), index++);
  }
}

}  // namespace clustermark
