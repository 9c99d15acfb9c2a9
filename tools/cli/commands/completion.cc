#include "cli/commands/commands.h"
#include "cli/output.h"

namespace clustermark {
namespace {

// Each asks the program, so that a script never falls behind its flags.
constexpr std::string_view kBash = R"sh(_clustermark() {
  mapfile -t COMPREPLY < <("$1" __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _clustermark clustermark
)sh";

constexpr std::string_view kZsh = R"sh(_clustermark() {
  compadd -- ${(f)"$(clustermark __complete "${(@)words[2,CURRENT]}")"} || _files
}
compdef _clustermark clustermark
)sh";

constexpr std::string_view kFish =
    "complete -c clustermark -a "
    "'(clustermark __complete (commandline -opc)[2..] (commandline -ct | string collect -a))'\n";

class CompletionCommand final : public Command {
 public:
  Help Define(Flags& flags) override {
    flags.Add({"SHELL", "", "The shell", true, {"bash", "zsh", "fish"}}, shell_);
    return {"completion", "Print a script that completes commands and flags",
            "source <(clustermark completion bash)"};
  }

  Result<Exit> Run() override {
    const std::map<std::string, std::string_view> scripts = {
        {"bash", kBash}, {"zsh", kZsh}, {"fish", kFish}};
    Print(Printout::Encoded(std::string(scripts.at(shell_))));
    return Exit::kClean;
  }

 private:
  std::string shell_;
};

}  // namespace

std::unique_ptr<Command> MakeCompletion() { return std::make_unique<CompletionCommand>(); }

}  // namespace clustermark
