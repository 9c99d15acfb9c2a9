#include <algorithm>

#include "tests/support/test.h"

namespace clustermark::test {
namespace {

Outcome Report(const std::string& format, const std::string& name = "worker",
               const std::string& file = "m.json") {
  const Scratch folder;
  folder.Write(file, Machine(kWrongId, "GCP", name).dump(2));
  return Execute({"env", "-C", folder.Path(), CLUSTERMARK_BINARY, "check", "--infrastructure-name",
                  kId, "-o", format, file});
}

TEST(Formats, Json) {
  json report = json::parse(Report("json").out);
  EXPECT_EQ(report["summary"],
            json({{"checked", 1}, {"skipped", 0}, {"unchecked", 0}, {"unreadable", 0}}));
  EXPECT_THAT(report["findings"][0].value("message", ""), HasSubstr(kWrongId));
  report["findings"][0].erase("message");
  EXPECT_EQ(report["findings"][0], json({{"rule", "cluster-id"},
                                         {"severity", "deny"},
                                         {"kind", "Machine"},
                                         {"namespace", kMachineApi},
                                         {"name", "worker"},
                                         {"field", kLabelField},
                                         {"file", "m.json"},
                                         {"line", 6}}));
}

TEST(Formats, Sarif) {
  const json log = json::parse(Report("sarif", "worker", "a b.json").out);
  const json& result = log.at("/runs/0/results/0"_json_pointer);
  EXPECT_EQ(log["version"], "2.1.0");
  EXPECT_EQ(result["ruleId"], "cluster-id");
  EXPECT_EQ(result["level"], "error");
  EXPECT_EQ(
      result["locations"][0]["physicalLocation"],
      json::parse(
          R"({"artifactLocation": {"uri": "a%20b.json"}, "region": {"startLine": 6, "startColumn": 7}})"));
}

TEST(Formats, Junit) {
  EXPECT_THAT(Report("junit", "<a>&\"").out,
              AllOf(HasSubstr(R"(tests="1" failures="1" errors="0")"),
                    HasSubstr("/&#60;a&#62;&#38;&#34;\""),
                    HasSubstr("<failure message=\"m.json:6:7: error: [cluster-id]")));
}

TEST(Formats, Github) {
  const std::string out = Report("github", "a%0A\n::stop", "a,b.json").out;
  EXPECT_THAT(out, StartsWith("::error file=a%2Cb.json,line=6,col=7,title=cluster-id::Machine "
                              "openshift-machine-api/a%250A\\n::stop"));
  EXPECT_EQ(std::ranges::count(out, '\n'), 1);
}

TEST(Formats, NoneLetsAFileSpeakToTheTerminal) {
  for (const char* format : {"text", "json", "junit", "sarif", "github"}) {
    const Outcome outcome = Report(format, "a\x1b]0;x\a\xC2\x9B", "\x1b[2J.json");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ((outcome.out + outcome.err).find_first_of("\x1b\a\x9B"), std::string::npos) << format;
  }
}

}  // namespace
}  // namespace clustermark::test
