#include "check/deleting.h"
#include <algorithm>
#include <array>
#include <cctype>
#include "base/text.h"
#include "scan/scanner.h"

namespace clustermark {
namespace {

constexpr auto kVerbs = std::to_array<std::string_view>({"delete", "terminate", "destroy"});
constexpr auto kRunnerKinds =
    std::to_array<std::string_view>({"Job", "CronJob", "Pod", "Task", "TaskRun", "PipelineRun"});
constexpr auto kDestroySigns =
    std::to_array<std::string_view>({"deprovision", "destroy cluster", "metadata.json"});
// Ansible's way, in YAML and in JSON, and the commands that have no verb of their own.
constexpr auto kOtherDeletions = std::to_array<std::string_view>(
    {"state: absent", R"("state":"absent")", "s3 rm ", "s3 rb ", "storage rm ", "gsutil rm ",
     "gsutil -m rm ", "Remove-Az", "Remove-VM"});

// A verb after another word, as in `aws ec2 terminate-instances` or `govc vm.destroy`. So neither
// `deleteOnTermination`, `reclaimPolicy: Delete` nor a Role's list of verbs counts.
bool HasDeletingCommand(std::string_view text) {
  const auto is_word = [&](std::size_t i) {
    return i < text.size() && (std::isalnum(static_cast<unsigned char>(text[i])) || text[i] == '}');
  };
  for (const std::string_view verb : kVerbs) {
    for (auto at = text.find(verb, 2); at != std::string_view::npos; at = text.find(verb, at + 1)) {
      const bool follows_word = (text[at - 1] == ' ' || text[at - 1] == '.') && is_word(at - 2);
      if (follows_word && !is_word(at + verb.size())) return true;
    }
  }
  return HasMarker(text, kOtherDeletions);
}

}  // namespace

bool MayDeleteById(const Object& object) {
  if (object.kind() != Kind::kOther) return false;
  const Json root = object.root().value;
  // Its command may be a list of words, or be hidden in its image.
  if (std::ranges::contains(kRunnerKinds, object.kind_name()) &&
      HasMarker(Lowercase(root["spec"].Dump()), kVerbs))
    return true;
  const std::string text = root.Dump();
  return HasMarker(Lowercase(text), kDestroySigns) || HasDeletingCommand(text);
}

bool TemplateMayDeleteById(std::string_view text) {
  const std::string lower = Lowercase(text);
  if (HasMarker(lower, kDestroySigns)) return true;
  const bool has_verb = HasMarker(lower, kVerbs);
  return std::ranges::any_of(Split(text, '\n'), [&](std::string_view line) {
    const std::string_view code = Trim(line);
    const bool is_runner = code.starts_with("kind: ") &&
                           std::ranges::contains(kRunnerKinds, Trim(code.substr(code.find(' '))));
    return is_runner ? has_verb : !code.starts_with('#') && HasDeletingCommand(code);
  });
}

}  // namespace clustermark
