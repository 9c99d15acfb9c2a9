#include <fcntl.h>

#include <csignal>
#include <span>

#include "cli/app.h"

int main(int argc, char** argv) {
  // A peer that hangs up is an error to handle, not a reason to die.
  std::signal(SIGPIPE, SIG_IGN);
  // The next socket would take a closed stream's number, and with it our output. Writes to this
  // stand-in fail, as they should.
  for (const int stream : {0, 1, 2}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == 0 ? O_WRONLY : O_RDONLY);
  }
  return clustermark::RunCommandLine(std::span(argv, argc));
}
