#include "survey/audit.h"

#include "tests/support/fake_kube.h"
#include "tests/support/test.h"

namespace clustermark::test {
namespace {

class Auditing : public testing::Test {
 protected:
  Auditing() { api.Put(Service("openshift-ingress", "router-shard", {{kOwnerLabel, "shard"}})); }

  Strings Orphans() {
    report = Must(AuditCluster(api, {PolicyWith()}));
    Strings names;
    for (const Judged& object : report.judged) {
      for (const Entry& entry : object.entries) {
        if (entry.finding.rule == "orphaned-child") names.push_back(object.name);
      }
    }
    return names;
  }

  FakeKube api{{{"v1", "Service", "services"},
                {"operator.openshift.io/v1", "IngressController", "ingresscontrollers"}}};
  Report report;
};

TEST_F(Auditing, AChildWithoutItsParentIsAnOrphan) {
  EXPECT_THAT(Orphans(), ElementsAre("router-shard"));
}

TEST_F(Auditing, AParentMadeWhileChildrenAreListedIsSeen) {
  api.before = [&](const std::string& call) {
    if (call.ends_with("openshift-ingress/services")) api.Put(IngressController("shard"));
    return 0;
  };
  EXPECT_THAT(Orphans(), IsEmpty());
  EXPECT_EQ(report.judged.size(), 2);
}

TEST_F(Auditing, ParentsThatCannotBeListedAreAnErrorAndMakeNoOrphans) {
  api.before = [](const std::string& call) {
    return call.ends_with("/ingresscontrollers") ? 403 : 0;
  };
  EXPECT_THAT(Orphans(), IsEmpty());
  EXPECT_EQ(report.Unreadable(), 1);
}

}  // namespace
}  // namespace clustermark::test
