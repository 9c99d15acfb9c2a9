#include "yaml/document.h"

#include <algorithm>

namespace clustermark {
namespace {

using Visitor = std::function<void(Document&)>;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

bool VisitAsJson(const std::string& text, Lines& lines, const Visitor& visit) {
  std::string_view json = text;
  if (json.starts_with(kByteOrderMark)) json.remove_prefix(kByteOrderMark.size());
  json = Trim(json);
  if (!json.starts_with('{') && !json.starts_with('[')) return false;
  JsonDocument parsed;
  if (parsed.Parse(text)) {
    Document document(parsed.root(), json, {}, lines);
    visit(document);
    return true;
  }
  parsed = {};
  const auto values = SplitConcatenatedJson(json);
  const auto parses = [&](std::string_view value) {
    return parsed.Parse(std::string(value)).has_value();
  };
  // All or none, because the YAML reader starts again from the top to find the error's line.
  if (!values || !std::ranges::all_of(*values, parses)) return false;
  for (const std::string_view value : *values) {
    Document document(parsed.Parse(std::string(value)).value_or(Json()), value, {}, lines);
    visit(document);
  }
  return true;
}

constexpr std::string_view kTemplateCause = "this is an unrendered template; render it first";

// What yaml-cpp calls an illegal value is often one of these. Empty if the line shows none.
std::string_view LikelyCause(std::string_view line) {
  std::string code(line);
  std::erase(code, '\0');
  code = code.substr(0, code.find(" #"));
  if (Trim(code).starts_with('#')) return {};
  // Helm, Jinja and ACM all use these.
  if (code.contains("{{") || code.contains("{%")) return kTemplateCause;
  if (code.starts_with("```")) return "this is a Markdown fence; remove it";
  if (code.starts_with('\t')) return "YAML cannot be indented with tabs; use spaces";
  if (code.contains("\xC2\xA0")) return "a no-break space is in or above this line; type a space";
  if (Trim(code).contains('\r'))
    return "lines end in a bare carriage return; save it with LF or CRLF";
  return {};
}

}  // namespace

const std::vector<std::size_t>& Lines::Starts() {
  if (starts_.empty()) {
    starts_.push_back(text_.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
    for (auto end = text_.find('\n'); end != std::string_view::npos;
         end = text_.find('\n', end + 1)) {
      starts_.push_back(end + 1);
    }
  }
  return starts_;
}

Position Lines::PositionOf(const char* character) {
  const auto offset = static_cast<std::size_t>(character - text_.data());
  const auto next = std::ranges::upper_bound(Starts(), offset);
  return {static_cast<std::uint32_t>(next - starts_.begin()),
          static_cast<std::uint32_t>(offset - *std::prev(next) + 1)};
}

std::string_view Lines::Line(std::size_t number) {
  if (number == 0 || number > Starts().size()) return {};
  const std::size_t end = number < starts_.size() ? starts_[number] - 1 : text_.size();
  return text_.substr(starts_[number - 1], end - starts_[number - 1]);
}

Position Document::Locate(const FieldPath& path) {
  const char* const start = index_.Find(path);
  if (origins_.empty()) return lines_.PositionOf(start);
  const auto next =
      std::ranges::upper_bound(origins_, static_cast<std::uint32_t>(start - json_.data()), {},
                               &ConvertedYaml::Origin::offset);
  return std::prev(next)->position;
}

std::string Document::LineAt(Position position) {
  // Room for the longest label with its indentation; minified JSON is one line of megabytes.
  constexpr std::size_t kLongestLine = 400;
  std::string line(lines_.Line(position.line).substr(0, 4 * kLongestLine));
  // Zero bytes are the other halves of UTF-16.
  std::erase_if(line, [](char c) { return c == '\0' || c == '\r'; });
  std::ranges::replace(line, '\t', ' ');
  return line.size() > kLongestLine ? "" : Printable(line);
}

ReadResult ForEachDocument(const std::string& text, const Visitor& visit) {
  if (text.capacity() - text.size() < JsonDocument::kPadding) {
    std::string padded;
    padded.reserve(text.size() + JsonDocument::kPadding);
    return ForEachDocument(padded.append(text), visit);
  }
  Lines lines(text);
  if (VisitAsJson(text, lines, visit)) return {};

  JsonDocument parsed;
  ReadResult result = ConvertYaml(text, [&](const ConvertedYaml& yaml) -> ReadResult {
    const auto root = parsed.Parse(yaml.json);
    if (!root) return std::unexpected(ReadError{yaml.origins.front().position, root.error()});
    Document document(*root, yaml.json, yaml.origins, lines);
    if (!root->IsUnset()) visit(document);
    return {};
  });
  if (result) return result;
  // Anything far above the error is inside some valid string.
  const std::uint32_t last = result.error().position.line;
  for (std::uint32_t line = std::max(last, 3U) - 2; line <= last; ++line) {
    const std::string_view cause = LikelyCause(lines.Line(line));
    if (!cause.empty()) result.error().message = cause;
    // Braces in the middle of an earlier line may be text in a string, above a real mistake.
    if (cause == kTemplateCause && (line == last || Trim(lines.Line(line)).starts_with('{'))) {
      result.error().is_template = true;
    }
  }
  return result;
}

}  // namespace clustermark
