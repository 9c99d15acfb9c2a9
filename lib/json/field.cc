#include "json/field.h"
#include <algorithm>
#include <cctype>
#include <limits>
#include "base/text.h"

namespace clustermark {
namespace {

constexpr std::size_t kTrackedSteps = std::numeric_limits<std::uint64_t>::digits;

std::string Unescape(std::string_view token) {
  if (!token.contains('~')) return std::string(token);
  std::string key;
  key.reserve(token.size());
  for (std::size_t i = 0; i < token.size(); ++i) {
    if (token[i] == '~') {
      key += token[++i] == '1' ? '/' : '~';
    } else {
      key += token[i];
    }
  }
  return key;
}

bool IsIdentifier(std::string_view key) {
  return !key.empty() && key.size() < 64 &&
         std::ranges::all_of(key, [](unsigned char c) { return std::isalnum(c) || c == '_'; });
}

}  // namespace

FieldPath FieldPath::operator/(std::string_view key) const {
  FieldPath child;
  child.index_steps_ = index_steps_;
  child.depth_ = depth_ + 1;
  child.pointer_.reserve(pointer_.size() + key.size() + 2);
  child.pointer_.append(pointer_).push_back('/');
  while (true) {
    const auto* const special =
        std::ranges::find_if(key, [](char c) { return c == '/' || c == '~'; });
    child.pointer_.append(key.begin(), special);
    if (special == key.end()) return child;
    child.pointer_ += *special == '/' ? "~1" : "~0";
    key = {special + 1, key.end()};
  }
}

FieldPath FieldPath::operator/(std::size_t index) const {
  FieldPath child = *this / std::to_string(index);
  if (depth_ < kTrackedSteps) child.index_steps_ |= std::uint64_t{1} << depth_;
  return child;
}

FieldPath FieldPath::operator/(const FieldPath& tail) const {
  FieldPath joined = *this;
  joined.pointer_ += tail.pointer_;
  if (depth_ < kTrackedSteps) joined.index_steps_ |= tail.index_steps_ << depth_;
  joined.depth_ += tail.depth_;
  return joined;
}

std::vector<FieldPath::Step> FieldPath::Steps() const {
  std::vector<Step> steps;
  steps.reserve(depth_);
  std::string_view rest = pointer_;
  while (!rest.empty()) {
    const std::string_view token = rest.substr(1, rest.find('/', 1) - 1);
    rest.remove_prefix(token.size() + 1);
    if (steps.size() < kTrackedSteps && (index_steps_ >> steps.size() & 1U)) {
      steps.emplace_back(std::stoul(std::string(token)));
    } else {
      steps.emplace_back(Unescape(token));
    }
  }
  return steps;
}

std::string FieldPath::WithoutIndices() const {
  if (index_steps_ == 0) return pointer_;
  std::string text;
  std::uint64_t indices = index_steps_;
  for (const auto token : std::views::split(pointer_, '/') | std::views::drop(1)) {
    text.append("/").append((indices & 1U) != 0 ? "-" : std::string_view(token));
    indices >>= 1U;
  }
  return text;
}

std::string FieldPath::ToString() const {
  std::string text;
  text.reserve(pointer_.size() + 8);
  for (const Step& step : Steps()) {
    if (const auto* index = std::get_if<std::size_t>(&step)) {
      text += fmt::format("[{}]", *index);
    } else if (const auto& key = std::get<std::string>(step); IsIdentifier(key)) {
      text.append(text.empty() ? "" : ".").append(key);
    } else {
      text.append("[").append(Quote(key)).append("]");
    }
  }
  return text;
}

void Field::Select(std::string_view pattern, const std::function<void(const Field&)>& visit) const {
  const std::size_t dot = pattern.find('.');
  const std::string_view step = pattern.substr(0, dot);
  const auto descend = [&](const Field& next) {
    if (dot == std::string_view::npos) {
      visit(next);
    } else if (!next.value.IsUnset()) {
      next.Select(pattern.substr(dot + 1), visit);
    }
  };
  if (step != "*") {
    descend((*this)[step]);
    return;
  }
  for (const Field& item : Items()) descend(item);
}

}  // namespace clustermark
