#include "check/objects.h"

namespace clustermark {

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

Judged& RecordVerdict(const ScannedDocument& scanned, const Object& object, const FieldPath& at,
                      Verdict verdict) {
  Judged& judged = scanned.Record(object);
  judged.exempted = std::move(verdict.exempted);
  for (Finding& finding : verdict.findings) {
    judged.entries.push_back(scanned.ToEntry(at, std::move(finding)));
  }
  return judged;
}

}  // namespace clustermark
