// Answers a shell that is completing a command line.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/commands/commands.h"

namespace clustermark {

// The words after the program's name; the last is being typed. None means: offer files.
std::vector<std::string> Complete(std::span<const MakeCommand> commands,
                                  std::span<const std::string> words);

}  // namespace clustermark
