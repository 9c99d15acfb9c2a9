#include "yaml/document.h"

#include "tests/support/test.h"

namespace clustermark::test {
namespace {

std::string ErrorOf(const std::string& text) {
  const ReadResult read = ForEachDocument(text, [](Document&) {});
  return read ? "accepted" : read.error().In("f");
}

Strings Places(const std::string& text, const FieldPath& path) {
  Strings places;
  EXPECT_TRUE(ForEachDocument(
      text, [&](Document& document) { places.push_back(Place("f", document.Locate(path))); }));
  return places;
}

TEST(Document, LocatesFieldsInYamlAndJson) {
  const FieldPath path = FieldPath() / "a" / std::size_t{1} / "b";
  EXPECT_THAT(Places("a:\n- x\n- b: 1\n---\n---\na: []\n", path), ElementsAre("f:3:3", "f:6:1"));
  EXPECT_THAT(Places("{\"a\": [0,\n {\"b\": 1, \"b\": 2}]}\n{}", path),
              ElementsAre("f:2:11", "f:3:1"));
}

TEST(Document, RefusesWhatWouldNeverEnd) {
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 12; ++i) {
    bomb += fmt::format("a{0}: &a{0} [{1}]\n", i,
                        fmt::join(Strings(9, fmt::format("*a{}", i - 1)), ", "));
  }
  EXPECT_THAT(ErrorOf(bomb), HasSubstr("aliases expand"));
  EXPECT_THAT(ErrorOf("&a [*a]"), HasSubstr("inside its own anchor"));
  EXPECT_THAT(ErrorOf(","), HasSubstr("unexpected character"));
  EXPECT_THAT(ErrorOf(std::string(1000, '[') + std::string(1000, ']')),
              HasSubstr("nested deeper than 256"));
  EXPECT_THAT(ErrorOf("- " + std::string(2'000'000, '[')), HasSubstr("holds too much"));
}

TEST(Document, NamesTheCauseOfAnError) {
  EXPECT_EQ(ErrorOf("a: 1\nb: \"open\n"), "f:2:4: the quote is never closed");
  EXPECT_THAT(ErrorOf("a: 1\nname: {{ .Values.name }}\n"),
              AllOf(StartsWith("f:2"), HasSubstr("unrendered template")));
  EXPECT_THAT(ErrorOf("a:\n\tb: 1\n\tc: 2\n"), HasSubstr("tabs"));
  EXPECT_THAT(ErrorOf("a: 1\rb: 2\r"), HasSubstr("carriage return"));
  EXPECT_THAT(ErrorOf("a:\xC2\xA0x\nb: 2\n"), HasSubstr("no-break space"));
  EXPECT_THAT(ErrorOf("```yaml\na: 1\n```\n"), HasSubstr("Markdown fence"));
  EXPECT_THAT(ErrorOf("a: .inf"), HasSubstr("quote it"));
}

}  // namespace
}  // namespace clustermark::test
