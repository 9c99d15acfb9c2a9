// Which cluster each file of a repository is judged by.
#include "tests/support/repository.h"
#include "tests/support/test.h"

namespace clustermark::test {
namespace {

const std::string kStage = "stage-m5n6q";
const std::string kEdge = "edge-t4v9w";

json ClusterDeployment(const std::string& id) {
  return With(Set(Named("hive.openshift.io/v1", "ClusterDeployment", "edge", "edge"),
                  "/spec/clusterMetadata/infraID", id),
              R"({"spec": {"platform": {"aws": {"region": "us-east-2"}}}})");
}

Files ThreeClusters() {
  return {{"prod/infrastructure.yaml", Yaml(Infrastructure())},
          {"prod/sets/a.yaml", Yaml(SetOf(kId))},
          {"stage/metadata.json", json({{"infraID", kStage}}).dump()},
          {"stage/a.yaml", Yaml(SetOf(kStage))},
          {"prod/edge/deployment.yaml", Yaml(ClusterDeployment(kEdge))},
          {"prod/edge/deep/er/a.yaml", Yaml(SetOf(kEdge, "AWS"))}};
}

TEST(Fleet, EachFileIsJudgedByTheNearestCluster) {
  const Repo repo(ThreeClusters());
  const Outcome outcome = repo.Clustermark({"check", "--strict", "."});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(
      outcome.out,
      R"(Judged by the id "edge-t4v9w", from prod/edge/deployment.yaml: 1 checked, 0 denials, 0 warnings.
Judged by the id "prod-x7k2p", from prod/infrastructure.yaml: 1 checked, 0 denials, 0 warnings.
Judged by the id "stage-m5n6q", from stage/metadata.json: 1 checked, 0 denials, 0 warnings.
3 checked, 3 skipped, 0 unreadable: 0 denials, 0 warnings
)");
  repo.Add("stage/", {{"b.yaml", Yaml(Machine())}});
  EXPECT_THAT(repo.Clustermark({"check", repo.Path()}),
              Exits(1, "stage/metadata.json: 2 checked, 1 denial"));
}

TEST(Fleet, AFlagOverridesTheFilesAndNothingAboveThePathCounts) {
  const Repo repo(ThreeClusters());
  EXPECT_THAT(repo.Clustermark({"check", "--infrastructure-name", kId, "stage"}),
              Exits(1, "from --infrastructure-name"));
  EXPECT_THAT(repo.Clustermark({"check", "prod/sets"}), Exits(2, "cannot learn the cluster's id"));
  EXPECT_THAT(repo.Clustermark({"check", "--context", "other", "."}), Exits(2, "cannot learn"));
  EXPECT_THAT(repo.Clustermark({"check", "prod/infrastructure.yaml", "prod/sets"}),
              Exits(0, "1 checked"));
}

TEST(Fleet, AnObjectOfNoClusterIsUnchecked) {
  const Repo repo(ThreeClusters());
  repo.Add("base/", {{"a.yaml", Yaml(SetOf("PLACEHOLDER"))}});
  EXPECT_THAT(repo.Clustermark({"check", "."}), Exits(0, "workers belongs to no cluster"));
  EXPECT_THAT(repo.Clustermark({"check", "--strict", "."}), Exits(1, "1 unchecked"));
}

TEST(Fleet, TwoIdsInOneFolderAreAnErrorAndJudgeNothing) {
  const Repo repo(ThreeClusters());
  repo.Add("prod/edge/", {{"metadata.json", json({{"infraID", kEdge}}).dump()}});
  EXPECT_THAT(repo.Clustermark({"check", "."}), Exits(0, "3 checked"));
  repo.Add("prod/edge/", {{"metadata.json", json({{"infraID", "edge-b2c8d"}}).dump()}});
  EXPECT_THAT(repo.Clustermark({"check", "."}),
              AllOf(Exits(2, "in the same folder names \"edge-t4v9w\""), Exits(2, "2 checked")));
}

TEST(Fleet, AFolderWhoseDescriptionIsUnusableIsNotTakenForItsParent) {
  const std::vector<std::tuple<std::string, std::string, int>> cases = {
      {"infrastructure.yaml", "", 2},
      {"metadata.json", R"({"infraID": "edge-t4v9w")", 2},
      {"cluster.yaml", Yaml(Infrastructure("xxxx-xxxxx")), 0},
      {"cluster.yaml", Yaml(ClusterDeployment("CHANGEME")), 0}};
  for (const auto& [name, text, status] : cases) {
    const Repo repo({{"infrastructure.yaml", Yaml(Infrastructure())},
                     {"a.yaml", Yaml(SetOf(kId))},
                     {"edge/" + name, text},
                     {"edge/a.yaml", Yaml(SetOf(kEdge))}});
    const Files before = repo.ReadAll();
    EXPECT_THAT(repo.Clustermark({"fix", "--yes", "."}), Exits(status, "belongs to no cluster"));
    EXPECT_EQ(repo.ReadAll(), before);
  }
}

TEST(Fleet, OnlyADescriptionOfAnInstalledClusterNamesOne) {
  const Repo repo({{"infrastructure.yaml", Yaml(Infrastructure())},
                   {"a/values.yaml", "infraID: " + kStage},
                   {"a/spec.yaml", Yaml(With(Infrastructure(kStage), R"({"status": null})"))},
                   {"a/planned.yaml", Yaml(ClusterDeployment(""))},
                   {"a/set.yaml", Yaml(SetOf(kId))}});
  EXPECT_THAT(repo.Clustermark({"check", "--strict", "."}), Exits(0, "1 checked"));
}

TEST(Fleet, TheConfigMapsPathsToIds) {
  const Repo repo({{"sets/prod-a.yaml", Yaml(SetOf(kId))},
                   {"sets/stage-a.yaml", Yaml(SetOf(kStage))},
                   {"hub/a.yaml", Yaml(ClusterDeployment(kEdge))},
                   {"hub/b.yaml", Yaml(ClusterDeployment(kStage))},
                   {"hub/set.yaml", Yaml(SetOf(kId))},
                   {"ci/config.yaml", R"(clusters:
- {id: prod-x7k2p, platform: GCP, paths: [../hub, ../sets/prod-*]}
- {id: stage-m5n6q, paths: [../sets/stage-a.yaml]}
)"}});
  EXPECT_THAT(repo.Clustermark({"check", "--config", "ci/config.yaml", "."}),
              AllOf(Exits(0, R"("prod-x7k2p", from ci/config.yaml: 2 checked, 0 denials)"),
                    Exits(0, "3 checked")));
  EXPECT_THAT(repo.Clustermark(
                  {"check", "--config", "ci/config.yaml", "--stdin-name", "sets/prod-b.yaml", "-"},
                  Yaml(Machine(kStage))),
              Exits(1, "sets/prod-b.yaml:"));
  repo.Add("", {{"ci/config.yaml", "clusters: [{id: a b, paths: [x]}]"}});
  EXPECT_THAT(repo.Clustermark({"check", "--config", "ci/config.yaml", "."}),
              Exits(2, "clusters[0].id is no id"));
}

TEST(Fleet, StandardInputTakesItsName) {
  const Arguments check = {"check", "--infrastructure-name", kId, "--stdin-name", "a/b.yaml"};
  EXPECT_THAT(Clustermark(check + Arguments{"-o", "github", "-"}, Yaml(Machine(kWrongId))),
              Exits(1, "::error file=a/b.yaml,line="));
  EXPECT_THAT(Clustermark(check + Arguments{"other.yaml"}), Exits(2, "one PATH must be -"));
}

TEST(Fleet, MutateGivesEachFileItsOwnClustersMark) {
  const Repo repo(ThreeClusters());
  EXPECT_THAT(repo.Clustermark({"mutate", "--diff", "."}).out,
              AllOf(ContainsRegex("prod/sets/a.yaml[^\n]*\n[^\n]*cluster-prod-x7k2p"),
                    ContainsRegex("stage/a.yaml[^\n]*\n[^\n]*cluster-stage-m5n6q")));
  const Outcome stage = repo.Clustermark({"mutate", "stage"});
  EXPECT_EQ(stage.status, 0);
  EXPECT_THAT(stage.out, AllOf(HasSubstr("cluster-stage-m5n6q: owned"), Not(HasSubstr("infraID"))));
  repo.Add("other/", {{"a.yaml", Yaml(Machine())}});
  const Outcome refusal = repo.Clustermark({"mutate", "."});
  EXPECT_THAT(refusal, Exits(2, "belongs to no cluster"));
  EXPECT_EQ(refusal.out, "");
}

}  // namespace
}  // namespace clustermark::test
