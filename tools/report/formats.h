// The forms that a report can take. In each, text from users' files stays text.
#pragma once

#include <string>
#include <string_view>

#include "survey/report.h"

namespace clustermark {

struct ReportStyle {
  std::string_view command;
  std::string_view version;
  bool colour = false;
  // Warnings fail too.
  bool strict = false;
};

// Like a compiler's. Errors and notes are left to RemarksAsText, for standard error.
std::string AsText(const Report& report, const ReportStyle& style);
std::string DiagnosticsAsText(const Report& report);
std::string ClustersAsText(const Report& report);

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
