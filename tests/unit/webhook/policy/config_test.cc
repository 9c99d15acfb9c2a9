#include "settings/settings_files.h"
#include "tests/support/test.h"

namespace clustermark::test {
namespace {

std::string ErrorOf(const std::string& text) {
  return ParseConfigText(text, "c.yaml").error_or("accepted");
}

std::string TeardownOf(const std::string& parent, const std::string& child) {
  return fmt::format(
      "- parent: {{apiVersion: example.com/v1, {}}}\n"
      "  children: [{{apiVersion: apps/v1, kind: Deployment, {}}}]\n",
      parent, child);
}

TEST(Config, MistakesAreNamedWithTheirLine) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"mode: warn\nrule: {}", "c.yaml:2:1: rule is unknown"},
      {"rules:\n  clusterid: deny", "c.yaml:2:3: rules.clusterid is unknown"},
      {"mode: audit", R"(c.yaml:1:1: mode is "audit"; expected one of warn, enforce)"},
      {"mode: warn\nmode: enforce", "c.yaml:2:1: mode is given twice"},
      {"edits: {fill-label: maybe}", "expected one of off, on"},
      {"exemptions:\n- rules: [cluster-id]", "would exempt everything"},
      {"exemptions:\n- rules: [nope]\n  names: [a]", R"(exemptions[0].rules[0] is "nope")"},
      {"exemptions:\n- rules: [cluster-id]\n  names: []",
       "c.yaml:3:3: exemptions[0].names is empty"},
      {"exemptions: [{rules: [stray], names: [a], expires: 2027-02-30}]", "not a date such as"},
      {"exemptions: [{rules: [stray], names: [a], expires: 01/02/2027}]", "not a date such as"},
      {"mode: warn\n---\nmode: enforce", "the config is one document"},
      {"teardown: [{parent: {apiVersion: v1, kind: Namespace, namespace: a}}]",
       "needs clusterScoped"},
      {"- a", "the config is a list, not a map"},
  };
  for (const auto& [text, error] : cases) EXPECT_THAT(ErrorOf(text), HasSubstr(error));
}

TEST(Config, AnEmptyFileIsTheDefaults) {
  EXPECT_TRUE(Must(ParseConfigText("# nothing\n", "c.yaml")).enforce);
}

TEST(Config, ReadsTeardown) {
  const Config config = PolicyWith("teardown:\n- preset: IngressController\n" +
                                   TeardownOf("kind: Tenant, namespace: tenants",
                                              "namespace: apps, ownerLabel: example.com/tenant") +
                                   "  deadline: 90s")
                            .config;
  const TeardownEntry tenants{{"example.com/v1", "Tenant", "tenants"},
                              {{{"apps/v1", "Deployment", "apps"}, "example.com/tenant"}},
                              90s};
  EXPECT_THAT(config.teardown, ElementsAre(IngressControllerPreset(), tenants));
  EXPECT_EQ(config.teardown[0].deadline, 5min);
}

TEST(Config, RefusesSelectorsThatCouldMatchAnotherParentsChildren) {
  const std::string parent = "kind: Tenant, namespace: tenants";
  const std::string child = "namespace: apps, ownerLabel: example.com/tenant";
  for (const std::string& entries :
       {TeardownOf("kind: Tenant", child), TeardownOf(parent, "ownerLabel: example.com/tenant"),
        TeardownOf(parent, "namespace: apps, ownerLabel: app"),
        TeardownOf(parent, "namespace: apps, ownerLabel: app.kubernetes.io/name"),
        TeardownOf(parent, "namespace: apps, ownerLabel: " + kOwnerLabel),
        TeardownOf(parent, child) + TeardownOf("kind: Tenant, namespace: more", child),
        TeardownOf(parent, child) + TeardownOf("kind: Team, namespace: tenants", child)}) {
    EXPECT_THAT(ErrorOf("teardown:\n" + entries), HasSubstr("another parent's children"))
        << entries;
  }
  EXPECT_THAT(
      ErrorOf("teardown:\n" + TeardownOf(parent, "namespace: apps, ownerLabel: 'a.com/b,c'")),
      HasSubstr("not one name"));
  EXPECT_THAT(ErrorOf("teardown:\n" + TeardownOf(parent, "namespace: apps")),
              HasSubstr("ownerLabel is required"));
}

TEST(Config, TheChartsValuesFileIsOne) {
  const std::string values = Slurp(InSource("deploy/chart/values.yaml"));
  EXPECT_EQ(json::parse(Must(ParseConfigText(values, "values.yaml")).source), json::parse(R"({
      "mode": "enforce", "rules": {}, "edits": {}, "exemptions": [], "teardown": []})"));
  const json schema = json::parse(Slurp(InSource("deploy/chart/values.schema.json")));
  for (const auto& entry : schema["properties"].items())
    EXPECT_THAT(ErrorOf(entry.key() + ": {}"), Not(HasSubstr("is unknown")));
  EXPECT_THAT(ErrorOf("replicas: 2\nexemption: []"), HasSubstr("exemption is unknown"));
}

}  // namespace
}  // namespace clustermark::test
