#include <fmt/color.h>

#include "report/formats.h"

namespace clustermark {

Printout Headline(const Judged& object, const Entry& entry, bool colour, std::string_view alias) {
  const Finding& finding = entry.finding;
  const auto hue =
      finding.severity == Severity::kDeny ? fmt::terminal_color::red : fmt::terminal_color::yellow;
  Printout text;
  if (!object.file.empty()) text.Add(Place(object.file, entry.position) + ": ");
  text.Add(LevelName(finding.severity), colour ? fmt::emphasis::bold | fg(hue) : fmt::text_style());
  if (!object.kind.empty()) text.Add(": " + object.Describe());
  if (!alias.empty()) text.Add(fmt::format(" ({})", alias));
  return text.Line(": {} [{}]", finding.Headline(), finding.rule);
}

Printout FindingsAsText(const Judged& object, bool colour) {
  Printout text;
  for (std::size_t i = 0; i < object.entries.size(); ++i) {
    const auto& [finding, position, source_line, notes] = object.entries[i];
    text += Headline(object, object.entries[i], colour);
    if (!source_line.empty()) text.Line("{:>6} | {}", position.line, source_line);
    // A set has its id in three fields, with one remedy.
    const Entry* const next = i + 1 < object.entries.size() ? &object.entries[i + 1] : nullptr;
    if (next && next->finding.remedy == finding.remedy &&
        next->finding.consequence == finding.consequence &&
        (notes.empty() || next->notes == notes)) {
      continue;
    }
    text.Line("  {}", finding.consequence).Line("  {}", finding.remedy);
    for (const std::string& note : notes) text.Line("  {}", note);
  }
  return text;
}

Printout AsText(const Report& report, const ReportStyle& style) {
  Printout text;
  for (const Judged& object : report.judged) text += FindingsAsText(object, style.colour);
  return text;
}

Printout DescribeId(std::string_view id, std::string_view source) {
  return Printout().Line("Judged by the id {}, from {}.", Quote(id), source);
}

Printout ClustersAsText(const Report& report) {
  Printout text;
  for (const auto& [id, source, summary] : report.clusters)
    text += DescribeId(id, summary.empty() ? source : fmt::format("{}: {}", source, summary));
  return text;
}

Printout DiagnosticsAsText(const Report& report) {
  Printout text;
  for (const auto& [word, each] : report.Diagnostics({"error", "unchecked", "note"}))
    text.Line("{}{}: {}", each.Prefix(), word, each.message);
  return text;
}

}  // namespace clustermark
