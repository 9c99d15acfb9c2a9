#include "json/writer.h"

#include "tests/support/test.h"

namespace clustermark::test {
namespace {

TEST(JsonWriter, WritesWhatTheLibraryWould) {
  const std::string text = "a\"\\\n\x01 caf\xC3\xA9";
  const JsonTree expected = {{text, {text, 1}}, {"none", JsonTree::object()}, {"last", true}};
  for (const int indent : {-1, 2}) {
    JsonWriter out(indent > 0);
    out.BeginObject();
    out.Key(text).BeginArray();
    out.String(text);
    out.Value(JsonTree(1));
    out.End();
    out.Key("none").BeginObject();
    out.End();
    out.Key("last").Value(JsonTree(true));
    out.End();
    EXPECT_EQ(out.Take(), expected.dump(indent));
  }
}

}  // namespace
}  // namespace clustermark::test
