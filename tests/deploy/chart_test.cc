#include "policy/rules.h"
#include "policy/teardown_config.h"
#include "settings/settings_files.h"
#include "tests/support/test.h"
#include "yaml/document.h"

namespace clustermark::test {
namespace {

TEST(Chart, TheRenderedManifestIsCurrent) {
  EXPECT_EQ(MustRun({InSource("deploy/render")}), Slurp(InSource("deploy/clustermark.yaml")))
      << "run ./dev render";
}

std::string Rendered(const std::string& values) {
  return MustRun({"helm", "template", InSource("deploy/chart"), "--set", "image=a", "-f", "-"},
                 values);
}

TEST(Chart, WithNoClusterToAskEveryTeardownNamespaceGetsItsRole) {
  EXPECT_THAT(Rendered("teardown: [{preset: IngressController}]"),
              HasSubstr("clustermark-teardown-0-child-0"));
}

TEST(Chart, RecordingsGoToAMountedVolume) {
  EXPECT_THAT(Rendered("record: {enabled: true}"),
              AllOf(HasSubstr("--record=/var/lib/clustermark/"),
                    HasSubstr("{name: record, mountPath: /var/lib/clustermark}")));
}

TEST(Chart, AGivenAffinityReplacesTheDefault) {
  EXPECT_THAT(Rendered("affinity: {podAffinity: {}}"),
              AllOf(HasSubstr("podAffinity: {}"), Not(HasSubstr("nodeAffinity"))));
}

TEST(Chart, ItsPresetIsTheServers) {
  const auto collection = [](Json fields) {
    return Collection{std::string(fields["apiVersion"].Text()), std::string(fields["kind"].Text()),
                      std::string(fields["namespace"].Text())};
  };
  TeardownEntry entry;
  EXPECT_TRUE(ForEachDocument(Slurp(InSource("deploy/chart/files/ingresscontroller-preset.yaml")),
                              [&](const Document& file) {
                                entry.parent = collection(file.root()["parent"]);
                                for (const Json child : file.root()["children"].Items())
                                  entry.children.push_back({collection(child), kOwnerLabel});
                              }));
  EXPECT_EQ(entry, IngressControllerPreset());
}

TEST(Chart, ItsSchemaKnowsEveryRule) {
  json ids;
  for (const Rule& rule : Rules()) ids.push_back(rule.id);
  EXPECT_EQ(json::parse(
                Slurp(InSource("deploy/chart/values.schema.json")))["definitions"]["rule"]["enum"],
            ids);
}

TEST(Chart, ItsSchemaRefusesTheTeardownEntriesThatTheServerWould) {
  const json good =
      json::parse(R"({"parent": {"apiVersion": "a.com/v1", "kind": "A", "namespace": "a"},
      "children": [{"apiVersion": "v1", "kind": "Service", "namespace": "b", "ownerLabel": "a.com/owner"}]})");
  const json preset = {{"preset", "IngressController"}};
  for (const json& entry :
       {good, preset, Set(preset, "/deadline", "1h30m"),
        With(good, R"({"children": null, "retired": true})"),
        With(good, R"({"parent": {"namespace": null, "clusterScoped": true}})"),
        Set(preset, "/preset", "Router"), Set(preset, "/parent", good["parent"]),
        Set(preset, "/deadline", 300), Set(preset, "/deadline", "0s"), Set(preset, "/retird", true),
        With(good, R"({"children": null})"), With(good, R"({"parent": null})"),
        With(good, R"({"parent": {"namespace": null}})"), Set(good, "/parent/clusterScoped", true),
        Set(good, "/parent/ownerLabel", "a.com/a"), Set(good, "/children/0/ownerLabel", "app"),
        Set(good, "/children/0/ownerLabel", "app.kubernetes.io/name"),
        Set(good, "/children/0/kind", "")}) {
    const std::string values = json({{"image", "a"}, {"teardown", json::array({entry})}}).dump();
    const Outcome rendered =
        Execute({"helm", "template", InSource("deploy/chart"), "-f", "-"}, values);
    EXPECT_EQ(rendered.status == 0, ParseConfigText(values, "").has_value())
        << entry << rendered.err;
    EXPECT_EQ(rendered.status != 0, rendered.err.contains("schema")) << rendered.err;
  }
}

TEST(RuleTable, EachRowHasAFileAndTheChecksThatItsScopesNeed) {
  for (const Rule& rule : Rules()) {
    std::string file = fmt::format("webhook/policy/rules/{}.cc", rule.id);
    std::ranges::replace(file, '-', '_');
    EXPECT_THAT(Slurp(InSource(file)), HasSubstr(rule.id));
    EXPECT_EQ(rule.check != nullptr, rule.AppliesTo(kAnyObject)) << rule.id;
    EXPECT_EQ(!rule.reads.empty(), rule.AppliesTo(kAnyObject)) << rule.id;
    EXPECT_EQ(rule.check_cloud != nullptr, rule.AppliesTo(kCloud)) << rule.id;
  }
}

TEST(Chart, ItsRegistrationsSendEveryFieldThatARuleReads) {
  int webhooks = 0;
  const auto check = [&](const Document& document) {
    if (document.root()["kind"].Text() != "ValidatingWebhookConfiguration") return;
    for (const Json webhook : document.root()["webhooks"].Items()) {
      ++webhooks;
      const bool has_machines = !webhook["name"].Text().starts_with("ingress");
      for (const Rule& rule : Rules()) {
        for (const std::string_view field : rule.reads) {
          if (!rule.AppliesTo(kAdmission) || (field.starts_with("spec.") && !has_machines))
            continue;
          EXPECT_THAT(webhook["matchConditions"].Dump(),
                      HasSubstr(fmt::format("has(oldObject.{})", field)))
              << webhook["name"].Text();
        }
      }
    }
  };
  EXPECT_TRUE(ForEachDocument(Slurp(InSource("deploy/clustermark.yaml")), check));
  EXPECT_EQ(webhooks, 5);
}

// Takes each field away in turn from objects that break every rule in every place.
TEST(Chart, EachRuleDeclaresExactlyTheFieldsThatChangeItsFindings) {
  const json spec =
      With(Machine(kWrongId)["spec"], R"({"providerSpec": {"value": {"projectID": "other",
      "deletionProtection": true, "labels": {"capg-cluster-old": "owned"}}}})");
  const std::string stamp = "/spec/template/machines_v1beta1_machine_openshift_io/spec";
  const std::vector<json> objects = {
      Labelled(Set(Machine(kWrongId), "/spec", spec), "capg-cluster-old", "owned"),
      Set(Machine(""), "/spec/authoritativeAPI", "ClusterAPI"),
      Set(MachineSet(kWrongId), "/spec/template/spec", spec),
      Set(Set(ControlPlaneMachineSet(), stamp, Machine(kId, "IBMCloud")["spec"]),
          "/spec/machineNamePrefix", "short"),
      ClusterApiMachine(kWrongId)};
  const Policy policy{{.id = kId, .scope = {{"project", "prod-project"}}}};
  for (const Rule& rule : Rules()) {
    if (!rule.AppliesTo(kAdmission)) continue;
    const auto findings = [&](const json& object) {
      Strings lines = FindingsOnCreate(object, policy);
      std::erase_if(lines, [&](const std::string& line) { return !line.contains(rule.id); });
      return lines;
    };
    std::set<std::string> matter;
    for (const json& object : objects) {
      for (const std::string part : {"metadata", "spec"}) {
        for (const auto& field : object[part].items()) {
          // No update changes these two.
          if (field.key() == "name" || field.key() == "namespace") continue;
          json without = object;
          without[part].erase(field.key());
          if (findings(without) != findings(object)) matter.insert(part + "." + field.key());
        }
      }
    }
    EXPECT_THAT(matter, testing::UnorderedElementsAreArray(rule.reads)) << rule.id;
  }
}

TEST(Chart, RefusesAnOldClusterAndMistypedValues) {
  const Arguments render = {"helm",  "template", InSource("deploy/chart"),
                            "--set", "image=a",  "--kube-version"};
  EXPECT_THAT(Execute(render + Arguments{"1.27.0"}), Exits(1, "kubeVersion"));
  EXPECT_THAT(Execute(render + Arguments{"1.28.0", "--set", "mod=warn"}), Exits(1, "mod"));
  EXPECT_THAT(Execute(render + Arguments{"1.28.0", "--set", "rules.cluster_id=off"}),
              Exits(1, "cluster_id"));
}

}  // namespace
}  // namespace clustermark::test
