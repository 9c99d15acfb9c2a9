#include "cli/complete.h"
#include <map>
#include "base/text.h"

namespace clustermark {
namespace {

class FlagNames final : public Flags {
 public:
  void Add(const Spec& spec, std::string& /*value*/) override { Note(spec); }
  void Add(const Spec& spec, std::vector<std::string>& /*values*/) override { Note(spec); }
  void Add(const Spec& spec, int& /*positive*/) override { Note(spec); }
  void Add(const Spec& spec, Duration& /*value*/) override { Note(spec); }
  void AddSwitch(const std::string& names, const std::string& /*help*/, bool& /*value*/) override {
    flags.push_back(names);
  }

  std::vector<std::string> flags = {"--help"};
  // By the flag that they follow. A positional argument's are under the empty name.
  std::map<std::string, std::vector<std::string>> choices;

 private:
  void Note(const Spec& spec) {
    for (const std::string_view name : Split(spec.names, ',')) {
      if (name.starts_with("--")) flags.emplace_back(name);
      choices[std::string(name.starts_with('-') ? name : "")] = spec.choices;
    }
  }
};

}  // namespace

std::vector<std::string> Complete(std::span<const MakeCommand> commands,
                                  std::span<const std::string> words) {
  const std::string typed = words.empty() ? "" : words.back();
  std::vector<std::string> candidates;
  for (const MakeCommand make : commands) {
    FlagNames names;
    const std::string name = make()->Define(names).name;
    if (words.size() <= 1) {
      candidates.push_back(name);
    } else if (name == words.front()) {
      const std::string& before = words[words.size() - 2];
      candidates = typed.starts_with('-')
                       ? names.flags
                       : names.choices[names.choices.contains(before) ? before : ""];
    }
  }
  std::erase_if(candidates, [&](const std::string& word) { return !word.starts_with(typed); });
  return candidates;
}

}  // namespace clustermark
