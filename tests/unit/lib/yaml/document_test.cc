#include "yaml/document.h"

#include "tests/support/test.h"
#include "yaml/encoding.h"

namespace clustermark::test::document_test {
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

TEST(Document, LocatesADocumentThatIsOnlyText) {
  EXPECT_THAT(Places("# a\nplain\n---\n  with [a, bracket\n", FieldPath() / "a"),
              ElementsAre("f:2:1", "f:4:3"));
}

std::string SpanIn(const std::string& text, const FieldPath& path) {
  std::string found;
  EXPECT_TRUE(ForEachDocument(text, [&](Document& document) {
    const auto [start, end] = document.SpanOf(path);
    found = fmt::format("{}:{}-{}:{}", start.line, start.column, end.line, end.column);
  }));
  return found;
}

TEST(Document, ASpanRunsFromTheKeyToTheEndOfTheValue) {
  const FieldPath a = FieldPath() / "a";
  EXPECT_EQ(SpanIn("z: 1\na: 'xy' # comment\n", a), "2:1-2:8");
  EXPECT_EQ(SpanIn("a:\n  b: [1, 2]\n\n# comment\nc: 1\n", a), "1:1-2:12");
  EXPECT_EQ(SpanIn("{z: caf\xC3\xA9, a: \xC3\xA9}", a), "1:12-1:17");
  EXPECT_EQ(SpanIn("z: &z {b: 1}\ra: *z\n", a / "b"), "2:1-2:6");
  EXPECT_EQ(SpanIn("{\"a\": [1,\n 2] ,\n \"b\": 1}", a), "1:2-2:4");
}

TEST(Document, JoinedFilesMayEachHaveAByteOrderMark) {
  EXPECT_EQ(SpanIn("\uFEFFz: 1\n---\n\uFEFFa: 1\nb: 2", FieldPath() / "a"), "3:1-3:5");
}

TEST(Document, HalfOfASurrogatePairIsReplaced) {
  EXPECT_EQ(ToUtf8(std::string{'\xFF', '\xFE', 'a', 0, 0, '\xD8', 'b', 0, 0, '\xD8'}),
            "a\uFFFDb\uFFFD");
}

TEST(Document, RefusesWhatWouldNeverEnd) {
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 12; ++i) {
    bomb += fmt::format("a{0}: &a{0} [{1}]\n", i,
                        fmt::join(Strings(9, fmt::format("*a{}", i - 1)), ", "));
  }
  EXPECT_THAT(ErrorOf(bomb), HasSubstr("aliases expand"));
  EXPECT_THAT(ErrorOf("&a [*a]"), HasSubstr("inside its own anchor"));
  EXPECT_THAT(ErrorOf(","), HasSubstr("did not find expected node content"));
  EXPECT_THAT(ErrorOf(std::string(1000, '[') + std::string(1000, ']')),
              HasSubstr("nested deeper than 256"));
  EXPECT_THAT(ErrorOf("- " + std::string(2'000'000, '[')), HasSubstr("nested deeper than 256"));
}

TEST(Document, NamesTheCauseOfAnError) {
  EXPECT_EQ(ErrorOf("a: 1\nb: \"open\n"), "f:2:4: the quote is never closed");
  EXPECT_THAT(ErrorOf("a: 1\nname: {{ .Values.name }}\n"),
              AllOf(StartsWith("f:2"), HasSubstr("unrendered template")));
  EXPECT_THAT(ErrorOf("a:\n\tb: 1\n\tc: 2\n"), HasSubstr("tabs"));
  EXPECT_EQ(ErrorOf("a: 1\rb: 2\r=======\rc: 3\r"), "f:3:1: this line has no ':'");
  EXPECT_THAT(ErrorOf("a: 1\nb: \x01\n"), StartsWith("f:2:4: control characters"));
  EXPECT_THAT(ErrorOf("a: *b"), HasSubstr("this alias has no anchor"));
  EXPECT_THAT(ErrorOf("a:\xC2\xA0x\nb: 2\n"), HasSubstr("no-break space"));
  EXPECT_THAT(ErrorOf("```yaml\na: 1\n```\n"), HasSubstr("Markdown fence"));
  EXPECT_THAT(ErrorOf("a: .inf"), HasSubstr("quote it"));
}

}  // namespace
}  // namespace clustermark::test::document_test
