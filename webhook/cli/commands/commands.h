// Every command, each made by the file of its name. app.cc lists them.
#pragma once

#include <memory>

#include "cli/command.h"

namespace clustermark {

std::unique_ptr<Command> MakeCerts();
std::unique_ptr<Command> MakeCheck();
std::unique_ptr<Command> MakeMutate();
std::unique_ptr<Command> MakeReplay();
std::unique_ptr<Command> MakeServe();

}  // namespace clustermark
