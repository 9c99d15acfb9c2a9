#include <csignal>
#include <span>

#include "cli/app.h"

int main(int argc, char** argv) {
  // A peer that hangs up is an error to handle, not a reason to die.
  std::signal(SIGPIPE, SIG_IGN);
  return clustermark::RunCommandLine(std::span(argv, argc));
}
