#include "kube/writes.h"

#include "tests/e2e/e2e.h"

namespace clustermark::test {
namespace {

class Writes : public OnCluster {
 protected:
  ObjectMeta Make(const std::string& name, const Strings& finalizers) {
    return ObjectMeta::Of({"v1", "ConfigMap", "configmaps"},
                          Parsed(cluster.Create(Held(Map(name), finalizers))).root());
  }

  static json Map(const std::string& name) { return Named("v1", "ConfigMap", "default", name); }
};

TEST_F(Writes, ARemovalKeepsOthersWhenTheListHasShifted) {
  const ObjectMeta stale = Make("shifted", {"a.com/a", "a.com/ours", "a.com/c"});
  Must(cluster.TryPatch(Map("shifted"), Held({}, {"a.com/ours", "a.com/c", "a.com/d"})));
  EXPECT_TRUE(Must(RemoveFinalizer(cluster.client(), stale, "a.com/ours")));
  EXPECT_EQ(cluster.Finalizers(Map("shifted")), json({"a.com/c", "a.com/d"}));
  EXPECT_FALSE(Must(RemoveFinalizer(cluster.client(), stale, "a.com/ours")));
}

TEST_F(Writes, AnAdditionKeepsWhatWasAddedMeanwhile) {
  const ObjectMeta stale = Make("grown", {});
  Must(cluster.TryPatch(Map("grown"), Held({}, {"a.com/a"})));
  EXPECT_TRUE(Must(AddFinalizer(cluster.client(), stale, "a.com/ours")));
  EXPECT_EQ(cluster.Finalizers(Map("grown")), json({"a.com/a", "a.com/ours"}));
  cluster.Delete(Map("grown"));
  EXPECT_EQ(AddFinalizer(cluster.client(), stale, "a.com/late").value_or(true), false);
}

TEST_F(Writes, NothingLandsOnASuccessor) {
  const ObjectMeta first = Make("reborn", {"a.com/ours"});
  Must(cluster.TryPatch(Map("reborn"), Held({}, {})));
  cluster.Delete(Map("reborn"));
  const json second = cluster.Create(Held(Map("reborn"), {"a.com/ours"}));
  EXPECT_FALSE(Must(RemoveFinalizer(cluster.client(), first, "a.com/ours")));
  EXPECT_FALSE(Must(AddFinalizer(cluster.client(), first, "a.com/new")));
  EXPECT_FALSE(Delete(cluster.client(), first));
  EXPECT_EQ(cluster.Get(second), second);
}

TEST_F(Writes, ADeleteCanSpareWhatHasChangedOrOnlyBeTried) {
  const ObjectMeta stale = Make("changed", {});
  Must(cluster.TryPatch(Map("changed"), Labelled({}, "owner", "another")));
  EXPECT_FALSE(Delete(cluster.client(), stale, {.only_unchanged = true}));
  EXPECT_TRUE(Delete(cluster.client(), stale, {.dry_run = true}));
  EXPECT_TRUE(cluster.Exists(Map("changed")));
}

TEST_F(Writes, ARemovalKeepsTheRestOfTheObject) {
  const json stored = cluster.Create(
      With(Held(Named("example.com/v1", "Tenant", "default", "whole"), {"a.com/ours"}),
           R"({"spec": {"big": 9007199254740993, "part": 0.1, "text": "\u00e9", "none": {}}})"));
  const ObjectMeta object =
      ObjectMeta::Of({"example.com/v1", "Tenant", "tenants"}, Parsed(stored).root());
  EXPECT_TRUE(Must(RemoveFinalizer(cluster.client(), object, "a.com/ours")));
  EXPECT_EQ(With(cluster.Get(stored), R"({"metadata": null})"),
            With(stored, R"({"metadata": null})"));
}

TEST_F(Writes, AChangeThatAdmissionUndoesIsAFailure) {
  const ObjectMeta object = Make("undone", {"a.com/ours"});
  const json hook = PatchingWebhook(
      "configmaps", R"([{"op": "add", "path": "/metadata/finalizers", "value": ["a.com/ours"]}])");
  ASSERT_TRUE(Eventually([&] {
    return Must(cluster.TryPatch(Map("undone"), Held({}, {}), "?dryRun=All"))["metadata"].contains(
        "finalizers");
  }));
  EXPECT_THAT(RemoveFinalizer(cluster.client(), object, "a.com/ours").error_or(ApiError()).message,
              HasSubstr("did not hold"));
  cluster.Delete(hook);
}

}  // namespace
}  // namespace clustermark::test
