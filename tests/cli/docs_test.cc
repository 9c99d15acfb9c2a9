// The manual's own examples, as typed.
#include "settings/settings_files.h"
#include "tests/support/test.h"

// The fenced blocks of that language, from every page.
namespace clustermark::test {
namespace {

Strings Blocks(const std::string& language) {
  Strings blocks;
  const std::string fence = "```" + language + "\n";
  for (const auto& page : std::filesystem::directory_iterator(InSource("docs"))) {
    const std::string text = page.is_directory() ? "" : Slurp(page.path());
    for (auto at = text.find(fence); at != std::string::npos; at = text.find(fence, at)) {
      at += fence.size();
      blocks.push_back(text.substr(at, text.find("```", at) - at));
    }
  }
  return blocks;
}

TEST(Docs, EachCommandPrintsWhatIsShown) {
  ASSERT_GE(Blocks("console").size(), 4);
  for (const std::string& block : Blocks("console")) {
    const std::size_t end = block.find('\n');
    const std::string script =
        R"(cd "$1"; clustermark() { "$0" "$@"; }; )" + block.substr(2, end - 2);
    EXPECT_EQ(Execute({"bash", "-c", script, kBinary, SOURCE_DIR}).out, block.substr(end + 1));
  }
}

TEST(Docs, EachConfigIsAccepted) {
  int configs = 0;
  for (const std::string& block : Blocks("yaml")) {
    if (!block.contains("teardown:") && !block.contains("exemptions:")) continue;
    EXPECT_EQ(ParseConfigText(block, "docs").error_or(""), "");
    ++configs;
  }
  EXPECT_GE(configs, 3);
}

}  // namespace
}  // namespace clustermark::test
