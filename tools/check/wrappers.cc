#include "check/wrappers.h"
#include "base/text.h"
#include "check/kustomize.h"

namespace clustermark {

bool IsKustomization(const Object& object, std::string_view file) {
  return object.group() == "kustomize.config.k8s.io" || HasKustomizationName(file);
}

void ForEachObjectTemplate(const Field& templates, const WrappedVisitor& visit) {
  // These come first, since objects in a quoted text share one place in the file.
  for (const bool is_unwanted : {true, false}) {
    for (const Field& entry : templates.Items()) {
      if ((Lowercase(entry.value["complianceType"].Text()) == "mustnothave") != is_unwanted)
        continue;
      visit(entry["objectDefinition"], is_unwanted ? Wrapped::kUnwantedObject : Wrapped::kObject);
    }
  }
}

bool ForEachWrapped(const Object& wrapper, const FieldPath& at, std::string_view file,
                    const WrappedVisitor& visit) {
  if (wrapper.kind() != Kind::kOther) return false;
  const Field root{wrapper.root().value, at};
  const auto select = [&](std::string_view pattern, Wrapped form) {
    root.Select(pattern, [&](const Field& field) {
      if (!field.value.IsUnset()) visit(field, form);
    });
  };
  const std::string_view group = wrapper.group();
  const std::string_view kind = wrapper.kind_name();
  if (group == "policy.open-cluster-management.io" && kind == "Policy") {
    select("spec.policy-templates.*.objectDefinition", Wrapped::kObject);
  } else if (group == "policy.open-cluster-management.io" && kind == "ConfigurationPolicy") {
    ForEachObjectTemplate(root["spec"]["object-templates"], visit);
    select("spec.object-templates-raw", Wrapped::kRawTemplates);
  } else if (kind.empty() && root.value["object-templates-raw"].IsString()) {
    // The policy generator takes this key alone as a manifest.
    select("object-templates-raw", Wrapped::kRawTemplates);
  } else if (group == "work.open-cluster-management.io" && kind == "ManifestWork") {
    select("spec.workload.manifests.*", Wrapped::kObject);
  } else if (group == "hive.openshift.io" && IsOneOf(kind, {"SyncSet", "SelectorSyncSet"})) {
    select("spec.resources.*", Wrapped::kObject);
    select("spec.patches.*", Wrapped::kSyncPatch);
  } else if (kind == "Template" && IsOneOf(group, {"template.openshift.io", ""})) {
    select("objects.*", Wrapped::kObjectWithParameters);
  } else if (IsKustomization(wrapper, file)) {
    for (const char* const pattern :
         {"patches.*.patch", "patchesJson6902.*.patch", "patchesStrategicMerge.*"}) {
      select(pattern, Wrapped::kPatchText);
    }
  } else {
    return false;
  }
  return true;
}

}  // namespace clustermark
