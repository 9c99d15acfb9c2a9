// The cluster id on Machines and their sets. Nothing corrects it: a relabelled Machine leaves its
// set, which then creates replacements without end.
#include "model/names.h"
#include "model/text.h"
#include "policy/rules/checks.h"

namespace clustermark {
namespace {

Finding Mismatch(const Field& found, const Subject& subject) {
  const Json value = found.value;
  const std::string id = Quote(subject.cluster.id);
  Finding finding{
      .severity = subject.platform.tolerates_wrong_label ? Severity::kWarn : Severity::kDeny,
      .field = found.path,
      .problem = fmt::format("is {}, but this cluster's id is {}", value.Describe(), id),
      .consequence =
          subject.platform.tolerates_wrong_label
              ? "Tools that select this cluster's Machines by id would miss it."
              : "Destroy finds instances by that id, so one could outlive the cluster and keep "
                "costing money.",
      .remedy = fmt::format("Set it to {}.", id),
      .wrong_id = std::string(value.Text()),
  };
  if (!value.IsMissing()) finding.value = value.Dump();
  return finding;
}

bool IsId(Json value, const Subject& subject) { return value.Text() == subject.cluster.id; }

void CheckIfPresent(const Field& found, const Subject& subject, std::vector<Finding>& findings) {
  if (!found.value.IsMissing() && !IsId(found.value, subject)) {
    findings.push_back(Mismatch(found, subject));
  }
}

// Follows the word "replace".
std::string SetReplacement(std::string_view set, const Subject& subject) {
  return fmt::format(
      "{}, whose selector cannot change: create a new set with {}, then scale the old one to 0 so "
      "that its Machines drain, and delete it.",
      set, Quote(subject.cluster.id));
}

constexpr std::string_view kControlPlaneRemedy =
    "Leave the live control plane's labels as they are, since a change orphans or replaces its "
    "Machines; exempt it in the config until it is replaced.";

std::vector<Finding> CheckMachine(const Subject& subject) {
  const Object& machine = subject.object;
  const Field label = machine.Labels()[kClusterIdLabel];
  if (IsId(label.value, subject)) return {};
  // The sync controller copies a mirror's labels from a Machine that never had this one.
  if (label.value.IsMissing() && machine.IsMirror()) return {};

  Finding finding = Mismatch(label, subject);
  const std::string replace =
      subject.live ? "A live Machine must keep its label. If the stored one is wrong, replace "
                   : "Replace ";
  if (const Json set = machine.Owner("MachineSet"); !set.IsMissing()) {
    finding.remedy = replace + SetReplacement("MachineSet " + Quote(set["name"].Text()), subject);
  } else if (!machine.Owner("ControlPlaneMachineSet").IsMissing()) {
    finding.remedy = kControlPlaneRemedy;
  } else if (subject.live) {
    finding.remedy = fmt::format("{}it with a new one for {}.", replace, Quote(subject.cluster.id));
  }
  return {finding};
}

void CheckExpression(const Field& expression, const Subject& subject,
                     std::vector<Finding>& findings) {
  const std::string_view test = expression.value["operator"].Text();
  const Field values = expression["values"];
  if (test == "In") {
    for (const Field& value : values.Items()) CheckIfPresent(value, subject, findings);
  } else if (test == "DoesNotExist" ||
             (test == "NotIn" && values.value.HasItem(subject.cluster.id))) {
    Finding finding = Mismatch(expression["operator"], subject);
    finding.problem = fmt::format("is {}, which excludes this cluster's id {}", Quote(test),
                                  Quote(subject.cluster.id));
    finding.wrong_id.clear();
    finding.consequence = "A Machine with the right id would not count, and be replaced endlessly.";
    finding.remedy = fmt::format("Select {} instead.", Quote(subject.cluster.id));
    findings.push_back(std::move(finding));
  }
}

std::vector<Finding> CheckSet(const Subject& subject) {
  const Object& set = subject.object;
  std::vector<Finding> findings;
  CheckIfPresent(set.Labels()[kClusterIdLabel], subject, findings);
  const std::size_t in_metadata = findings.size();

  const Field selector = set.root()["spec"]["selector"];
  CheckIfPresent(selector["matchLabels"][kClusterIdLabel], subject, findings);
  for (const Field& expression : selector["matchExpressions"].Items()) {
    if (expression.value["key"].Text() == kClusterIdLabel) {
      CheckExpression(expression, subject, findings);
    }
  }
  const bool selector_is_wrong = findings.size() > in_metadata;
  CheckIfPresent(set.MachineTemplate()["metadata"]["labels"][kClusterIdLabel], subject, findings);

  if (subject.live && selector_is_wrong) {
    for (Finding& finding : findings) {
      finding.remedy = set.kind() == Kind::kMachineSet
                           ? "Replace " + SetReplacement("this set", subject)
                           : std::string(kControlPlaneRemedy);
    }
  }
  return findings;
}

std::vector<Finding> CheckClusterApi(const Subject& subject) {
  const Field spec = subject.object.root()["spec"];
  std::vector<Finding> findings;
  CheckIfPresent(spec["clusterName"], subject, findings);
  CheckIfPresent(spec["template"]["spec"]["clusterName"], subject, findings);
  if (!subject.live) return findings;
  for (Finding& finding : findings) {
    finding.remedy = fmt::format("The field cannot change: replace the object with one for {}.",
                                 Quote(subject.cluster.id));
  }
  return findings;
}

}  // namespace

std::vector<Finding> CheckClusterId(const Subject& subject) {
  switch (subject.object.kind()) {
    case Kind::kMachine:
      return CheckMachine(subject);
    case Kind::kMachineSet:
    case Kind::kControlPlaneMachineSet:
      return CheckSet(subject);
    case Kind::kClusterApi:
      return CheckClusterApi(subject);
    default:
      return {};
  }
}

}  // namespace clustermark
