#include "tests/support/repository.h"

#include "base/text.h"
#include "yaml/writer.h"

namespace clustermark::test {

std::string Yaml(const json& object) { return ToYaml(object); }

std::string ReplaceAll(std::string text, std::string_view old_text, std::string_view new_text) {
  for (auto at = text.find(old_text); at != std::string::npos;
       at = text.find(old_text, at + new_text.size())) {
    text.replace(at, old_text.size(), new_text);
  }
  return text;
}

std::string Indented(std::string_view text, std::size_t depth) {
  std::string indented;
  for (const std::string_view line : Split(text.substr(0, text.size() - 1), '\n'))
    indented.append(depth, ' ').append(line).append("\n");
  return indented;
}

std::string Utf16(std::string_view ascii, bool big_endian) {
  std::string text = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char c : ascii) text += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return text;
}

json SetOf(const std::string& id, const std::string& platform) {
  return json::parse(ReplaceAll(MachineSet(kId, platform).dump(), kId, id));
}

json PolicyWithObject(const json& object, const std::string& compliance) {
  const std::string version = "policy.open-cluster-management.io/v1";
  const json inner =
      Set(Named(version, "ConfigurationPolicy", "", "sets"), "/spec/object-templates/0",
          {{"complianceType", compliance}, {"objectDefinition", object}});
  return Set(Named(version, "Policy", "policies", "sets"),
             "/spec/policy-templates/0/objectDefinition", inner);
}

std::string PolicyWithText(std::string_view templates) {
  return "apiVersion: policy.open-cluster-management.io/v1\nkind: ConfigurationPolicy\n"
         "metadata: {name: sets}\nspec:\n  object-templates-raw: |\n" +
         Indented(templates, 4);
}

Files EveryForm(const std::string& id) {
  const auto named = [&](const std::string& name) {
    return Set(SetOf(id), "/metadata/name", id + "-" + name);
  };
  const auto with_id = [&](const std::string& text) {
    return ReplaceAll(ReplaceAll(text, "<id>", id), "<i_d>", ReplaceAll(id, "-", "_"));
  };
  return {
      {"sets/workers.yaml", "# The workers of " + id + "\n" + Yaml(SetOf(id))},
      {"sets/windows.yaml", "\xEF\xBB\xBF" + ReplaceAll(Yaml(named("windows")), "\n", "\r\n")},
      {"sets/one line.json", named("json").dump()},
      {"policy.yaml", Yaml(PolicyWithObject(named("policy")))},
      {"raw.yaml", PolicyWithText("- complianceType: musthave\n  objectDefinition:\n" +
                                  Indented(Yaml(named("raw")), 4))},
      {"syncset.yaml", Yaml(Set(Named("hive.openshift.io/v1", "SyncSet", "prod", "sets"),
                                "/spec/resources/0", named("sync")))},
      {"template.yaml", Yaml(Set(Named("template.openshift.io/v1", "Template", "", "sets"),
                                 "/objects/0", named("template")))},
      {"roles/set.yml.j2", Yaml(named("jinja")) + "status: {{ status }}\n"},
      {"chart/templates/set.yaml",
       "{{- if .Values.sets }}\n" + Yaml(named("helm")) + "{{- end }}\n"},
      {"chart/values.yaml", with_id("infraID: <id>\ngallery: gallery_<i_d>\n")},
      {"health.yaml", with_id(R"(apiVersion: machine.openshift.io/v1beta1
kind: MachineHealthCheck
metadata: {name: workers}
spec:
  selector:
    matchLabels: {machine.openshift.io/cluster-api-machineset: <id>-workers}
)")},
      {"autoscaler.yaml", with_id(R"(apiVersion: autoscaling.openshift.io/v1beta1
kind: MachineAutoscaler
metadata: {name: workers}
spec:
  scaleTargetRef: {apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, name: <id>-workers}
)")},
      {"application.yaml", with_id(R"(apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: machines}
spec:
  source:
    helm:
      values: |
        replicas: 3
        infraID: <id>
)")},
      {"capi.yaml", with_id(R"(apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachineTemplate
metadata: {name: workers, namespace: openshift-cluster-api}
spec: {template: {spec: {image: {id: /galleries/gallery_<i_d>/images/rhcos}}}}
)")},
      {"overlay/kustomization.yaml", with_id(R"(resources: [../sets]
patches:
- path: id.yaml
  target: {kind: MachineSet}
- target: {kind: MachineSet}
  patch: |-
    - op: add
      path: /spec/template/spec/providerSpec/value/tags/-
      value: <id>-infra
)")},
      {"overlay/id.yaml", with_id("- op: add\n  path: /metadata/labels/cluster\n  value: <id>\n")},
      {"overlay/settings.env", with_id("INFRA_ID=<id>\n")},
      {"service.yaml", Yaml(Service("web", "prod-https", {{"tier", "prod-bcdfg"}}))}};
}

void Repo::Add(const std::string& folder, const Files& files) const {
  for (const auto& [name, text] : files) folder_.Write(folder + name, text);
}

Files Repo::ReadAll() const {
  Files files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(Path())) {
    if (entry.is_regular_file())
      files[entry.path().lexically_relative(Path())] = Slurp(entry.path());
  }
  return files;
}

Outcome Repo::Run(const Arguments& command, std::string_view input) const {
  return Execute(Arguments{"env", "-C", Path()} + command, input);
}

Outcome Repo::Clustermark(const Arguments& arguments, std::string_view input) const {
  return Run(Arguments{kBinary} + arguments, input);
}

Strings Repo::Findings(const Arguments& arguments) const {
  const Outcome outcome = Clustermark(Arguments{"check", "-o", "json"} + arguments);
  if (outcome.out.empty()) throw std::runtime_error(outcome.err);
  const json report = json::parse(outcome.out);
  Strings lines;
  for (const json& finding : report.at("findings")) {
    lines.push_back(fmt::format("{}:{} {}", finding.value("file", ""), finding["line"].dump(),
                                finding.value("rule", "")));
  }
  return lines;
}

}  // namespace clustermark::test
