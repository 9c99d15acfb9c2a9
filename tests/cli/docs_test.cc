// The manual's own examples, as typed.
#include <regex>

#include "base/text.h"
#include "settings/settings_files.h"
#include "tests/support/test.h"

namespace clustermark::test {
namespace {

std::vector<std::filesystem::path> Pages() {
  std::vector<std::filesystem::path> pages = {InSource("README.md"), InSource("CONTRIBUTING.md")};
  for (const auto& entry : std::filesystem::directory_iterator(InSource("docs"))) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  return pages;
}

// As GitHub makes them from the headings.
Strings AnchorsOf(const std::string& text) {
  Strings anchors;
  for (const std::string_view line : Split(text, '\n')) {
    if (!line.starts_with('#')) continue;
    std::string& anchor = anchors.emplace_back(Lowercase(line.substr(line.find(' ') + 1)));
    std::erase_if(anchor, [](unsigned char c) { return !std::isalnum(c) && c != ' ' && c != '-'; });
    std::ranges::replace(anchor, ' ', '-');
  }
  return anchors;
}

// The fenced blocks of that language, from every page.
Strings Blocks(const std::string& language) {
  Strings blocks;
  const std::string fence = "```" + language + "\n";
  for (const std::filesystem::path& page : Pages()) {
    const std::string text = Slurp(page);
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

TEST(Docs, EachLinkLeadsSomewhere) {
  const std::regex link(R"(\]\(([^):#]*)(#([^)]*))?\))");
  for (const std::filesystem::path& page : Pages()) {
    const std::string text = Slurp(page);
    for (std::sregex_iterator found(text.begin(), text.end(), link), end; found != end; ++found) {
      const auto target = found->length(1) == 0 ? page : page.parent_path() / found->str(1);
      ASSERT_TRUE(std::filesystem::exists(target)) << page << found->str();
      if (found->length(3) == 0) continue;
      EXPECT_THAT(AnchorsOf(Slurp(target)), Contains(found->str(3))) << page;
    }
  }
}

}  // namespace
}  // namespace clustermark::test
