// Another writer acts between two of teardown's calls, or time passes.
#include "teardown/reconciler.h"

#include "tests/support/fake_kube.h"
#include "tests/support/test.h"

namespace clustermark::test {
namespace {

const Resource kSecrets{"v1", "Secret", "secrets"};
const std::string kReadOfParent = "GET /api/v1/namespaces/a/secrets/parent";
const std::string kDeleteOfChild = "DELETE /api/v1/namespaces/a/configmaps/child";

class Reconciling : public testing::Test {
 protected:
  Reconciling() {
    api->Put(parent);
    api->Put(child);
    reconciler->OnParent(kSecrets, Parsed(parent).root(), false);
  }

  void JustBefore(const std::string& call, const json& written) {
    api->before = [this, call, written](const std::string& next) {
      if (next == call) api->Put(written);
      return 0;
    };
  }

  const json parent = With(Named("v1", "Secret", "a", "parent"), R"({"metadata": {"uid": "first",
      "resourceVersion": "1", "deletionTimestamp": "1970-01-02T00:00:00Z",
      "finalizers": ["clustermark.dev/teardown"]}})");
  const json child = With(Named("v1", "ConfigMap", "a", "child"), R"({"metadata": {"uid": "c",
      "resourceVersion": "7", "labels": {"example.com/of": "parent"}}})");
  const TeardownEntry entry{{"v1", "Secret", "a"}, {{{"v1", "ConfigMap", "a"}, "example.com/of"}}};
  std::shared_ptr<FakeKube> api = std::make_shared<FakeKube>(
      std::vector<Resource>{kSecrets, {"v1", "ConfigMap", "configmaps"}});
  Time now = Time(24h);
  std::vector<bool> timeouts;
  const Log log{Log::Format::kText, Log::Level::kError};
  const TeardownContext context{api, log, [this](bool timed_out) { timeouts.push_back(timed_out); },
                                [this] { return now; }};
  std::unique_ptr<Reconciler> reconciler = Reconciler::Create(entry, context, {});
};

TEST_F(Reconciling, ReleasesTheParentOnlyAfterSeeingItsChildGone) {
  reconciler->Reconcile();
  EXPECT_EQ(api->Find(child), nullptr);
  EXPECT_EQ(api->Find(parent), parent);
  reconciler->Reconcile();
  EXPECT_EQ(api->Find(parent), nullptr);
  EXPECT_THAT(timeouts, ElementsAre(false));
}

TEST_F(Reconciling, SparesTheChildrenOfASuccessor) {
  JustBefore(kReadOfParent, Set(parent, "/metadata/uid", "second"));
  reconciler->Reconcile();
  EXPECT_EQ(api->Find(child), child);
}

TEST_F(Reconciling, HonoursALateRequestToKeepTheChildren) {
  JustBefore(kReadOfParent,
             Set(parent, "/metadata/annotations/clustermark.dev~1keep-children", "true"));
  reconciler->Reconcile();
  EXPECT_EQ(api->Find(child), child);
}

TEST_F(Reconciling, SparesAChildThatWasGivenToAnotherParent) {
  const json adopted =
      Set(Labelled(child, "example.com/of", "other"), "/metadata/resourceVersion", "8");
  JustBefore(kDeleteOfChild, adopted);
  reconciler->Reconcile();
  EXPECT_EQ(api->Find(child), adopted);
}

TEST_F(Reconciling, WaitsForAChildThatCannotBeDeletedUntilTheDeadline) {
  api->before = [](const std::string& call) { return call == kDeleteOfChild ? 403 : 0; };
  reconciler->Reconcile();
  now += 299s;
  reconciler->Reconcile();
  EXPECT_EQ(api->Find(parent), parent);
  now += 1s;
  reconciler->Reconcile();
  EXPECT_EQ(api->Find(parent), nullptr);
  EXPECT_THAT(timeouts, ElementsAre(true));
}

}  // namespace
}  // namespace clustermark::test
