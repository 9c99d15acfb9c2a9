// Results go to standard output and the rest to standard error. Colour and progress appear only on
// a terminal.
#pragma once

#include <cstddef>
#include <span>
#include "base/printout.h"
#include "kube/discovery.h"

namespace clustermark {

void Print(const Printout& text);
void PrintError(const Printout& text);

template <typename... Args>
void PrintLine(fmt::format_string<Args...> format, Args&&... args) {
  Print(Printout().Line(format, std::forward<Args>(args)...));
}

template <typename... Args>
void PrintErrorLine(fmt::format_string<Args...> format, Args&&... args) {
  PrintError(Printout().Line(format, std::forward<Args>(args)...));
}
void PrintListFailures(std::span<const ListFailure> list_failures);

// Fails if any result was lost, as on a full disk. A reader that has left is no failure.
Result<> FlushOutput();

// Whether to carry out the plan that was just printed. Fails if nobody could have seen it.
Result<bool> ConfirmPlan(bool yes);

bool IsTerminal();
bool WantsColour();

// Redraws one line, and clears it at the end.
void ShowProgress(std::size_t done, std::size_t total);

}  // namespace clustermark
