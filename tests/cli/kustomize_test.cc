#include "tests/support/repository.h"
#include "tests/support/test.h"

namespace clustermark::test::kustomize_test {
namespace {

const Arguments kCheck = {"check", "--infrastructure-name", kId};

std::string Operations(const std::string& id) {
  std::string text;
  for (const char* map :
       {"metadata/labels", "spec/selector/matchLabels", "spec/template/metadata/labels"}) {
    text += fmt::format(
        "- op: replace\n  path: /{}/machine.openshift.io~1cluster-api-cluster\n  value: {}\n", map,
        id);
  }
  return text;
}

Files Overlay(const std::string& id) {
  return {
      {"base/kustomization.yaml", "resources: [set.yaml]"},
      {"base/set.yaml", Yaml(MachineSet("PLACEHOLDER"))},
      {"prod/kustomization.yaml",
       "resources: [../base]\npatches:\n- path: size.yaml\n- {path: id.yaml, target: {kind: "
       "MachineSet}}\n"},
      {"prod/size.yaml",
       Yaml(Set(Named("machine.openshift.io/v1beta1", "MachineSet", kMachineApi, kId + "-workers"),
                "/spec/replicas", 3))},
      {"prod/id.yaml", Operations(id)}};
}

TEST(Kustomize, APatchIsNoCheckedObjectButItsOldIdIsFound) {
  const Repo repo(Overlay(kOldId));
  EXPECT_THAT(repo.Clustermark(kCheck + Arguments{"--strict", "prod"}),
              Exits(1, "0 checked, 1 skipped, 2 unchecked, 0 unreadable: 0 denials, 3 warnings"));
  EXPECT_THAT(repo.Clustermark(kCheck + Arguments{"--allow-empty", "prod/size.yaml"}),
              Exits(0, "is a patch; --kustomize"));
  EXPECT_THAT(repo.Clustermark(kCheck + Arguments{"."}), Exits(0, "an overlay may fill in"));
  EXPECT_THAT(repo.Clustermark(kCheck + Arguments{"base"}), Exits(1, "3 denials"));
}

TEST(Kustomize, AFindingPointsAtTheLineThatHoldsItsValue) {
  const Repo repo(Overlay(kOldId));
  const Arguments render = {"--infrastructure-name", kId, "--kustomize", "."};
  EXPECT_THAT(repo.Findings(render),
              ElementsAre("prod/id.yaml:3 cluster-id", "prod/id.yaml:6 cluster-id",
                          "prod/id.yaml:9 cluster-id"));
  repo.Add("prod/", {{"kustomization.yaml",
                      "resources: [../base]\npatches:\n- target: {kind: MachineSet}\n  patch: |\n" +
                          Indented(Operations("prod"), 4)},
                     {"id.yaml", ""}});
  EXPECT_THAT(repo.Findings(render), ElementsAre("prod/kustomization.yaml:7 cluster-id",
                                                 "prod/kustomization.yaml:10 cluster-id",
                                                 "prod/kustomization.yaml:13 cluster-id"));
  repo.Add("prod/", {{"kustomization.yaml", "resources: [../base]"}});
  EXPECT_THAT(repo.Findings(render), AllOf(SizeIs(3), testing::Each(StartsWith("base/set.yaml:"))));
}

TEST(Kustomize, EachOverlayIsRenderedForItsOwnCluster) {
  const Repo repo(Overlay(kId));
  repo.Add("", {{"prod/infrastructure.yaml", Yaml(Infrastructure())},
                {"stage/infrastructure.yaml", Yaml(Infrastructure("stage-m5n6q"))},
                {"stage/kustomization.yaml", "resources: [../prod]"}});
  EXPECT_THAT(repo.Clustermark({"check", "--kustomize", "."}),
              AllOf(Exits(1, "prod/infrastructure.yaml: 1 checked, 0 denials"),
                    Exits(1, "stage/infrastructure.yaml: 1 checked, 3 denials")));
}

TEST(Kustomize, TheRepairOfAPatchMakesItsOverlayClean) {
  const Repo repo(Overlay(kOldId));
  EXPECT_THAT(repo.Clustermark({"fix", "--infrastructure-name", kId, "--yes", "."}),
              Exits(0, "changes the selector of a set"));
  EXPECT_THAT(repo.Clustermark(kCheck + Arguments{"--strict", "--kustomize", "."}),
              Exits(0, "1 checked"));
}

TEST(Kustomize, AnOverlayThatDoesNotRenderIsUnreadable) {
  const Repo repo(Files{{"kustomization.yaml", "resources: [absent.yaml]"}});
  EXPECT_THAT(repo.Clustermark(kCheck + Arguments{"--kustomize", "."}),
              AllOf(Exits(2, "kustomization.yaml: error: `k"), Exits(2, "absent.yaml")));
  EXPECT_THAT(
      repo.Run(Arguments{"PATH=/nowhere", kBinary} + kCheck + Arguments{"--kustomize", "."}),
      Exits(2, "needs kustomize, kubectl or oc"));
}

}  // namespace
}  // namespace clustermark::test::kustomize_test
