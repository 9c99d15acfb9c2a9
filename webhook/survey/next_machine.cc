#include "survey/next_machine.h"
#include <fmt/ranges.h>
#include <algorithm>
#include "base/text.h"
#include "json/writer.h"
#include "platform/platform.h"
#include "policy/rules/checks.h"

namespace clustermark {

std::vector<Edit> MissingEdits(const Object& object, const Policy& policy) {
  const Subject subject{object, policy.cluster, PlatformOf(object, policy.cluster)};
  std::vector<Edit> edits = Mutate({.object = object}, policy.cluster, policy.config);
  // A Machine without its label is cluster-id's to report.
  if (edits.empty() || std::ranges::contains(edits, EditKind::kFillLabel, &Edit::kind)) return {};
  bool is_foreign = false;
  for (const auto check : {CheckClusterId, CheckForeignOwner}) {
    check(subject, [&](Severity, const FieldPath&, std::string_view) {
      is_foreign = true;
      return nullptr;
    });
  }
  if (is_foreign) {
    std::erase_if(edits, [](const Edit& edit) { return edit.kind == EditKind::kMetadataMark; });
  }
  return edits;
}

std::vector<Finding> MissingMarks(const Object& object, std::span<const Edit> missing,
                                  const Cluster& cluster) {
  std::vector<Finding> findings;
  for (const Edit& edit : missing) {
    if (edit.kind == EditKind::kMetadataMark) {
      findings.push_back({.field = edit.Target(),
                          .problem = "is missing",
                          .consequence = "A search by this cluster's mark would not find it.",
                          .remedy = "Run `clustermark backfill`."});
    } else if (edit.kind == EditKind::kProviderMark &&
               PlatformOf(object, cluster).needs_provider_marks) {
      findings.push_back(
          {.field = edit.Target(),
           .problem = edit.key ? "is missing" : "lacks " + Quote(edit.value),
           .consequence =
               "This provider adds no mark of its own, so destroy would miss what it made.",
           .remedy = "Replace the Machine, or add the mark in the cloud."});
    }
  }
  return findings;
}

std::vector<Finding> MissingFinalizers(std::span<const Edit> missing) {
  std::vector<Finding> findings;
  for (const Edit& edit : missing) {
    // The Machine controller withholds its finalizer from an invalid Machine on purpose.
    if (!edit.IsFinalizer() || edit.kind == EditKind::kControllerFinalizer) continue;
    findings.push_back({.field = edit.Target(),
                        .problem = "lacks " + Quote(edit.value),
                        .consequence = "Deleting it now would skip its clean-up.",
                        .remedy = edit.kind == EditKind::kTeardown
                                      ? "Run `clustermark doctor`: the server should have added it."
                                      : "Check that its controller runs, which adds it."});
  }
  return findings;
}

std::vector<Finding> StuckFinalizers(const Object& object, Time since_before) {
  if (!object.IsTerminating()) return {};
  const Field stamp = object.root()["metadata"]["deletionTimestamp"];
  const std::optional<Time> deleted_at = ParseTime(stamp.value.Text());
  std::vector<std::string> holders = object.Finalizers().value.Strings();
  if (object.kind_name() == "Namespace") {
    holders.append_range(object.root().value["spec"]["finalizers"].Strings());
  }
  if (!deleted_at || *deleted_at > since_before || holders.empty()) return {};
  const std::string target = Lowercase(object.kind_name()) + (object.group().empty() ? "" : ".") +
                             fmt::format("{}/{}", object.group(), object.Name());
  return {{.field = stamp.path,
           .problem = fmt::format("is {}, and it is still held by {}", FormatTime(*deleted_at),
                                  fmt::to_string(fmt::join(holders, ", "))),
           .consequence = "It stays until that is cleared, and so would its namespace.",
           .remedy = fmt::format(
               "Run `clustermark explain {}{}`.", ShellWord(target),
               object.name_space().empty() ? "" : " -n " + ShellWord(object.name_space()))}};
}

Verdict DenialsOfNextMachine(const Object& set, const Policy& policy) {
  if (set.kind() != Kind::kMachineSet) return {};
  const Field stamp = set.MachineTemplate();
  // As a JsonTree, a dense template would take many times the memory of its text.
  JsonWriter text(false);
  text.BeginObject();
  text.Key("groups").Value(JsonTree{"system:authenticated", "system:serviceaccounts",
                                    "system:serviceaccounts:openshift-machine-api"});
  text.Key("metadata").BeginObject();
  text.Key("name").String(fmt::format("{}-x2x4z", set.Name()));
  text.Key("labels").Value(stamp.value["metadata"]["labels"]);
  text.Key("ownerReferences")
      .Value(JsonTree::array({{{"kind", "MachineSet"}, {"name", set.Name()}}}));
  text.End();
  text.Key("spec").Value(stamp.value["spec"]);
  text.End();
  JsonDocument document;
  const Json next = document.Parse(text.Take()).value_or(Json());
  Policy enforcing = policy;
  enforcing.config.enforce = true;
  Verdict verdict =
      Admit({.object = Object(next, {set.group(), "Machine", set.name_space()}),
             .user = "system:serviceaccount:openshift-machine-api:machine-api-controllers",
             .groups = next["groups"]},
            enforcing);
  std::vector<Finding>& denials = verdict.findings;
  std::erase_if(denials, [](const Finding& found) { return found.severity != Severity::kDeny; });
  for (Finding& denial : denials) denial.field = stamp.path / denial.field;
  return verdict;
}

std::string OwnerNote(const Object& object) {
  const JsonItems owners = object.metadata()["ownerReferences"].Items();
  if (owners.empty()) return object.kind() == Kind::kMachine ? "No set owns it." : "";
  return fmt::format("Its owner is {}.", DescribeObject(owners.front()["kind"].Text(), "",
                                                        owners.front()["name"].Text()));
}

}  // namespace clustermark
