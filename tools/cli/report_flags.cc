#include "cli/report_flags.h"

#include <map>

#include "cli/output.h"
#include "cli/version.h"
#include "report/formats.h"

namespace clustermark {

void PathFlags::Define(Flags& flags, const std::string& help, bool required) {
  flags.Add({"PATH", "", help, required}, paths);
  flags.Add({"--exclude", "GLOB", "Files or folders to leave out; may be repeated"}, excludes);
}

void ReportFlags::Define(Flags& flags, const std::vector<std::string>& more_formats) {
  Flags::Spec output{.names = "-o,--output",
                     .placeholder = "FORMAT",
                     .help = "The report's format",
                     .choices = {"text", "json", "junit", "sarif", "github"}};
  output.choices.append_range(more_formats);
  flags.Add(output, format);
  flags.AddSwitch("--strict", "Exit with 1 on warnings, and on anything unchecked", strict);
}

Exit ReportFlags::Finish(const Report& report, std::string_view command,
                         const std::function<Printout(bool colour)>& as_text) const {
  const std::map<std::string_view, decltype(&AsJson)> writers = {{"json", AsJson},
                                                                 {"junit", AsJunit},
                                                                 {"sarif", AsSarif},
                                                                 {"github", AsGithub},
                                                                 {"openreports", AsOpenReport}};
  const ReportStyle style{command, kVersion, WantsColour(), strict};
  if (format == "text") Print(as_text ? as_text(style.colour) : AsText(report, style));
  if (writers.contains(format)) Print(Printout::Encoded(writers.at(format)(report, style)));
  PrintError(DiagnosticsAsText(report));
  (format == "text" ? Print : PrintError)(ClustersAsText(report).Line("{}", report.Summary()));
  return StatusOf(report);
}

Exit ReportFlags::StatusOf(const Report& report) const {
  if (!report.errors.empty()) return Exit::kFailed;
  const bool found = report.Count(Severity::kDeny) > 0 ||
                     (strict && (report.Count(Severity::kWarn) > 0 || !report.unchecked.empty()));
  return found ? Exit::kFound : Exit::kClean;
}

}  // namespace clustermark
