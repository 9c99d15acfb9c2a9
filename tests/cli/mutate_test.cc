#include "tests/support/test.h"

namespace clustermark::test {
namespace {

Outcome Mutate(const std::string& input, const Arguments& more = {}) {
  return Clustermark(Arguments{"mutate", "--infrastructure-name", kId, "-"} + more, input);
}

const std::string kManifest = R"(kind: Machine
apiVersion: machine.openshift.io/v1beta1
metadata:
  name: one-off
  annotations: {mode: "0644", spot: "yes"}
spec:
  providerSpec:
    value: {kind: GCPMachineProviderSpec, size: 0644, labels: null}
)";

TEST(Mutate, KeepsOrderAndTypesAndPrintsNoFinalizers) {
  EXPECT_EQ(Mutate(kManifest).out, R"(---
kind: Machine
apiVersion: machine.openshift.io/v1beta1
metadata:
  name: one-off
  annotations:
    mode: "0644"
    spot: "yes"
  labels:
    machine.openshift.io/cluster-api-cluster: prod-x7k2p
    kubernetes-io-cluster-prod-x7k2p: owned
spec:
  providerSpec:
    value:
      kind: GCPMachineProviderSpec
      size: 420
      labels:
        kubernetes-io-cluster-prod-x7k2p: owned
)");
}

TEST(Mutate, ItsOutputNeedsNoMore) {
  const std::string once = Mutate(kManifest).out;
  EXPECT_EQ(Mutate(once).out, once);
  EXPECT_EQ(Mutate(once, {"--diff"}).out, "");
}

TEST(Mutate, DiffShowsOnlyTheAdditions) {
  EXPECT_EQ(Mutate(MachineSet().dump(), {"--diff"}).out,
            "<stdin>:1:1: MachineSet openshift-machine-api/prod-x7k2p-workers\n"
            "+ metadata.labels[\"kubernetes-io-cluster-prod-x7k2p\"]: \"owned\"\n");
}

TEST(Mutate, PassesOtherKindsThrough) {
  const json other = Service("a", "b", {{"c", "d"}});
  EXPECT_EQ(json::parse(Mutate(ListOf({other, MachineSet()}).dump(), {"-o", "json"}).out),
            ListOf({other, Labelled(MachineSet(), kMark, "owned")}));
}

TEST(Mutate, ReportsADenialAndPrintsNothingOfBrokenInput) {
  EXPECT_THAT(Mutate(Machine(kWrongId).dump()), Exits(1, "[cluster-id]"));
  const Outcome broken = Mutate(kManifest + "---\na: [");
  EXPECT_EQ(broken.status, 2);
  EXPECT_EQ(broken.out, "");
}

TEST(Mutate, AMapOfManyKeysTakesLinearTime) {
  if (kIsSanitized) GTEST_SKIP() << "a sanitizer is too slow for this size";
  std::string text = kManifest + "status:\n";
  for (int i = 0; i < 300'000; ++i) text += fmt::format("  key-{:06}: a\n", i);
  // Comparing each key with all before it would take minutes.
  const Outcome outcome =
      Execute({"timeout", "90", kBinary, "mutate", "--infrastructure-name", kId, "-"}, text);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(outcome.out.ends_with("  key-299999: a\n"));
}

TEST(Mutate, AFolderWithAMalformedFileOfAnyKindPrintsNothing) {
  const Scratch folder;
  folder.Write("machine.yaml", kManifest);
  for (const char* broken :
       {"kind: Deployment\nspec: [\n", "kind: Deployment\nname: {{ name }}\n"}) {
    folder.Write("deployment.yaml", broken);
    const Outcome outcome = Clustermark({"mutate", "--infrastructure-name", kId, folder.Path()});
    EXPECT_THAT(outcome, Exits(2, "deployment.yaml:"));
    EXPECT_EQ(outcome.out, "");
  }
}

}  // namespace
}  // namespace clustermark::test
