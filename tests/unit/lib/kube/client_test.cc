#include "kube/client.h"

#include "kube/list_splitter.h"
#include "tests/support/fake_api.h"
#include "tests/support/test.h"

namespace clustermark::test {
namespace {

HttpReply Page(const std::vector<std::pair<std::string, std::string>>& versions,
               const std::string& token) {
  json list = Set(ListOf(json::array()), "/metadata/continue", token);
  for (const auto& [name, version] : versions) {
    list["items"].push_back({{"metadata", {{"name", name}, {"resourceVersion", version}}}});
  }
  return {200, list.dump()};
}

ApiResult<Strings> Listed(const std::vector<HttpReply>& replies) {
  std::size_t next = 0;
  const FakeApi api([&](std::string_view) { return replies[next++ % replies.size()]; });
  Strings names;
  return Must(KubeClient::Connect({api.Kubeconfig()}))
      ->List({.resource = {"v1", "Secret", "secrets"}},
             [&](Json item) { names.emplace_back(item["metadata"]["name"].Text()); })
      .transform([&](const std::string&) { return names; });
}

TEST(List, StartsAgainWhenItsTokenExpires) {
  EXPECT_THAT(Must(Listed({Page({{"b", "1"}, {"c", "1"}}, "more"),
                           {410, "{}"},
                           Page({{"a", "2"}, {"b", "1"}, {"c", "2"}}, "more"),
                           Page({{"d", "1"}}, "")})),
              ElementsAre("b", "c", "a", "c", "d"));
  EXPECT_EQ(Listed({Page({}, "more"), {410, "{}"}}).error().status, 410);
}

TEST(List, FailsOnAnAnswerThatIsMalformedOrCutShort) {
  for (const char* body : {R"({"items": [{"a": 1})", R"({"items": [{"a": ?}]})", "<html>"}) {
    EXPECT_THAT(Listed({{200, body}}).error_or(ApiError()).message, HasSubstr("not valid JSON"));
  }
}

TEST(ListSplitter, GivesTheSameItemsWhereverTheTextIsCut) {
  const json items = {{{"a", R"(}]"\)"}}, {{"b", {{{"c", "{["}}}}}, json::object()};
  const std::string text = Set(ListOf(items), "/metadata/a/b", "[").dump();
  for (std::size_t cut = 0; cut < text.size(); ++cut) {
    json found;
    ListSplitter splitter([&](Json item) { found.push_back(json::parse(item.Dump())); });
    ASSERT_TRUE(splitter.Feed(text.substr(0, cut)) && splitter.Feed(text.substr(cut)));
    EXPECT_EQ(found, items);
    EXPECT_EQ(Must(splitter.Finish())["metadata"]["a"]["b"].Text(), "[");
  }
}

}  // namespace
}  // namespace clustermark::test
