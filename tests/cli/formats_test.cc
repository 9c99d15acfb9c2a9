#include <algorithm>
#include <tuple>

#include "tests/support/test.h"

namespace clustermark::test {
namespace {

Outcome Report(const std::string& format, const std::string& name = "worker",
               const std::string& file = "m.json") {
  const Scratch folder;
  folder.Write(file, Machine(kWrongId, "GCP", name).dump(2));
  return Execute({"env", "-C", folder.Path(), kBinary, "check", "--infrastructure-name", kId, "-o",
                  format, file});
}

TEST(Formats, Json) {
  json report = json::parse(Report("json").out);
  EXPECT_EQ(
      report["summary"],
      json({{"checked", 1}, {"skipped", 0}, {"exempted", 0}, {"unchecked", 0}, {"unreadable", 0}}));
  EXPECT_EQ(report["clusters"], json::array({{{"id", kId}, {"source", "--infrastructure-name"}}}));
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

TEST(Formats, SarifLocatesEachResultFromTheWorkingFolder) {
  const Scratch folder;
  const std::string text = Machine(kWrongId).dump();
  const std::vector<std::pair<std::string, std::string>> cases = {
      {folder.Write("a/m.json", text), "a/m.json"},
      {"./a/../a/m.json", "a/m.json"},
      {"-", "stdin"}};
  for (const auto& [path, uri] : cases) {
    const Outcome outcome = Execute({"env", "-C", folder.Path(), kBinary, "check",
                                     "--infrastructure-name", kId, "-o", "sarif", path},
                                    text);
    EXPECT_EQ(json::parse(outcome.out)["runs"][0]["results"][0]["locations"][0]["physicalLocation"]
                                      ["artifactLocation"]["uri"],
              uri);
  }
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

TEST(Formats, EachCountsWhatAnExemptionHid) {
  const Scratch folder;
  const Arguments flags = {
      "-", "--infrastructure-name", kId, "--config",
      folder.Write(
          "c.yaml",
          "exemptions: [{rules: [cluster-id, orphaned-child], names: ['*'], reason: adopted}]")};
  // The Service has its parent, so no finding of its own is hidden.
  const json objects = ListOf({MachineSet(kWrongId), Mutated(ReviewOf(IngressController("a"))),
                               Service("openshift-ingress", "router", {{kOwnerLabel, "a"}})});
  const std::vector<std::tuple<std::string, std::string, std::string>> cases = {
      {"check", "text", "0 denials, 0 warnings, 3 exempted"},
      {"check", "json", R"("exempted": 3)"},
      {"check", "junit", R"(<property name="exempted" value="3"/>)"},
      {"check", "sarif", R"("exempted": 3)"},
      {"check", "github",
       "3 findings exempted by exemptions[0] (cluster-id,orphaned-child): adopted"},
      {"audit", "json", R"("exempted": 3)"},
      {"audit", "openreports", "3 findings exempted"}};
  for (const auto& [command, format, count] : cases) {
    const Outcome outcome = Clustermark(Arguments{command, "-o", format} + flags, objects.dump());
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, HasSubstr(count));
  }
}

}  // namespace
}  // namespace clustermark::test
