// The environment, and other programs. No shell is involved.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "base/result.h"

namespace clustermark {

// Empty when unset.
std::string Environment(const char* name);

// From now on, that signal ends the process at once with status 0, unless it is blocked.
void ExitOnSignal(int signal);

struct Program {
  std::vector<std::string> arguments;
  // NAME=value, over the inherited environment.
  std::vector<std::string> environment;
};

// What the program gets in place of ours.
struct StandardStreams {
  int in = 0;
  int out = 1;
  int error = 2;
};

// Whether a program of that name is on the PATH.
bool IsInstalled(std::string_view name);

Result<pid_t> Spawn(const Program& program, const StandardStreams& streams);

// The exit status, or 128 plus the signal.
int WaitForExit(pid_t process);

// The standard output of a program that succeeds. Unless it shares ours, its input is empty.
Result<std::string> Capture(const Program& program, bool shares_input);

struct ProgramOutput {
  int status = 0;
  std::string out;
  std::string error;

  // The status and the start of its standard error, for a message.
  std::string Failure() const;
};

// With an empty input, so that it cannot wait for an answer.
Result<ProgramOutput> RunToEnd(const Program& program);

}  // namespace clustermark
