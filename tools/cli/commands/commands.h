// Every command, each made by the file of its name. app.cc lists them.
#pragma once

#include <memory>

#include "cli/command.h"

namespace clustermark {

std::unique_ptr<Command> MakeAudit();
std::unique_ptr<Command> MakeBackfill();
std::unique_ptr<Command> MakeCerts();
std::unique_ptr<Command> MakeCheck();
std::unique_ptr<Command> MakeCompletion();
std::unique_ptr<Command> MakeDoctor();
std::unique_ptr<Command> MakeExplain();
std::unique_ptr<Command> MakeFix();
std::unique_ptr<Command> MakeFixtures();
std::unique_ptr<Command> MakeLeaks();
std::unique_ptr<Command> MakeMutate();
std::unique_ptr<Command> MakeOrphans();
std::unique_ptr<Command> MakeRelease();
std::unique_ptr<Command> MakeReplay();
std::unique_ptr<Command> MakeServe();
std::unique_ptr<Command> MakeUninstall();

}  // namespace clustermark
