#include "explain/finalizers.h"
#include "tests/support/test.h"

namespace clustermark::test {
namespace {

Strings Waits(const std::string& finalizer, const json& object, bool cluster_is_gone = false) {
  const Parsed parsed(object);
  return FindFinalizer(finalizer)->particulars(
      {Object(parsed.root()), [&](const std::string&) { return cluster_is_gone; }});
}

TEST(Waits, OfAMachine) {
  const std::vector<std::pair<json, std::string>> cases = {
      {Set(Machine(), "/metadata/namespace", "other"), "only in openshift-machine-api"},
      {Machine(""), "the label"},
      {With(Machine(), R"({"spec": null})"), "a providerSpec"},
      {Set(Machine(), "/status/authoritativeAPI", "ClusterAPI"), "Cluster API"},
      {Set(Machine(), "/spec/lifecycleHooks/preDrain/0", {{"name", "Quorum"}, {"owner", "etcd"}}),
       R"(the preDrain hook "Quorum", which "etcd" must remove)"},
      {Set(Machine(), "/status/conditions/0",
           {{"type", "Drained"}, {"status", "False"}, {"message", "budget"}}),
       "the node to drain: budget"},
      {Set(Machine(), "/status/errorMessage", "quota"), "said: quota"},
  };
  EXPECT_THAT(Waits("machine.machine.openshift.io", Machine()), IsEmpty());
  for (const auto& [machine, wait] : cases) {
    EXPECT_THAT(Waits("machine.machine.openshift.io", machine), ElementsAre(HasSubstr(wait)));
  }
}

TEST(Waits, OfAnAddOn) {
  const json add_on =
      Named("addon.open-cluster-management.io/v1alpha1", "ManagedClusterAddOn", "spoke", "a");
  const std::string finalizer = "addon.open-cluster-management.io/addon-pre-delete";
  EXPECT_THAT(Waits(finalizer, add_on, true),
              ElementsAre(HasSubstr(R"("spoke", which is missing)")));
  EXPECT_THAT(Waits(finalizer, add_on), ElementsAre(HasSubstr("RegistrationApplied")));
}

TEST(Waits, OfAPausedClusterApiMachine) {
  EXPECT_THAT(
      Waits("machine.cluster.x-k8s.io",
            Set(ClusterApiMachine(kId), "/metadata/annotations/cluster.x-k8s.io~1paused", "")),
      ElementsAre(HasSubstr("paused")));
}

}  // namespace
}  // namespace clustermark::test
