#include "yaml/document.h"
#include <algorithm>
#include "base/text.h"
#include "yaml/encoding.h"

namespace clustermark {
namespace {

using Visitor = std::function<void(Document&)>;

bool VisitAsJson(const std::string& text, Lines& lines, const Visitor& visit) {
  const std::string_view json = Trim(text);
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

// The parser's own message rarely names these. Empty if the line shows none.
std::string_view LikelyCause(std::string_view line) {
  const std::string_view code = line.substr(0, line.find(" #"));
  if (Trim(code).starts_with('#')) return {};
  // Helm, Jinja and ACM all use these.
  if (code.contains("{{") || code.contains("{%")) return kTemplateCause;
  if (code.starts_with("```")) return "this is a Markdown fence; remove it";
  if (code.starts_with('\t')) return "YAML cannot be indented with tabs; use spaces";
  if (code.contains("\xC2\xA0")) return "a no-break space is in or above this line; type a space";
  return {};
}

}  // namespace

const std::vector<std::size_t>& Lines::Starts() {
  if (starts_.empty()) {
    starts_.push_back(0);
    // A carriage return ends a line too, unless a line feed follows.
    for (const char ending : {'\n', '\r'}) {
      for (auto end = text_.find(ending); end != std::string_view::npos;
           end = text_.find(ending, end + 1)) {
        if (text_.substr(end, 2) != "\r\n") starts_.push_back(end + 1);
      }
    }
    if (!std::ranges::is_sorted(starts_)) std::ranges::sort(starts_);
  }
  return starts_;
}

Position Lines::PositionOf(std::size_t offset) {
  const auto next = std::ranges::upper_bound(Starts(), offset);
  return {static_cast<std::uint32_t>(next - starts_.begin()),
          static_cast<std::uint32_t>(offset - *std::prev(next) + 1)};
}

std::string_view Lines::Line(std::size_t number) {
  if (number == 0 || number > Starts().size()) return {};
  const std::size_t end = number < starts_.size() ? starts_[number] - 1 : text_.size();
  return text_.substr(starts_[number - 1], end - starts_[number - 1]);
}

std::size_t Lines::OffsetOf(Position position) {
  if (position.line > Starts().size()) return text_.size();
  const std::size_t next = position.line < starts_.size() ? starts_[position.line] : text_.size();
  return std::min(starts_[position.line - 1] + position.column - 1, next);
}

std::string Lines::Shown(std::size_t number) {
  // Room for the longest label with its indentation; minified JSON is one line of megabytes.
  constexpr std::size_t kLongestLine = 400;
  std::string line(Line(number).substr(0, 4 * kLongestLine));
  std::erase(line, '\r');
  std::ranges::replace(line, '\t', ' ');
  return line.size() > kLongestLine ? "" : line;
}

Span Document::SpanOf(const FieldPath& path) {
  if (!embedding_) return OwnSpanOf(path);
  if (!embedding_->shift) return embedding_->span;
  const auto [lines, columns] = *embedding_->shift;
  const auto [start, end] = OwnSpanOf(path);
  return {{start.line + lines, start.column + columns}, {end.line + lines, end.column + columns}};
}

Extent Document::ExtentOf(const FieldPath& path) {
  const Span span = SpanOf(path);
  return {FileLines().OffsetOf(span.start), FileLines().OffsetOf(span.end)};
}

ReadResult Document::ForEachEmbedded(const FieldPath& path, const std::string& text,
                                     const Visitor& visit) {
  Lines& file = FileLines();
  Embedding embedding{&file, SpanOf(path)};
  const auto [start, end] = embedding.span;
  const std::string_view header = file.Line(start.line);
  if (end.line > start.line && header.substr(0, header.find('#')).contains('|')) {
    std::uint32_t first = start.line + 1;
    while (first < end.line && Trim(file.Line(first)).empty()) ++first;
    const std::size_t indent = file.Line(first).find_first_not_of(' ');
    if (indent != std::string_view::npos)
      embedding.shift = {start.line, static_cast<std::uint32_t>(indent)};
  }
  return ForEachDocument(text, [&](Document& embedded) {
    embedded.embedding_ = embedding;
    visit(embedded);
  });
}

Span Document::OwnSpanOf(const FieldPath& path) {
  const std::string_view found = index_.Find(path);
  if (origins_.empty()) {
    const std::size_t start = lines_.OffsetOf(found.begin());
    return {lines_.PositionOf(start), lines_.PositionOf(start + found.size())};
  }
  const auto origin = std::prev(std::ranges::upper_bound(origins_, found.begin() - json_.begin(),
                                                         {}, &ConvertedYaml::Origin::offset));
  return {lines_.PositionOf(origin->start), lines_.PositionOf(origin->end)};
}

ReadResult ForEachDocument(const std::string& text, const Visitor& visit) {
  if (const auto decoded = ToUtf8(text)) return ForEachDocument(*decoded, visit);

  if (text.capacity() - text.size() < JsonDocument::kPadding) {
    std::string padded;
    padded.reserve(text.size() + JsonDocument::kPadding);
    return ForEachDocument(padded.append(text), visit);
  }
  Lines lines(text);
  if (VisitAsJson(text, lines, visit)) return {};

  JsonDocument parsed;
  const YamlResult converted = ConvertYaml(text, [&](const ConvertedYaml& yaml) {
    return parsed.Parse(yaml.json).transform([&](Json root) {
      Document document(root, yaml.json, yaml.origins, lines);
      if (!root.IsUnset()) visit(document);
    });
  });
  if (converted) return {};
  ReadError error{lines.PositionOf(converted.error().offset), converted.error().message};
  // Anything far above the error is inside some valid string.
  const std::uint32_t last = error.position.line;
  for (std::uint32_t line = std::max(last, 3U) - 2; line <= last; ++line) {
    const std::string_view cause = LikelyCause(lines.Line(line));
    if (!cause.empty()) error.message = cause;
    // Braces in the middle of an earlier line may be text in a string, above a real mistake.
    if (cause == kTemplateCause && (line == last || Trim(lines.Line(line)).starts_with('{'))) {
      error.is_template = true;
    }
  }
  return std::unexpected(error);
}

}  // namespace clustermark
