// Objects inside policies, SyncSets and Templates.
#include "tests/support/repository.h"
#include "tests/support/test.h"

namespace clustermark::test::wrapped_test {
namespace {

const std::string kLookup = R"((lookup "config.openshift.io/v1" "Infrastructure" "" "cluster"))";
const std::string kComputedId = "{{ " + kLookup + ".status.infrastructureName }}";

Outcome Check(const std::string& text) {
  return Clustermark({"check", "--infrastructure-name", kId, "--strict", "--allow-empty", "-"},
                     text);
}

// Its label is on line 7 of the text.
std::string RawMachine(const std::string& label, const std::string& more = "") {
  return fmt::format(R"(- complianceType: musthave
  objectDefinition:
    apiVersion: machine.openshift.io/v1beta1
    kind: Machine
    metadata:
      labels:
        {}: {}
{}      name: a
)",
                     kLabel, label, more);
}

TEST(Wrapped, EachWrappersObjectIsJudgedAtItsOwnLine) {
  const json bad = Machine(kWrongId);
  for (const std::string& text :
       {Yaml(PolicyWithObject(bad)), PolicyWithText(RawMachine(kWrongId)),
        ReplaceAll(PolicyWithText("\n{{- if true }}\n" + RawMachine(kWrongId) + "{{- end }}\n"),
                   "\n", "\r\n"),
        Yaml(Set(Named("hive.openshift.io/v1", "SelectorSyncSet", "", "a"), "/spec/resources/0",
                 bad)),
        Yaml(Set(Named("work.open-cluster-management.io/v1", "ManifestWork", "a", "a"),
                 "/spec/workload/manifests/0", bad)),
        Yaml(Set(Named("template.openshift.io/v1", "Template", "", "a"), "/objects/0", bad))}) {
    const std::size_t at = text.find(kLabel);
    EXPECT_THAT(Check(text),
                AllOf(Exits(1, fmt::format("<stdin>:{}:{}: error: Machine ",
                                           std::ranges::count(text.substr(0, at), '\n') + 1,
                                           at - text.rfind('\n', at))),
                      Exits(1, "1 checked, 0 skipped, 0 unreadable: 1 denial")));
  }
}

TEST(Wrapped, AValueComputedFromInfrastructureNameIsRight) {
  const json in_region = Set(SetOf(ReplaceAll(kComputedId, "\"", "\\\""), "AWS"),
                             "/spec/template/spec/providerSpec/value/placement/region",
                             "{{ " + kLookup + ".status.platformStatus.aws.region }}");
  for (const std::string& text :
       {Yaml(PolicyWithObject(in_region)), PolicyWithText(RawMachine(kComputedId)),
        PolicyWithText("{{- $infra := " + kLookup +
                       " }}\n{{- $id := $infra.status.infrastructureName -}}\n"
                       "{{- range $zone := list 1 2 }}\n" +
                       RawMachine("'{{ $id }}'") + "{{- end }}\n")}) {
    EXPECT_THAT(Check(text), Exits(0, "1 checked")) << text;
  }
  EXPECT_THAT(Check(PolicyWithText(RawMachine(kComputedId + "-invalid"))), Exits(1, "1 denial"));
}

TEST(Wrapped, AnyOtherComputedValueMakesItUnchecked) {
  const json with_parameter =
      Set(Named("template.openshift.io/v1", "Template", "", "a"), "/objects/0", Machine("${ID}"));
  for (const std::string& text :
       {Yaml(PolicyWithObject(Machine(R"({{ fromConfigMap "a" "b" "infrastructureName" }})"))),
        Yaml(PolicyWithObject(Machine("{{hub " + kLookup + ".status.infrastructureName hub}}"))),
        Yaml(PolicyWithObject(Machine("{{ " + kLookup + ".metadata.name }}"))),
        Yaml(PolicyWithObject(Set(MachineSet(), "/spec/replicas", "{{ .Count | toInt }}"))),
        PolicyWithText(RawMachine("{{ .Id }}")),
        PolicyWithText(RawMachine(
            "a", fmt::format("{{{{ if .B }}}}\n        {}: {}\n{{{{ end }}}}\n", kLabel, kId))),
        PolicyWithText(RawMachine(kId, "\t: [\n")), Yaml(with_parameter),
        Yaml(Machine("{{ .Values.id }}"))}) {
    EXPECT_THAT(Check(text),
                Exits(1, "0 checked, 0 skipped, 1 unchecked, 0 unreadable: 0 denials, 0 warnings"))
        << text;
  }
}

TEST(Wrapped, AnUncheckedObjectsLiteralsAreStillJudged) {
  EXPECT_THAT(
      Check(Yaml(PolicyWithObject(Set(Machine(kWrongId), "/spec/taints", "{{ .Taints }}")))),
      Exits(1, "0 checked, 0 skipped, 1 unchecked, 0 unreadable: 1 denial"));
  const json with_default = With(
      Set(Named("template.openshift.io/v1", "Template", "", "a"), "/objects/0", Machine("${ID}")),
      R"({"parameters": [{"name": "ID", "value": "prod-b2c8d"}]})");
  EXPECT_THAT(Check(Yaml(with_default)), Exits(1, "parameters[0].value has the old id"));
}

TEST(Wrapped, AReferenceAndAnUnwantedObjectAreNotJudged) {
  const json scaler =
      Set(Named("autoscaling.openshift.io/v1beta1", "MachineAutoscaler", "a", "a"),
          "/spec/scaleTargetRef",
          {{"apiVersion", "machine.openshift.io/v1beta1"}, {"kind", "MachineSet"}, {"name", "a"}});
  for (const json& policy :
       {PolicyWithObject(scaler), PolicyWithObject(SetOf(kOldId), "mustnothave")})
    EXPECT_THAT(Check(Yaml(policy)), Exits(0, "0 checked, 1 skipped, 0 unreadable"));
}

TEST(Wrapped, ASyncSetsPatchIsUnchecked) {
  EXPECT_THAT(Check(Yaml(Set(Named("hive.openshift.io/v1", "SyncSet", "a", "a"), "/spec/patches/0",
                             {{"apiVersion", "machine.openshift.io/v1beta1"},
                              {"kind", "MachineSet"},
                              {"patch", "{}"}}))),
              Exits(1, "1 unchecked"));
}

}  // namespace
}  // namespace clustermark::test::wrapped_test
