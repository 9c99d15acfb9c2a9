// The cluster id on Machines and their sets. Nothing corrects it: a relabelled Machine leaves its
// set, which then creates replacements without end.
#include "base/text.h"
#include "model/names.h"
#include "policy/rules.h"

namespace clustermark {
namespace {

constexpr std::string_view kControlPlaneRemedy =
    "Leave the live control plane's labels as they are, since a change orphans or replaces its "
    "Machines; exempt it in the config until it is replaced.";

// The remedy for a set with a wrong selector. The caller puts the verb "replace" before it.
std::string SetReplacement(std::string_view set, const Subject& subject) {
  return fmt::format(
      "{}, whose selector cannot change: create a new set with {}, then scale the old one to 0 so "
      "that its Machines drain, and delete it.",
      set, Quote(subject.cluster.id));
}

bool IsWrong(Json value, const Subject& subject) {
  return !value.IsMissing() && value.Text() != subject.cluster.id;
}

Finding* AddMismatch(const Field& found, const Subject& subject, const AddFinding& add) {
  const bool is_tolerated = subject.platform.tolerates_wrong_label;
  Finding* const finding = add(is_tolerated ? Severity::kWarn : Severity::kDeny, found.path,
                               found.value.IsMissing() ? "" : found.value.Dump());
  if (!finding) return nullptr;
  const std::string id = Quote(subject.cluster.id);
  finding->problem = fmt::format("is {}, but this cluster's id is {}", found.value.Describe(), id);
  finding->consequence =
      is_tolerated
          ? "Tools that select this cluster's Machines by id would miss it."
          : "Destroy finds instances by that id, so one could outlive the cluster and keep "
            "costing money.";
  finding->remedy = fmt::format("Set it to {}.", id);
  finding->wrong_id = found.value.Text();
  return finding;
}

void CheckMachine(const Subject& subject, const AddFinding& add) {
  const Object& machine = subject.object;
  const Field label = machine.Labels()[kClusterIdLabel];
  // The sync controller copies a mirror's labels from a Machine that never had this one.
  if (label.value.IsMissing() ? machine.IsMirror() : !IsWrong(label.value, subject)) return;

  Finding* const finding = AddMismatch(label, subject, add);
  if (!finding) return;
  const std::string replace =
      subject.live ? "A live Machine must keep its label. If the stored one is wrong, replace "
                   : "Replace ";
  if (const Json set = machine.Owner("MachineSet"); !set.IsMissing()) {
    finding->remedy = replace + SetReplacement("MachineSet " + Quote(set["name"].Text()), subject);
  } else if (!machine.Owner("ControlPlaneMachineSet").IsMissing()) {
    finding->remedy = kControlPlaneRemedy;
  } else if (subject.live) {
    finding->remedy =
        fmt::format("{}it with a new one for {}.", replace, Quote(subject.cluster.id));
  }
}

// Visits each field of a set's selector that names another id, or is an operator that excludes
// ours.
void ForEachSelectorFault(const Subject& subject,
                          const std::function<void(const Field&, bool excludes)>& visit) {
  const auto check = [&](const Field& id) {
    if (IsWrong(id.value, subject)) visit(id, false);
  };
  const Field selector = subject.object.root()["spec"]["selector"];
  check(selector["matchLabels"][kClusterIdLabel]);
  for (const Field& expression : selector["matchExpressions"].Items()) {
    if (expression.value["key"].Text() != kClusterIdLabel) continue;
    const std::string_view test = expression.value["operator"].Text();
    if (test == "In") expression.Select("values.*", check);
    if (test == "DoesNotExist" ||
        (test == "NotIn" && expression.value["values"].HasItem(subject.cluster.id))) {
      visit(expression["operator"], true);
    }
  }
}

void CheckSet(const Subject& subject, const AddFinding& add) {
  const Object& set = subject.object;
  bool needs_replacing = false;
  if (subject.live)
    ForEachSelectorFault(subject, [&](const Field&, bool) { needs_replacing = true; });

  const auto report = [&](const Field& field, bool excludes) {
    Finding* const finding = AddMismatch(field, subject, add);
    if (finding && excludes) {
      finding->problem = fmt::format("is {}, which excludes this cluster's id {}",
                                     field.value.Describe(), Quote(subject.cluster.id));
      finding->consequence =
          "A Machine with the right id would not count, and be replaced endlessly.";
      finding->remedy = fmt::format("Select {} instead.", Quote(subject.cluster.id));
      finding->wrong_id.clear();
    }
    if (finding && needs_replacing) {
      finding->remedy = set.kind() == Kind::kMachineSet
                            ? "Replace " + SetReplacement("this set", subject)
                            : std::string(kControlPlaneRemedy);
    }
  };
  const auto check = [&](const Field& labels) {
    if (IsWrong(labels.value[kClusterIdLabel], subject)) report(labels[kClusterIdLabel], false);
  };
  check(set.Labels());
  ForEachSelectorFault(subject, report);
  check(set.MachineTemplate()["metadata"]["labels"]);
}

void CheckClusterApi(const Subject& subject, const AddFinding& add) {
  const Field spec = subject.object.root()["spec"];
  for (const Field& name : {spec["clusterName"], spec["template"]["spec"]["clusterName"]}) {
    if (!IsWrong(name.value, subject)) continue;
    if (Finding* const finding = AddMismatch(name, subject, add); finding && subject.live) {
      finding->remedy = fmt::format("The field cannot change: replace the object with one for {}.",
                                    Quote(subject.cluster.id));
    }
  }
}

void CheckClusterId(const Subject& subject, const AddFinding& add) {
  const Kind kind = subject.object.kind();
  if (kind == Kind::kMachine) CheckMachine(subject, add);
  if (kind == Kind::kMachineSet || kind == Kind::kControlPlaneMachineSet) CheckSet(subject, add);
  if (kind == Kind::kClusterApi) CheckClusterApi(subject, add);
}

}  // namespace

Rule ClusterIdRule() {
  return {.id = "cluster-id",
          .summary = "The cluster id must be the cluster's infrastructure name",
          .scopes = kAnyObject,
          .reads = {"metadata.labels", "spec.authoritativeAPI", "spec.clusterName", "spec.selector",
                    "spec.template"},
          .check = CheckClusterId,
          .implies_foreign = true};
}

}  // namespace clustermark
