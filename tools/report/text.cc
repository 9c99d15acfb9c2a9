#include <fmt/color.h>

#include "report/formats.h"

namespace clustermark {

std::string AsText(const Report& report, const ReportStyle& style) {
  std::string text;
  const auto out = std::back_inserter(text);
  for (const Judged& object : report.judged) {
    for (std::size_t i = 0; i < object.entries.size(); ++i) {
      const auto& [finding, position, source_line, notes] = object.entries[i];
      const auto colour = finding.severity == Severity::kDeny ? fmt::terminal_color::red
                                                              : fmt::terminal_color::yellow;
      if (!object.file.empty()) fmt::format_to(out, "{}: ", Place(object.file, position));
      fmt::format_to(
          out, "{}: {}: {} [{}]\n",
          fmt::styled(LevelName(finding.severity),
                      style.colour ? fmt::emphasis::bold | fg(colour) : fmt::text_style()),
          object.Describe(), finding.Headline(), finding.rule);
      if (!source_line.empty()) fmt::format_to(out, "{:>6} | {}\n", position.line, source_line);
      // A set has its id in three fields, with one remedy.
      const Entry* const next = i + 1 < object.entries.size() ? &object.entries[i + 1] : nullptr;
      if (next && next->finding.remedy == finding.remedy &&
          next->finding.consequence == finding.consequence &&
          (notes.empty() || next->notes == notes)) {
        continue;
      }
      fmt::format_to(out, "  {}\n  {}\n", finding.consequence, finding.remedy);
      for (const std::string& note : notes) fmt::format_to(out, "  {}\n", note);
    }
  }
  return text;
}

std::string ClustersAsText(const Report& report) {
  std::string text;
  for (const auto& [id, source] : report.clusters) text += DescribeId(id, source);
  return text;
}

std::string DiagnosticsAsText(const Report& report) {
  std::string text;
  const auto add = [&](const std::vector<Diagnostic>& diagnostics, std::string_view word) {
    for (const Diagnostic& diagnostic : diagnostics)
      text += fmt::format("{}{}: {}\n", diagnostic.Prefix(), word, diagnostic.message);
  };
  add(report.errors, "error");
  add(report.unchecked, "unchecked");
  add(report.notes, "note");
  return text;
}

}  // namespace clustermark
