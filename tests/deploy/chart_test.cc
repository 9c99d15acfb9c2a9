#include "manifest/document.h"
#include "policy/rule.h"
#include "policy/teardown_config.h"
#include "tests/support/test.h"

namespace clustermark::test {
namespace {

TEST(Chart, TheRenderedManifestIsCurrent) {
  EXPECT_EQ(MustRun({InSource("deploy/render")}), Slurp(InSource("deploy/clustermark.yaml")))
      << "run ./dev render";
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
