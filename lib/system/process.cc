#include "system/process.h"
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include "base/text.h"
#include "system/files.h"

namespace clustermark {
namespace {

std::vector<char*> Pointers(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> OverInherited(const std::vector<std::string>& overrides) {
  std::vector<std::string> all = overrides;
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string_view inherited = *entry;
    const std::string_view name = inherited.substr(0, inherited.find('=') + 1);
    const auto sets_it = [&](const std::string& given) { return given.starts_with(name); };
    if (std::ranges::none_of(overrides, sets_it)) all.emplace_back(inherited);
  }
  return all;
}

}  // namespace

std::string Environment(const char* name) {
  const char* const value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets any.
  return value ? value : "";
}

void ExitOnSignal(int signal) {
  std::signal(signal, [](int /*signal*/) { _exit(0); });
}

bool IsInstalled(std::string_view name) {
  const std::string folders = Environment("PATH");
  return std::ranges::any_of(Split(folders, ':'), [&](std::string_view folder) {
    return access(fmt::format("{}/{}", folder, name).c_str(), X_OK) == 0;
  });
}

Result<pid_t> Spawn(const Program& program, const StandardStreams& streams) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, streams.in, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, streams.out, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, streams.error, STDERR_FILENO);
  // The server blocks its stop signals, which a child must not inherit.
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  std::vector<std::string> arguments = program.arguments;
  std::vector<std::string> environment = OverInherited(program.environment);
  pid_t process = 0;
  const int error = posix_spawnp(&process, arguments.at(0).c_str(), &actions, &attributes,
                                 Pointers(arguments).data(), Pointers(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return Fail("cannot be run: {}", std::generic_category().message(error));
  return process;
}

int WaitForExit(pid_t process) {
  int status = 0;
  while (waitpid(process, &status, 0) < 0 && errno == EINTR) continue;
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

Result<std::string> Capture(const Program& program, bool shares_input) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return std::unexpected(LastError());
  const Descriptor empty(open("/dev/null", O_RDONLY | O_CLOEXEC));
  const Result<pid_t> process = Spawn(
      program, {.in = shares_input ? STDIN_FILENO : empty.get(), .out = Descriptor(ends[1]).get()});
  const Result<std::string> output = ReadToEnd(Descriptor(ends[0]).get());
  if (!process) return Propagate(process);
  if (const int status = WaitForExit(*process); status != 0) {
    return Fail("exited with status {}", status);
  }
  return output;
}

std::string ProgramOutput::Failure() const {
  std::string text(Trim(error));
  std::ranges::replace(text, '\n', ' ');
  return fmt::format("status {}: {}", status, Shorten(text, 600));
}

Result<ProgramOutput> RunToEnd(const Program& program) {
  // Files in memory never fill, as two pipes would while only one is read.
  const Descriptor out(memfd_create("out", MFD_CLOEXEC));
  const Descriptor error(memfd_create("error", MFD_CLOEXEC));
  const Descriptor empty(open("/dev/null", O_RDONLY | O_CLOEXEC));
  if (out.get() < 0 || error.get() < 0) return std::unexpected(LastError());
  const Result<pid_t> process = Spawn(program, {empty.get(), out.get(), error.get()});
  if (!process) return Propagate(process);
  const int status = WaitForExit(*process);
  const auto read_back = [](const Descriptor& file) {
    lseek(file.get(), 0, SEEK_SET);
    return ReadToEnd(file.get());
  };
  return read_back(out).transform([&](std::string text) {
    return ProgramOutput{status, std::move(text), read_back(error).value_or("")};
  });
}

}  // namespace clustermark
