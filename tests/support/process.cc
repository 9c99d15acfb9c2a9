#include "tests/support/process.h"

#include <fcntl.h>
#include <sys/wait.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <thread>

#include <fmt/ranges.h>

#include "system/files.h"

namespace clustermark::test {

std::string Slurp(const std::string& path) { return Must(ReadFile(path)); }

std::string InSource(const std::string& path) { return SOURCE_DIR "/" + path; }

Arguments operator+(Arguments first, const Arguments& second) {
  first.append_range(second);
  return first;
}

bool Eventually(const std::function<bool()>& holds, std::chrono::milliseconds limit,
                std::chrono::milliseconds pause) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(pause);
  }
  return true;
}

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "clustermark-XXXXXX";
  if (!mkdtemp(pattern.data())) throw std::runtime_error(LastError());
  root_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

std::string Scratch::Write(const std::string& name, std::string_view content) const {
  std::filesystem::create_directories((root_ / name).parent_path());
  std::ofstream(Path(name), std::ios::binary) << content;
  return Path(name);
}

Process::Process(Program program, std::string_view input) {
  for (const std::string& fallback :
       {"KUBECONFIG=" + files_.Path("none"), std::string("KUBERNETES_SERVICE_HOST=")}) {
    const std::string name = fallback.substr(0, fallback.find('=') + 1);
    const auto sets_it = [&](const std::string& given) { return given.starts_with(name); };
    if (std::ranges::none_of(program.environment, sets_it)) program.environment.push_back(fallback);
  }
  const auto opened = [&](const char* name, std::string_view content, int mode) {
    return Descriptor(open(files_.Write(name, content).c_str(), mode | O_CLOEXEC));
  };
  const Descriptor in = opened("in", input, O_RDONLY);
  const Descriptor out = opened("out", "", O_WRONLY);
  const Descriptor err = opened("err", "", O_WRONLY);
  started_ = std::chrono::steady_clock::now();
  id_ =
      Must(Spawn(program, {in.get(), out.get(), err.get()}).transform_error([&](const auto& cause) {
        return program.arguments.front() + " " + cause;
      }));
}

Process::~Process() {
  if (id_ == 0) return;
  Signal(SIGKILL);
  WaitForExit(id_);
}

bool Process::HasExited() const {
  siginfo_t state{};
  return id_ == 0 || waitid(P_PID, id_, &state, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         state.si_pid != 0;
}

void Process::Signal(int signal) const {
  if (id_ != 0) kill(id_, signal);
}

Outcome Process::Wait() {
  const int status = WaitForExit(std::exchange(id_, 0));
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - started_;
  return {status, ReadFile(files_.Path("out")).value_or(""), Errors(), taken.count()};
}

double Process::Megabytes(std::string_view field) const {
  const std::string status = Slurp(fmt::format("/proc/{}/status", id_));
  const std::size_t found = status.find(field);
  return found == std::string::npos ? 0 : std::stod(status.substr(found + field.size() + 1)) / 1024;
}

double Process::CpuSeconds() const {
  clockid_t clock = 0;
  timespec used{};
  clock_getcpuclockid(id_, &clock);
  clock_gettime(clock, &used);
  return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

Outcome Execute(const Arguments& arguments, std::string_view input, const Arguments& environment) {
  return Process({arguments, environment}, input).Wait();
}

std::string MustRun(const Arguments& arguments, std::string_view input,
                    const Arguments& environment) {
  const Outcome outcome = Execute(arguments, input, environment);
  if (outcome.status == 0) return outcome.out;
  throw std::runtime_error(fmt::format("{} gave {}: {}{}", fmt::join(arguments, " "),
                                       outcome.status, outcome.out, outcome.err));
}

Outcome Clustermark(const Arguments& arguments, std::string_view input) {
  return Execute(Arguments{kBinary} + arguments, input);
}

}  // namespace clustermark::test
