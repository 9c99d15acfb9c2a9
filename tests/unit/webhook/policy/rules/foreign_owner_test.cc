#include "tests/support/test.h"

namespace clustermark::test {
namespace {

TEST(ForeignOwner, DeniesOnlyWhereTheMarkCounts) {
  struct Case {
    std::string platform;
    std::string spec;
    std::string severity;
    std::string field;
  };
  const std::vector<Case> cases = {
      {"GCP", R"({"labels": {"kubernetes-io-cluster-old": "owned"}})", "deny",
       R"(labels["kubernetes-io-cluster-old"])"},
      {"GCP", R"({"disks": [{"autoDelete": true, "labels": {"capg-cluster-old": "owned"}}]})",
       "deny", R"(disks[0].labels["capg-cluster-old"])"},
      {"GCP", R"({"labels": {"kubernetes-io-cluster-old": "shared"}})"},
      {"GCP", R"({"labels": {"kubernetes-io-cluster-prod-x7k2p": "owned"}})"},
      {"Nutanix", R"({"categories": [{"key": "kubernetes-io-cluster-old", "value": "owned"}]})",
       "deny", "categories[0]"},
      {"OpenStack", R"({"serverMetadata": {"openshiftClusterID": "old"}})", "deny",
       "serverMetadata.openshiftClusterID"},
      {"OpenStack", R"({"serverMetadata": {"openshiftClusterID": ""}})", "deny",
       "serverMetadata.openshiftClusterID"},
      {"OpenStack", R"({"tags": ["web", "openshiftClusterID=old"]})", "deny", "tags[1]"},
      {"AWS", R"({"tags": [{"name": "KubernetesCluster", "value": "old"}]})", "deny", "tags[0]"},
      {"AWS", R"({"tags": [{"name": "KubernetesCluster", "value": "prod-x7k2p"}]})"},
      {"AWS", R"({"tags": [{"name": "openshiftClusterID", "value": "a-uuid"}]})"},
      {"AWS", R"({"tags": [{"name": "kubernetes.io/cluster/old", "value": "owned"}]})", "warn",
       "tags[0]"},
      {"Azure", R"({"tags": {"kubernetes.io-cluster-old": "owned"}})", "warn",
       R"(tags["kubernetes.io-cluster-old"])"},
      {"Azure", R"({"tags": {"kubernetes.io_cluster.old": "owned"}})", "warn",
       R"(tags["kubernetes.io_cluster.old"])"},
  };
  for (const auto& [platform, spec, severity, field] : cases) {
    const std::string expected =
        fmt::format("{} foreign-owner spec.providerSpec.value.{}", severity, field);
    EXPECT_EQ(FindingsOnCreate(WithSpec(Machine(kId, platform), spec)),
              severity.empty() ? Strings() : Strings{expected})
        << spec;
  }
}

TEST(ForeignOwner, WarnsOfMarksInMetadata) {
  for (const json& object : {Machine(), MachineSet(), IngressController()}) {
    EXPECT_THAT(FindingsOnCreate(Labelled(object, "kubernetes-io-cluster-old", "owned")),
                ElementsAre(R"(warn foreign-owner metadata.labels["kubernetes-io-cluster-old"])"));
  }
}

TEST(ForeignOwner, LooksIntoTemplates) {
  const json set =
      Set(MachineSet(), "/spec/template/spec/providerSpec/value/labels/capg-cluster-old", "owned");
  EXPECT_THAT(FindingsOnCreate(set),
              ElementsAre(StartsWith("deny foreign-owner spec.template.spec")));
  EXPECT_THAT(FindingsOnCreate(
                  Set(MachineSet(), "/spec/template/metadata/labels/capg-cluster-old", "owned")),
              ElementsAre(StartsWith("warn foreign-owner spec.template.metadata")));
}

TEST(ForeignOwner, OnOpenStackTheMarkIsReplacedAndNeverRemoved) {
  const auto marked = [](const std::string& id) {
    return Set(MachineSet(kId, "OpenStack"),
               "/spec/template/spec/providerSpec/value/serverMetadata/openshiftClusterID", id);
  };
  EXPECT_THAT(Answer(Phase::kValidate, ReviewOf(marked("old"))).denial,
              HasSubstr(R"(Replace the id in it with "prod-x7k2p".)"));
  EXPECT_THAT(FindingsOnCreate(marked(kId)), IsEmpty());
}

}  // namespace
}  // namespace clustermark::test
