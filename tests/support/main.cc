#include <sys/resource.h>

#include <csignal>

#include <gmock/gmock.h>

int main(int argc, char** argv) {
  std::signal(SIGPIPE, SIG_IGN);
  // One test holds a thousand connections.
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
