// Results go to standard output and the rest to standard error. Colour and progress appear only on
// a terminal.
#pragma once

#include <cstddef>
#include <string_view>

#include "model/result.h"

namespace clustermark {

void Print(std::string_view text);
void PrintError(std::string_view text);

// Fails if any result was lost, as on a full disk. A reader that has left is no failure.
Result<> FlushOutput();

bool WantsColour();

// Redraws one line, and clears it at the end.
void ShowProgress(std::size_t done, std::size_t total);

}  // namespace clustermark
