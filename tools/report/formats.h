// The forms that a report can take. In each, text from users' files stays text.
#pragma once

#include <string>
#include <string_view>
#include "base/printout.h"
#include "survey/report.h"

namespace clustermark {

struct ReportStyle {
  std::string_view command;
  std::string_view version;
  bool colour = false;
  // Warnings fail too.
  bool strict = false;
};

// Findings as a compiler prints them. Errors and notes are left to DiagnosticsAsText, for standard
// error.
Printout AsText(const Report& report, const ReportStyle& style);
Printout FindingsAsText(const Judged& object, bool colour);
// For `audit`: the steps to take, and then each cause once, the gravest first.
Printout AuditAsText(const Report& report, bool colour);
// The first line of a finding. `alias` is another name that people know the object by.
Printout Headline(const Judged& object, const Entry& entry, bool colour,
                  std::string_view alias = "");
Printout DiagnosticsAsText(const Report& report);
Printout ClustersAsText(const Report& report);
Printout DescribeId(std::string_view id, std::string_view source);

std::string AsJson(const Report& report, const ReportStyle& style);
std::string AsSarif(const Report& report, const ReportStyle& style);
std::string AsOpenReport(const Report& report, const ReportStyle& style);
std::string AsJunit(const Report& report, const ReportStyle& style);
// GitHub Actions' workflow commands.
std::string AsGithub(const Report& report, const ReportStyle& style);

// What compilers and CI systems call a severity.
inline std::string_view LevelName(Severity severity) {
  return severity == Severity::kDeny ? "error" : "warning";
}

}  // namespace clustermark
