#include "base/text.h"

#include "base/printout.h"
#include "base/time.h"
#include "model/cluster.h"
#include "tests/support/test.h"

namespace clustermark::test {
namespace {

TEST(Text, PrintableSpellsOutWhatATerminalWouldObey) {
  EXPECT_EQ(Printable("a\x1b[2Jb\nc"), R"(a\x1b[2Jb\nc)");
  EXPECT_EQ(Printable("caf\xC3\xA9 \xFF"), "caf\xC3\xA9 \\xff");
  EXPECT_EQ(Printable(std::string{'\xE2', '\x80', '\xAE'}), R"(\u202e)");
}

TEST(Text, QuoteShortensWhatNoNameCouldBe) {
  EXPECT_EQ(Quote("a\"b"), R"("a\"b")");
  EXPECT_EQ(Quote(std::string(1000, 'x')), "\"" + std::string(317, 'x') + "\"...");
}

TEST(Text, ShellWordSurvivesAShell) {
  for (const std::string word : {"plain", "", "a b", "it's", "$(id)`id`;*", "a\\b\"c"}) {
    EXPECT_EQ(MustRun({"sh", "-c", "printf %s " + ShellWord(word)}), word);
  }
}

TEST(Text, Base64GoesBothWays) {
  EXPECT_EQ(EncodeBase64("ab"), "YWI=");
  EXPECT_EQ(DecodeBase64("YW\nI="), "ab");
  EXPECT_EQ(DecodeBase64("Y!I="), std::nullopt);
}

TEST(Time, ReadsDurationsAsGoDoes) {
  EXPECT_EQ(ParseDuration("1h30m"), 90min);
  EXPECT_EQ(ParseDuration("250ms"), 250ms);
  for (const char* bad : {"", "5", "m", "-1s", "1d", "99999999h"}) {
    EXPECT_EQ(ParseDuration(bad), std::nullopt) << bad;
  }
}

TEST(Time, ReadsAndWritesStamps) {
  EXPECT_EQ(ParseTime("2026-03-01T02:00:00+02:00").transform(FormatTime), "2026-03-01T00:00:00Z");
  EXPECT_EQ(ParseTime("2026-02-28T16:00:00.123-08:00"), ParseTime("2026-03-01T00:00:00Z"));
  EXPECT_EQ(ParseTime("2026-03-01T00:00:00.5"), std::nullopt);
  EXPECT_EQ(ParseTime("0001-01-01T00:00:00Z"), std::nullopt);
  EXPECT_EQ(ParseTime("9999-12-31T23:59:59Z"), std::nullopt);
  EXPECT_EQ(ParseTime("2026-03-01 00:00:00+00:00").transform(FormatTime), "2026-03-01T00:00:00Z");
  EXPECT_EQ(ParseTime("yesterday"), std::nullopt);
  EXPECT_EQ(FormatAge(200s), "3m20s");
  EXPECT_EQ(FormatAge(53h), "2d5h");
}

TEST(ClusterIdSyntax, MustFormALabelKey) {
  for (const std::string& id : {kId, std::string("aro"), std::string(41, 'a')}) {
    EXPECT_TRUE(ValidateClusterId(id)) << id;
  }
  for (const std::string& id : Strings{"", "a/b", "a b", "a-", "-a", std::string(42, 'a')}) {
    EXPECT_FALSE(ValidateClusterId(id)) << id;
  }
}

TEST(Printout, AnArgumentCannotStartALineOrSendAControlCharacter) {
  EXPECT_EQ(Printout().Add("\r").Line("a: {}", "\x1b[2J\nb").Line("c").text(),
            "\\ra: \\x1b[2J\\nb\nc\n");
}

}  // namespace
}  // namespace clustermark::test
