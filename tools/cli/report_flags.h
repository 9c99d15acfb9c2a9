// The flags of the commands that read files and of those that print a report, and the exit status
// that a report earns.
#pragma once

#include <string>
#include <vector>
#include "base/printout.h"
#include "cli/command.h"
#include "scan/sources.h"
#include "survey/report.h"

namespace clustermark {

struct PathFlags {
  void Define(Flags& flags, const std::string& help, bool required);
  std::vector<Source> Sources() const { return ListSources(paths, excludes); }

  std::vector<std::string> paths;
  std::vector<std::string> excludes;
};

struct ReportFlags {
  // `more_formats` beyond those that every report has.
  void Define(Flags& flags, const std::vector<std::string>& more_formats = {});
  // Prints the report, then its errors, notes and counts. `as_text` replaces the usual text.
  Exit Finish(const Report& report, std::string_view command,
              const std::function<Printout(bool colour)>& as_text = nullptr) const;
  Exit StatusOf(const Report& report) const;

  std::string format = "text";
  bool strict = false;
};

}  // namespace clustermark
