#include "json/json.h"

#include "json/field.h"
#include "json/writer.h"
#include "tests/support/test.h"

namespace clustermark::test {
namespace {

std::string Written(std::string_view text) {
  std::string json;
  AppendJsonString(json, text);
  return json;
}

TEST(Json, TheLastDuplicateKeyWins) {
  JsonDocument document;
  const Json root = Must(document.Parse(R"({"a": "first", "b": 1, "a": "last"})"));
  EXPECT_EQ(root["a"].Text(), "last");
  ASSERT_EQ(root.Members().size(), 2);
  EXPECT_EQ(root.Members()[0].value.Text(), "last");
}

TEST(Json, AnyShapeIsSafeToWalk) {
  const Parsed parsed(json::parse(R"({"list": [1], "text": "x"})"));
  EXPECT_TRUE(parsed.root()["list"]["key"]["deeper"].IsMissing());
  EXPECT_TRUE(parsed.root()["text"].Items().empty());
  EXPECT_EQ(parsed.root()["list"].Text(), "");
}

TEST(Json, DepthIsLimited) {
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '[') + "1" + std::string(depth, ']');
  };
  JsonDocument document;
  EXPECT_TRUE(document.Parse(nested(kMaxDepth)));
  EXPECT_EQ(document.Parse(nested(100'000)).error(), "nested deeper than 256 levels");
}

TEST(JsonString, EscapesAsTheLibraryDoes) {
  for (const std::string text : {"", "plain", R"("a\b")", "\"\n", "caf\xC3\xA9\"\x7F"}) {
    EXPECT_EQ(Written(text), json(text).dump());
  }
}

TEST(FieldPath, EscapesForPointersAndForPeople) {
  const FieldPath path = FieldPath() / "disks" / std::size_t{1} / "a/b~c";
  EXPECT_EQ(path.Pointer(), "/disks/1/a~1b~0c");
  EXPECT_EQ(path.ToString(), R"(disks[1]["a/b~c"])");
  EXPECT_EQ(path.WithoutIndices(), "/disks/-/a~1b~0c");
}

}  // namespace
}  // namespace clustermark::test
