// What must hold for any object, however oddly shaped. CTest seeds RapidCheck through RC_PARAMS.
#include <gtest/gtest.h>
// RapidCheck uses std::aligned_storage, which C++23 deprecates.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#include <rapidcheck/gtest.h>
#pragma GCC diagnostic pop

#include "tests/support/test.h"

namespace clustermark::test {
namespace {

template <typename T>
T Pick(const std::vector<T>& choices) {
  return choices[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, choices.size()))];
}

bool Flip() { return Pick<int>({0, 1}) == 1; }

void Disturb(json& object) {
  const std::string spec = "/spec/providerSpec/value";
  const std::string labels = "/metadata/labels";
  const json::json_pointer pointer(Pick<std::string>(
      {labels, labels + "/" + kMark, labels + "/machine.openshift.io~1cluster-api-cluster",
       "/metadata", "/metadata/finalizers", "/spec", "/spec/providerSpec", spec, spec + "/labels",
       spec + "/labels/" + kMark, spec + "/tags", spec + "/serverMetadata", "/spec/selector"}));
  const json value =
      Pick<json>({nullptr, json::object(), json::array(), "", "owned", kId, kWrongId, 7, true,
                  json::array({"a/b", nullptr}), json::object({{"a~/b", "c"}}), "erase"});
  if (!object.contains(pointer.parent_pointer())) return;
  json& parent = object[pointer.parent_pointer()];
  if (!parent.is_object()) return;
  parent[pointer.back()] = value;
  if (value == "erase") parent.erase(pointer.back());
}

json AnyObject() {
  const auto id = Pick<std::string>({kId, kWrongId, ""});
  const auto platform = Pick<std::string>({"GCP", "OpenStack", Pick(PlatformNames())});
  json object =
      Pick<json>({Machine(id, platform), Machine(id, platform), Machine(id, platform),
                  MachineSet(id, platform), ControlPlaneMachineSet(), IngressController()});
  for (int left = Pick<int>({0, 1, 2, 4}); left > 0; --left) Disturb(object);
  return object;
}

json AnyReview(const json& object) {
  if (Flip()) return ReviewOf(object);
  return ReviewOf(object, Mutated(ReviewOf(Flip() ? object : Machine(kId, Pick(PlatformNames())))));
}

Policy AnyPolicy() {
  return PolicyWith(Flip() ? "teardown: [{preset: IngressController}]" : "",
                    Pick<std::string>({"", "", "GCP", "OpenStack", "None"}));
}

json At(const json& object, const std::string& pointer) {
  const json::json_pointer path(pointer);
  return object.contains(path) ? object[path] : json();
}

RC_GTEST_PROP(Properties, EveryPatchAppliesAndOnlyAdds, ()) {
  const json object = AnyObject();
  for (const json& change : json::diff(object, Mutated(AnyReview(object), AnyPolicy()))) {
    const bool fills_a_parent = change["op"] == "replace" && change["value"].is_structured() &&
                                At(object, change["path"]).is_null();
    RC_ASSERT(change["op"] == "add" || fills_a_parent);
  }
}

RC_GTEST_PROP(Properties, MutatingTwiceChangesNothingMore, ()) {
  const Policy policy = AnyPolicy();
  const json review = AnyReview(AnyObject());
  const json again = Set(review, "/request/object", Mutated(review, policy));
  RC_ASSERT(Answer(Phase::kMutate, again, policy).patch.empty());
}

RC_GTEST_PROP(Properties, NoPatchTouchesASetsSpecOrAnExistingLabel, ()) {
  const json object = AnyObject();
  const json mutated = Mutated(AnyReview(object), AnyPolicy());
  RC_ASSERT(At(mutated, "/spec/selector") == At(object, "/spec/selector"));
  if (object["kind"] != "Machine") RC_ASSERT(At(mutated, "/spec") == At(object, "/spec"));
  const json labels = At(object, "/metadata/labels");
  if (!labels.is_object()) return;
  for (const auto& [key, value] : labels.items())
    RC_ASSERT(mutated["metadata"]["labels"][key] == value);
}

RC_GTEST_PROP(Properties, NoPatchTouchesAControlPlaneProviderSpec, ()) {
  json object = AnyObject();
  const int sign = Pick<int>({0, 1, 2, 3});
  const json metadata = {{"labels", {{kRole, "master"}}},
                         {"generateName", "tmp-machine-dry-run"},
                         {"ownerReferences", json::array({{{"kind", "ControlPlaneMachineSet"}}})}};
  if (sign < 3) {
    const auto member = std::next(metadata.begin(), sign);
    object.merge_patch({{"metadata", {{member.key(), member.value()}}}});
  }
  json review = AnyReview(object);
  if (sign == 3) review["request"]["userInfo"]["username"] = kOperator;
  RC_ASSERT(At(Mutated(review, AnyPolicy()), "/spec") == At(object, "/spec"));
}

RC_GTEST_PROP(Properties, AnUpdateThatChangesNothingIsNeverDenied, ()) {
  const json object = AnyObject();
  RC_ASSERT(Answer(Phase::kValidate, ReviewOf(object, object), AnyPolicy()).Allowed());
}

RC_GTEST_PROP(Properties, OfflineVerdictsEqualMutationThenValidation, ()) {
  const Policy policy = AnyPolicy();
  const json review = AnyReview(AnyObject());
  const Parsed parsed(review);
  const Response offline = RespondInFull(Must(DecodeReview(parsed.root())), policy);
  const json mutated = Set(review, "/request/object", Mutated(review, policy));
  RC_ASSERT(offline.denial == Answer(Phase::kValidate, mutated, policy).denial);
}

}  // namespace
}  // namespace clustermark::test
