#include "teardown/plan.h"

#include "tests/support/test.h"

namespace clustermark::test {
namespace {

const Resource kParents{"operator.openshift.io/v1", "IngressController", "ingresscontrollers"};

json Held(const Strings& finalizers) {
  return Set(IngressController(), "/metadata/finalizers", finalizers);
}

Step StepFor(const json& parent, bool retired = false) {
  TeardownEntry entry = IngressControllerPreset();
  entry.retired = retired;
  return PlanParent(entry, kParents, Parsed(parent).root()).step;
}

TEST(TeardownPlan, OnlyALiveParentGainsTheFinalizer) {
  EXPECT_EQ(StepFor(Held({})), Step::kAddFinalizer);
  EXPECT_EQ(StepFor(Held({kTeardown})), Step::kNothing);
  EXPECT_EQ(StepFor(Terminating(Held({"example.com/a"}))), Step::kNothing);
}

TEST(TeardownPlan, ChildrenGoOnlyOnceOursIsTheLast) {
  EXPECT_EQ(StepFor(Terminating(Held({kTeardown, "example.com/a"}))), Step::kNothing);
  EXPECT_EQ(StepFor(Terminating(Held({kTeardown}))), Step::kDeleteChildren);
}

TEST(TeardownPlan, ChildrenCanBeKept) {
  const auto annotated = [](const char* value) {
    return Set(Terminating(Held({kTeardown})),
               "/metadata/annotations/clustermark.dev~1keep-children", value);
  };
  EXPECT_EQ(StepFor(annotated("true")), Step::kRemoveFinalizer);
  EXPECT_EQ(StepFor(annotated("false")), Step::kDeleteChildren);
}

TEST(TeardownPlan, ARetiredEntryOnlyTakesTheFinalizerOff) {
  EXPECT_EQ(StepFor(Held({}), true), Step::kNothing);
  EXPECT_EQ(StepFor(Held({kTeardown}), true), Step::kRemoveFinalizer);
  EXPECT_EQ(StepFor(Terminating(Held({kTeardown})), true), Step::kRemoveFinalizer);
}

TEST(TeardownPlan, ALateStartStillGetsAMoment) {
  const Time deleted;
  EXPECT_EQ(GiveUpAt(IngressControllerPreset(), deleted, deleted + 1min), deleted + 5min);
  EXPECT_EQ(GiveUpAt(IngressControllerPreset(), deleted, deleted + 1h), deleted + 1h + 1s);
}

TEST(TeardownPlan, AParentOutsideEveryEntryIsAbandoned) {
  const std::vector entries = {IngressControllerPreset()};
  const ObjectMeta held = ObjectMeta::Of(kParents, Parsed(Held({kTeardown})).root());
  ObjectMeta elsewhere = held;
  elsewhere.name_space = "other";
  EXPECT_FALSE(IsAbandoned(held, entries));
  EXPECT_TRUE(IsAbandoned(held, {}));
  EXPECT_TRUE(IsAbandoned(elsewhere, entries));
}

}  // namespace
}  // namespace clustermark::test
