#include "tests/support/repository.h"
#include "tests/support/test.h"

namespace clustermark::test {
namespace {

const Arguments kHere = {"--infrastructure-name", kId, "."};

Repo WithOldSet(Files files) {
  files["z.yaml"] = Yaml(Machine(kOldId));
  return Repo(files);
}

Strings Stale(const Repo& repo, const Arguments& more = {}) {
  Strings findings = repo.Findings(kHere + more);
  std::erase_if(findings, [](const std::string& line) { return !line.ends_with(" stale-id"); });
  for (std::string& line : findings) line.erase(line.rfind(' '));
  return findings;
}

TEST(StaleId, IsAWholeTokenInEitherSpelling) {
  const Repo repo = WithOldSet({{"values.yaml", R"(a: prod-b2c8d-network
b: gallery_prod_b2c8d
c: "x\nprod-b2c8d"  # and %2Fprod-b2c8d
d: preprod-b2c8d
e: prod-b2c8dx
f: prod-https
g: prod-bcdfg
)"}});
  EXPECT_THAT(Stale(repo),
              ElementsAre("values.yaml:1", "values.yaml:2", "values.yaml:3", "values.yaml:3"));
}

TEST(StaleId, EachFormOfALabelShowsAnOldId) {
  const json check = Named("machine.openshift.io/v1beta1", "MachineHealthCheck", kMachineApi, "a");
  for (const std::string& text :
       {Yaml(Set(check, "/spec/selector/matchLabels", {{kLabel, kOldId}})),
        Yaml(Set(check, "/spec/selector/matchExpressions/0",
                 {{"key", kLabel}, {"operator", "In"}, {"values", {kOldId}}})),
        Yaml(Labelled(IngressController(), "kubernetes-io-cluster-" + kOldId, "owned")),
        Yaml(ClusterApiMachine(kOldId)),
        std::string(
            "- {value: prod-b2c8d, op: add, path: /a/machine.openshift.io~1cluster-api-cluster}"),
        fmt::format("{{% if a %}}\n{}: '{}'\n", kLabel, kOldId)}) {
    EXPECT_THAT(Stale(Repo({{"a.yaml", text}, {"values.yaml", "id: " + kOldId}})),
                Contains("values.yaml:1"))
        << text;
  }
}

TEST(StaleId, NothingElseDoes) {
  for (const std::string& text :
       {fmt::format("# {}: {}\n{{% if a %}}\n", kLabel, kOldId),
        Yaml(Set(ClusterApiMachine(kOldId), "/metadata/namespace", "hosted")),
        Yaml(PolicyWithObject(SetOf(kOldId), "mustnothave")),
        Yaml(WithSpec(Machine(), R"({"network": "prod-b2c8d-network"})"))}) {
    EXPECT_THAT(Stale(Repo({{"a.yaml", text}, {"values.yaml", "id: " + kOldId}})),
                Not(Contains("values.yaml:1")))
        << text;
  }
}

TEST(StaleId, InAProviderSpecTheClustersNameWithAnotherSuffixIsOne) {
  const json relabelled =
      Set(MachineSet(), "/spec/template/spec", SetOf(kOldId)["spec"]["template"]["spec"]);
  const Repo repo({{"set.yaml", Yaml(relabelled)}, {"values.yaml", "id: " + kOldId}});
  EXPECT_THAT(Stale(repo), AllOf(SizeIs(4), Not(Contains("values.yaml:1"))));
  EXPECT_THAT(Stale(repo, {"--old-id", kOldId}), SizeIs(5));
  repo.Add("", {{"set.yaml", "{% if a %}\n" + Yaml(relabelled) + "name: " + kOldId}});
  EXPECT_THAT(Stale(repo), SizeIs(4));
  // The set's own label shows it too.
  repo.Add("", {{"set.yaml",
                 Yaml(Set(relabelled,
                          "/spec/selector/matchLabels/machine.openshift.io~1cluster-api-machineset",
                          kOldId + "-a"))}});
  EXPECT_THAT(Stale(repo), Contains("values.yaml:1"));
  repo.Add("",
           {{"set.yaml", Yaml(WithSpec(Machine(), R"({"tags": ["prod-https", "dev-b2c8d"]})"))}});
  EXPECT_THAT(Stale(repo), IsEmpty());
}

TEST(StaleId, AGivenIdMayHaveAnyShapeButNotBeThePresentOne) {
  const Repo repo({{"a.yaml", Yaml(Machine())}, {"values.yaml", "a: prod-network\nb: prod-x7k2p"}});
  EXPECT_THAT(Stale(repo, {"--old-id", "prod"}),
              AllOf(Contains("values.yaml:1"), Not(Contains("values.yaml:2"))));
  EXPECT_THAT(repo.Clustermark(Arguments{"check", "--old-id", kId} + kHere),
              Exits(2, "present id"));
}

TEST(StaleId, AnExemptedSetKeepsItsIdAndShowsNothing) {
  const Repo repo({{"a.yaml", Yaml(SetOf(kOldId))},
                   {"values.yaml", "id: " + kOldId},
                   {"c.yaml", "exemptions: [{rules: [cluster-id], names: [prod-b2c8d-*]}]"}});
  EXPECT_THAT(repo.Findings(kHere + Arguments{"--config", "c.yaml"}), IsEmpty());
  const Files before = repo.ReadAll();
  EXPECT_THAT(
      repo.Clustermark(Arguments{"fix", "--yes", "--old-id", kOldId, "--config", "c.yaml"} + kHere),
      Exits(0, "1 id in 1 file"));
  EXPECT_EQ(repo.Read("a.yaml"), before.at("a.yaml"));
  EXPECT_EQ(repo.Read("c.yaml"), before.at("c.yaml"));
}

TEST(StaleId, OneClustersOldIdIsOnlyANoteInAnothersFiles) {
  const Repo repo({{"prod/infrastructure.yaml", Yaml(Infrastructure())},
                   {"prod/a.yaml", Yaml(Machine(kOldId))},
                   {"hub/infrastructure.yaml", Yaml(Infrastructure("hub-m5n6q"))},
                   {"hub/values.yaml", "id: " + kOldId},
                   {"apps/values.yaml", "id: " + kOldId}});
  EXPECT_THAT(repo.Findings(), ElementsAre("apps/values.yaml:1 stale-id", EndsWith("cluster-id")));
  for (const Arguments& more : {Arguments{"--old-id", kOldId}, Arguments()}) {
    repo.Add("prod/", {{"a.yaml", Yaml(Machine(kOldId))}});
    EXPECT_THAT(repo.Clustermark(Arguments{"fix", "--yes", "."} + more),
                AllOf(Exits(1, "hub/values.yaml:1:5: "), Exits(1, "1 id in 1 file")));
  }
}

TEST(StaleId, AnAuditFindsItInAnyKindOfADump) {
  const json scaler =
      Set(Named("autoscaling.openshift.io/v1beta1", "MachineAutoscaler", kMachineApi, "scaler"),
          "/spec/scaleTargetRef/name", kOldId + "-workers");
  const json event = Set(Named("v1", "Event", kMachineApi, "event"), "/message", kOldId);
  const auto audit = [&](const json& machine, const Arguments& more) {
    return Reported(Clustermark(Arguments{"audit", "-o", "json", "-"} + more,
                                ListOf({Infrastructure(), scaler, event, machine}).dump()));
  };
  EXPECT_THAT(audit(Machine(kOldId, "GCP", kOldId + "-a"), {}),
              ElementsAre("warn stale-id scaler", "deny cluster-id prod-b2c8d-a"));
  const json marked = Mutated(ReviewOf(Machine()));
  EXPECT_THAT(audit(marked, {}), IsEmpty());
  EXPECT_THAT(audit(marked, {"--old-id", kOldId}), ElementsAre("warn stale-id scaler"));
  EXPECT_THAT(audit(WithSpec(marked, R"({"network": "prod-b2c8d-network"})"), {}),
              ElementsAre("warn stale-id prod-x7k2p-worker"));
}

}  // namespace
}  // namespace clustermark::test
