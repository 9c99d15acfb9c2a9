#include "survey/next_machine.h"
#include "json/writer.h"

namespace clustermark {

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

}  // namespace clustermark
