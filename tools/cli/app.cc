#include "cli/app.h"
#include <CLI/CLI.hpp>
#include <filesystem>
#include <iostream>
#include "base/text.h"
#include "cli/command.h"
#include "cli/commands/commands.h"
#include "cli/output.h"
#include "cli/version.h"

namespace clustermark {
namespace {

// In the order of help.
constexpr std::array kCommands = {MakeServe,    MakeCerts,  MakeCheck,     MakeFix,
                                  MakeMutate,   MakeReplay, MakeFixtures,  MakeAudit,
                                  MakeBackfill, MakeLeaks,  MakeOrphans,   MakeExplain,
                                  MakeRelease,  MakeDoctor, MakeUninstall, MakeCompletion};

CLI::Validator NotEmpty() {
  return {[](const std::string& text) { return text.empty() ? "the value is empty" : ""; }, ""};
}

std::string Footer(std::string_view examples) {
  std::string footer = "Examples:";
  for (const std::string_view line : Split(examples, '\n')) footer.append("\n  ").append(line);
  return footer;
}

// Rewrites what kubectl takes and CLI11 does not: `-o=json`, `help check` and `version`.
std::vector<std::string> NormalizeArguments(std::vector<std::string> words) {
  if (!words.empty() && (words.front() == "help" || words.front() == "version")) {
    words.push_back("--" + words.front());
    words.erase(words.begin());
  }
  for (std::string& word : words) {
    if (word.size() > 3 && (word.starts_with("-o=") || word.starts_with("-n="))) word.erase(2, 1);
  }
  return words;
}

std::string DescribeUnknown(const std::string& word, bool is_before_command) {
  if (!is_before_command) return "unknown argument " + Quote(word);
  return word.starts_with('-') ? Quote(word) + " must come after the command"
                               : "unknown command " + Quote(word);
}

// Nothing when a command is to run.
std::optional<Exit> Parse(CLI::App& app, const std::vector<std::string>& words) {
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
    if (!app.get_subcommands().empty()) return std::nullopt;
    PrintError(Printout::Encoded(app.help()));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Exit::kClean;
  } catch (const CLI::ParseError& error) {
    // A mistyped flag is the cause, when a required one then seems to be missing.
    const std::vector<std::string> unknown = app.remaining(true);
    const auto commands = app.get_subcommands();
    PrintErrorLine("error: {}",
                   unknown.empty()
                       ? error.what()
                       : DescribeUnknown(unknown.front(), unknown.front() == words.front()));
    PrintErrorLine("See '{}{} --help'.", app.get_name(),
                   commands.empty() ? "" : " " + commands.front()->get_name());
  }
  return Exit::kFailed;
}

Result<Exit> RunGuarded(Command& command) {
  try {
    const Result<Exit> outcome = command.Run();
    if (const auto flushed = FlushOutput(); outcome && !flushed) return Propagate(flushed);
    return outcome;
  } catch (const std::exception& error) {
    return Fail("{}", error.what());
  }
}

}  // namespace

void Flags::Add(const Spec& spec, std::string& value) {
  // An unset variable in a script must not quietly select the default, or another cluster.
  Describe(spec, app_.add_option(spec.names, value))->default_str(value)->check(NotEmpty());
}

void Flags::Add(const Spec& spec, std::vector<std::string>& values) {
  Describe(spec, app_.add_option(spec.names, values))
      ->allow_extra_args(spec.greedy || !spec.names.starts_with('-'))
      ->check(NotEmpty());
}

void Flags::Add(const Spec& spec, int& positive) {
  Describe(spec, app_.add_option(spec.names, positive))
      ->check(CLI::Range(1, 36500).description(""))
      ->capture_default_str();
}

void Flags::Add(const Spec& spec, Duration& value) {
  const auto assign = [&value, name = spec.names](const std::string& text) {
    const auto parsed = ParseDuration(text);
    if (!parsed) throw CLI::ValidationError(name, text + " is not a duration such as 30s or 1h");
    value = *parsed;
  };
  Describe(spec, app_.add_option_function<std::string>(spec.names, assign))
      ->default_str(FormatAge(value));
}

void Flags::AddSwitch(const std::string& names, const std::string& help, bool& value) {
  app_.add_flag(names, value, help);
}

CLI::Option* Flags::Describe(const Spec& spec, CLI::Option* option) {
  for (const std::string_view name : Split(spec.names, ','))
    choices_[std::string(name.starts_with('-') ? name : "")] = spec.choices;
  option->description(spec.help)->type_name(spec.placeholder)->required(spec.required);
  return spec.choices.empty() ? option : option->check(CLI::IsMember(spec.choices));
}

std::vector<std::string> Flags::Completions(const std::string& before, std::string_view typed) {
  if (!typed.starts_with('-')) return choices_[choices_.contains(before) ? before : ""];
  return {std::from_range,
          app_.get_options() |
              std::views::transform([](const CLI::Option* option) { return option->get_name(); })};
}

int RunCommandLine(std::span<char*> arguments) {
  const std::vector<std::string> words(arguments.begin() + 1, arguments.end());
  // A shell that is completing a command line sends its words after this one.
  const bool completes = words.size() > 1 && words.front() == "__complete";
  const bool is_plugin = std::filesystem::path(arguments[0]).filename() == "kubectl-clustermark";
  CLI::App app("Keeps OpenShift's Machines from outliving their cluster or hanging in deletion.",
               is_plugin ? "kubectl clustermark" : "clustermark");
  app.set_version_flag("--version", fmt::format("clustermark {}", kVersion));
  app.require_subcommand(0, 1);
  app.get_formatter()->enable_footer_formatting(false);
  app.footer(
      "Exit status: 0 clean; 1 denied, differing, leaking or stuck; 2 could not do the job.");

  std::map<const CLI::App*, std::unique_ptr<Command>> commands;
  for (const auto make : kCommands) {
    CLI::App* const parser = app.add_subcommand("unnamed");
    Flags flags(*parser);
    const Command::Help help = (commands[parser] = make())->Define(flags);
    parser->name(help.name)->description(help.summary)->footer(Footer(help.examples));
    if (!completes || (words.size() > 2 && words[1] != help.name)) continue;
    for (const std::string& word : words.size() == 2
                                       ? std::vector{help.name}
                                       : flags.Completions(words.end()[-2], words.back())) {
      if (word.starts_with(words.back())) PrintLine("{}", word);
    }
  }
  if (completes) return 0;
  if (const auto status = Parse(app, NormalizeArguments(words))) return static_cast<int>(*status);
  const Result<Exit> outcome = RunGuarded(*commands.at(app.get_subcommands().front()));
  if (!outcome) PrintErrorLine("error: {}", outcome.error());
  return static_cast<int>(outcome.value_or(Exit::kFailed));
}

}  // namespace clustermark
