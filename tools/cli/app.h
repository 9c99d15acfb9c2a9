// Parses the command line and runs the command. It hides CLI11.
#pragma once

#include <span>

namespace clustermark {

// Gives the exit status.
int RunCommandLine(std::span<char*> arguments);

}  // namespace clustermark
