// Scratch folders, and programs to run in them. A failure here throws, which fails the test.
#pragma once

#include <chrono>
#include <csignal>
#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "system/process.h"

namespace clustermark::test {

using namespace std::chrono_literals;
using Arguments = std::vector<std::string>;

// A sanitizer multiplies a program's memory, and slows it too much for the largest inputs.
inline const bool kIsSanitized = !Environment("CLUSTERMARK_SANITIZED").empty();
inline const std::string kBinary =
    kIsSanitized ? Environment("CLUSTERMARK_SANITIZED") : BUILT_BINARY;

template <typename T, typename Error>
T Must(std::expected<T, Error> result) {
  if (result) return *std::move(result);
  if constexpr (std::is_same_v<Error, std::string>) {
    throw std::runtime_error(result.error());
  } else {
    throw std::runtime_error(result.error().message);
  }
}

std::string Slurp(const std::string& path);
// A path in the repository.
std::string InSource(const std::string& path);
Arguments operator+(Arguments first, const Arguments& second);

// Polls. The limit is generous, so that only a hang fails.
bool Eventually(const std::function<bool()>& holds, std::chrono::milliseconds limit = 30s,
                std::chrono::milliseconds pause = 20ms);

class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::string Path(const std::string& name = "") const { return root_ / name; }
  // Gives the path.
  std::string Write(const std::string& name, std::string_view content) const;

 private:
  std::filesystem::path root_;
};

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
  double seconds = 0;
};

// It sees no kubeconfig but one that the program's own environment names. It is killed if it
// outlives this object.
class Process {
 public:
  explicit Process(Program program, std::string_view input = "");
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }
  std::string Errors() const { return Slurp(files_.Path("err")); }
  bool HasExited() const;
  void Signal(int signal) const;
  Outcome Wait();
  // A field of /proc/PID/status, such as VmRSS or VmHWM. Zero once it has exited.
  double Megabytes(std::string_view field) const;
  double CpuSeconds() const;

 private:
  Scratch files_;
  std::chrono::steady_clock::time_point started_;
  pid_t id_ = 0;
};

Outcome Execute(const Arguments& arguments, std::string_view input = "",
                const Arguments& environment = {});
// Throws unless it succeeds. Gives its standard output.
std::string MustRun(const Arguments& arguments, std::string_view input = "",
                    const Arguments& environment = {});
Outcome Clustermark(const Arguments& arguments, std::string_view input = "");

}  // namespace clustermark::test
