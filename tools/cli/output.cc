#include "cli/output.h"
#include <sys/stat.h>
#include <unistd.h>
#include <cstdio>
#include "system/process.h"

namespace clustermark {

void Print(const Printout& text) { std::fwrite(text.text().data(), 1, text.text().size(), stdout); }

void PrintError(const Printout& text) {
  std::fflush(stdout);
  std::fwrite(text.text().data(), 1, text.text().size(), stderr);
}

void PrintListFailures(std::span<const ListFailure> list_failures) {
  for (const auto& [what, cause] : list_failures) {
    PrintErrorLine("error: cannot list {}: {}", what, cause);
  }
}

Result<> FlushOutput() {
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return {};
  struct stat status{};
  if (fstat(STDOUT_FILENO, &status) == 0 && S_ISFIFO(status.st_mode)) return {};
  return Fail("the results could not be written; is standard output closed, or the disk full?");
}

Result<bool> ConfirmPlan(bool yes) {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    return Fail("the plan could not be written to standard output, so nothing was changed");
  }
  if (!yes) PrintErrorLine("Nothing was changed. To do this, add --yes.");
  return yes;
}

bool IsTerminal() { return isatty(STDOUT_FILENO) == 1; }

bool WantsColour() {
  return IsTerminal() && Environment("NO_COLOR").empty() && Environment("TERM") != "dumb";
}

void ShowProgress(std::size_t done, std::size_t total) {
  if (isatty(STDERR_FILENO) != 1) return;
  PrintError(Printout::Encoded(done < total ? fmt::format("\r{} of {}", done, total) : "\r\x1b[K"));
}

}  // namespace clustermark
