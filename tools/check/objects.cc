#include "check/check.h"

namespace clustermark {
namespace {

// kubectl or the API server would refuse these before any webhook saw them.
bool HasOnlyStringLabels(const ScannedDocument& scanned, const Object& object,
                         const FieldPath& at) {
  std::vector<Field> maps = {object.Labels()};
  if (object.kind() != Kind::kMachine) {
    maps.push_back(object.root()["spec"]["selector"]["matchLabels"]);
    maps.push_back(object.MachineTemplate()["metadata"]["labels"]);
  }
  const std::size_t errors_before = scanned.report.errors.size();
  for (const Field& labels : maps) {
    if (!labels.value.IsUnset() && !labels.value.IsObject()) {
      scanned.AddError(at / labels.path, fmt::format("{} is {}, not a map", labels.path.ToString(),
                                                     labels.value.Describe()));
    }
    for (const auto& [key, value] : labels.value.Members()) {
      if (value.IsString() || value.IsUnset()) continue;
      scanned.AddError(at / labels.path / key,
                       fmt::format("{} is {}, not a string; quote it",
                                   (labels.path / key).ToString(), value.Describe()));
    }
  }
  return scanned.report.errors.size() == errors_before;
}

}  // namespace

bool CheckObject(const ScannedDocument& scanned, const Object& object, const FieldPath& at) {
  if (object.kind() == Kind::kOther) {
    ReportUnjudged(scanned, object, at);
    return false;
  }
  if (!HasOnlyStringLabels(scanned, object, at)) return false;
  Judged& judged = scanned.Record(object);
  Verdict verdict = Admit({.object = object}, *scanned.policy, kFiles);
  judged.exempted = verdict.exempted;
  for (Finding& finding : verdict.findings) {
    judged.entries.push_back(scanned.ToEntry(at, std::move(finding)));
  }
  NoteStaleId(scanned, object, at, scanned.policy->cluster, judged);
  return true;
}

Report CheckFiles(std::span<const Source> sources, std::string_view name_space,
                  const PolicyOfFile& policy_of) {
  return ScanFiles(sources, ManifestScan(policy_of), [&](const ScannedDocument& scanned) {
    scanned.ForEachObject(name_space, [&](const Object& object, const FieldPath& at) {
      CheckObject(scanned, object, at);
    });
  });
}

}  // namespace clustermark
