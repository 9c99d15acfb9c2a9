// What a command is: its help, its flags and its job.
#pragma once

#include <string>
#include <vector>
#include "base/result.h"
#include "base/time.h"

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

  virtual ~Flags() = default;
  virtual void Add(const Spec& spec, std::string& value) = 0;
  virtual void Add(const Spec& spec, std::vector<std::string>& values) = 0;
  virtual void Add(const Spec& spec, int& positive) = 0;
  virtual void Add(const Spec& spec, Duration& value) = 0;
  virtual void AddSwitch(const std::string& names, const std::string& help, bool& value) = 0;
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
