// What a command is: its help, its flags and its job.
#pragma once

#include <map>
#include <string>
#include <vector>
#include "base/result.h"
#include "base/time.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace clustermark {

enum class Exit {
  kClean = 0,
  // Denied, differing, leaking or stuck.
  kFound = 1,
  // The job could not be done.
  kFailed = 2,
};

// Binds flags to variables. A variable's first value is the default that help shows.
class Flags {
 public:
  struct Spec {
    // `-o,--output`. Without a dash, a positional argument.
    std::string names;
    // `FILE`, for help.
    std::string placeholder;
    std::string help;
    bool required = false;
    std::vector<std::string> choices;
    // A list that takes several values after one mention of its flag.
    bool greedy = false;
  };

  explicit Flags(CLI::App& app) : app_(app) {}

  void Add(const Spec& spec, std::string& value);
  void Add(const Spec& spec, std::vector<std::string>& values);
  void Add(const Spec& spec, int& positive);
  void Add(const Spec& spec, Duration& value);
  void AddSwitch(const std::string& names, const std::string& help, bool& value);

  // What a shell may offer for the word being typed. None means: offer files.
  std::vector<std::string> Completions(const std::string& before, std::string_view typed);

 private:
  CLI::Option* Describe(const Spec& spec, CLI::Option* option);

  CLI::App& app_;
  // By the flag that they follow. A positional argument's are under the empty name.
  std::map<std::string, std::vector<std::string>> choices_;
};

class Command {
 public:
  struct Help {
    std::string name;
    std::string summary;
    std::string examples;
  };

  virtual ~Command() = default;
  virtual Help Define(Flags& flags) = 0;
  // An error is printed, and the status is kFailed.
  virtual Result<Exit> Run() = 0;
};

}  // namespace clustermark
