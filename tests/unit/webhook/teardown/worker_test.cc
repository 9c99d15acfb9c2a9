// The parent changes between the list of its children and their deletion.
#include "tests/support/fake_api.h"
#include "tests/support/test.h"
#include "tests/support/webhook.h"

namespace clustermark::test {
namespace {

json Parent() {
  return With(Terminating(Named("v1", "Secret", "a", "parent")),
              R"({"metadata": {"uid": "first", "finalizers": ["clustermark.dev/teardown"]}})");
}

// The deletes that are sent when the list shows Parent(), and a fresh read shows `reread`.
Strings DeletesWhen(const json& reread) {
  const json child = With(Named("v1", "ConfigMap", "a", "child"), R"({"metadata": {"uid": "c",
      "resourceVersion": "7", "labels": {"example.com/of": "parent"}}})");
  const std::map<std::string_view, json> answers = {
      {"/api/v1",
       json::parse(R"({"resources": [{"name": "secrets", "kind": "Secret", "namespaced": true},
                                   {"name": "configmaps", "kind": "ConfigMap", "namespaced": true}]})")},
      {"/api/v1/namespaces/a/secrets", ListOf(json::array({Parent()}))},
      {"/api/v1/namespaces/a/secrets/parent", reread},
      {"/api/v1/namespaces/a/configmaps", ListOf(json::array({child}))}};
  const FakeApi api([&](std::string_view path) {
    return HttpReply{200, answers.contains(path) ? answers.at(path).dump() : "{}"};
  });
  const Scratch folder;
  const Webhook server({{"--infrastructure-name", kId, "--kubeconfig", api.Kubeconfig(), "--config",
                         folder.Write("config.yaml", R"(teardown:
- parent: {apiVersion: v1, kind: Secret, namespace: a}
  children: [{apiVersion: v1, kind: ConfigMap, namespace: a, ownerLabel: example.com/of}])")}});
  // By its second read of the parent, the first attempt is over.
  EXPECT_TRUE(Eventually([&] {
    return std::ranges::count(api.Calls(), "GET /api/v1/namespaces/a/secrets/parent ") >= 2;
  }));
  Strings deletes = api.Calls();
  std::erase_if(deletes, [](const std::string& call) { return !call.starts_with("DELETE"); });
  return deletes;
}

TEST(Worker, DeletesOnlyTheChildThatItListed) {
  EXPECT_THAT(DeletesWhen(Parent()),
              Contains(HasSubstr(R"("preconditions":{"uid":"c","resourceVersion":"7"})")));
}

TEST(Worker, SparesTheChildrenOfASuccessor) {
  EXPECT_THAT(DeletesWhen(Set(Parent(), "/metadata/uid", "second")), IsEmpty());
}

TEST(Worker, HonoursALateRequestToKeepThem) {
  EXPECT_THAT(
      DeletesWhen(Set(Parent(), "/metadata/annotations/clustermark.dev~1keep-children", "true")),
      IsEmpty());
}

}  // namespace
}  // namespace clustermark::test
