#include <sys/stat.h>

#include <fstream>

#include "base/text.h"
#include "tests/support/repository.h"
#include "tests/support/test.h"

namespace clustermark::test::check_test {
namespace {

const Arguments kCheck = {"check", "--infrastructure-name", kId};

Outcome Check(const std::string& input, const Arguments& more = {}) {
  return Clustermark(kCheck + Arguments{"-"} + more, input);
}

TEST(Check, ReadsLikeACompiler) {
  const std::string file = InSource("docs/examples/wrong-machine.yaml");
  const Outcome outcome = Clustermark(
      {"check", "--infrastructure", InSource("docs/examples/infrastructure.yaml"), file});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out,
            file +
                ":7:5: error: Machine openshift-machine-api/demo-x7k2p-worker-a: " + kLabelField +
                R"( is "demo-x7k2p-invalid", but this cluster's id is "demo-x7k2p" [cluster-id]
     7 |     machine.openshift.io/cluster-api-cluster: demo-x7k2p-invalid
  Destroy finds instances by that id, so one could outlive the cluster and keep costing money.
  Set it to "demo-x7k2p".
Judged by the id "demo-x7k2p", from )" +
                InSource("docs/examples/infrastructure.yaml") + R"(.
1 checked, 0 skipped, 0 unreadable: 1 denial, 0 warnings
)");
}

TEST(Check, MutatesFirst) { EXPECT_THAT(Check(Yaml(Machine(""))), Exits(0, "1 checked")); }

TEST(Check, AWrongLabelOfAnyShapeNamesTheOtherFieldsThatHoldIt) {
  EXPECT_THAT(Check(Yaml(SetOf("legacy", "AWS"))).out,
              AllOf(HasSubstr("\"legacy\" is also in:"), HasSubstr("iamInstanceProfile.id (line"),
                    HasSubstr("subnet.filters[0].values[0] (line")));
}

TEST(Check, FindsObjectsInEveryWrapping) {
  const json bad = Machine(kWrongId, "GCP", "bad");
  json typed = Set(ListOf({Machine(), With(bad, R"({"kind": null, "apiVersion": null})")}), "/kind",
                   "MachineList");
  typed["apiVersion"] = bad["apiVersion"];
  for (const std::string& text : {"---\n# Source: a\n---\n" + Yaml(Machine()) + "---\n" + Yaml(bad),
                                  Yaml(ListOf({Machine(), bad})), ListOf({Machine(), bad}).dump(),
                                  typed.dump(), Machine().dump(2) + "\n" + bad.dump()}) {
    const Outcome outcome = Check(text, {"-o", "json"});
    EXPECT_THAT(outcome, Exits(1, "2 checked"));
    EXPECT_THAT(Reported(outcome), ElementsAre("deny cluster-id bad"));
  }
}

TEST(Check, AFileAsWindowsSavesItGivesTheSameResult) {
  for (const std::string& clean : {Yaml(MachineSet(kWrongId)), MachineSet(kWrongId).dump(2)}) {
    const std::string crlf = fmt::to_string(fmt::join(Split(clean, '\n'), "\r\n"));
    for (const std::string& saved :
         {crlf, "\xEF\xBB\xBF" + crlf, Utf16(crlf, false), Utf16(clean, true)}) {
      EXPECT_EQ(Check(saved).out, Check(clean).out);
    }
  }
}

TEST(Check, TheNamespaceFlagPlacesObjectsThatNameNone) {
  const std::string text =
      Yaml(With(ClusterApiMachine(kWrongId), R"({"metadata": {"namespace": null}})"));
  EXPECT_THAT(Check(text), Exits(1));
  EXPECT_THAT(Check(text, {"-n", "hosted", "--allow-empty"}), Exits(0, "0 checked, 1 skipped"));
}

TEST(Check, ALabelThatIsNoStringMustBeQuoted) {
  EXPECT_THAT(
      Check("apiVersion: machine.openshift.io/v1beta1\nkind: Machine\nmetadata:\n  labels: {spot: "
            "yes}"),
      Exits(2, "<stdin>:4:12: error: metadata.labels.spot is true, not a string; quote it"));
}

TEST(Check, AMistypedKindIsNotSkipped) {
  EXPECT_THAT(Check(Yaml(Set(MachineSet(), "/kind", "Machineset"))),
              Exits(2, R"(kind is "Machineset", not MachineSet)"));
}

TEST(Check, WarningsFailOnlyWhenStrict) {
  const std::string text = Yaml(Machine(kWrongId, "BareMetal"));
  EXPECT_THAT(Check(text), Exits(0, "1 warning"));
  EXPECT_THAT(Check(text, {"--strict"}), Exits(1));
}

TEST(Check, NothingCheckedIsAFailure) {
  EXPECT_THAT(Check(""), Exits(2, "--allow-empty"));
  const json policy =
      Set(Named("policy.example.com/v1", "Policy", "a", "b"), "/spec/objects/0", MachineSet());
  EXPECT_THAT(Check(Yaml(policy)), Exits(2, "the MachineSet inside Policy a/b is not checked"));
}

TEST(Check, InAFolderOnlyRelevantBrokenFilesCount) {
  const Scratch folder;
  folder.Write("a/bad.yml", Yaml(Machine(kWrongId)));
  folder.Write("a/notes.md", Yaml(Machine(kWrongId)));
  folder.Write("chart/other.yaml", "name: {{ .Values.name }}\n");
  folder.Write("old/set.yaml", "apiVersion: machine.openshift.io/v1beta1\n\tname: a\n");
  const Outcome outcome = Clustermark(kCheck + Arguments{folder.Path()});
  EXPECT_THAT(outcome, Exits(2, "1 checked, 1 skipped, 1 unreadable: 1 denial"));
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("set.yaml:2:"), HasSubstr("tabs")));
  EXPECT_THAT(Clustermark(kCheck + Arguments{"--exclude", "old", folder.Path()}),
              Exits(1, "0 unreadable"));
  EXPECT_THAT(Clustermark(kCheck + Arguments{folder.Path("absent")}),
              Exits(2, "absent: error: No such file"));
}

TEST(Check, TemplatesAndWrappedObjectsAreUncheckedAndFailWhenStrict) {
  const Scratch folder;
  const std::string text = "apiVersion: machine.openshift.io/v1beta1\nname: {{ name }}\n";
  folder.Write("good.yaml", Yaml(Machine()));
  folder.Write("helm.yaml", text);
  folder.Write("set.yml.j2", text);
  folder.Write("_helpers.tpl", "{{ define \"name\" }}");
  folder.Write("policy.yaml", Yaml(Set(Named("policy.example.com/v1", "Policy", "a", "b"),
                                       "/spec/objects/0", MachineSet())));
  const Outcome outcome = Clustermark(kCheck + Arguments{folder.Path(), "-o", "json"});
  EXPECT_THAT(outcome, AllOf(Exits(0, "1 checked, 1 skipped, 3 unchecked, 0 unreadable"),
                             Exits(0, "set.yml.j2: unchecked: this is an unrendered template")));
  EXPECT_EQ(json::parse(outcome.out)["summary"]["unchecked"], 3);
  EXPECT_THAT(Clustermark(kCheck + Arguments{folder.Path(), "--strict", "-o", "junit"}),
              Exits(1, R"(failures="3")"));
}

TEST(Check, AMistakeBelowBracesInAStringIsNoTemplate) {
  EXPECT_THAT(Check(Yaml(Machine()) + "---\n" + Yaml(Machine(kWrongId)) +
                    "status:\n  script: |\n    echo {{ a }}\n   bad: 1\n"),
              Exits(2, "1 unreadable"));
}

TEST(Check, NothingInAFolderIsPassedOverUnread) {
  const Scratch folder;
  folder.Write("good.yaml", Yaml(Machine()));
  std::filesystem::create_symlink("unmounted", folder.Path("dangling"));
  std::filesystem::create_symlink("loop.d", folder.Path("loop.d"));
  ASSERT_EQ(mkfifo(folder.Path("pipe.yaml").c_str(), 0600), 0);
  EXPECT_THAT(Clustermark(kCheck + Arguments{folder.Path()}),
              AllOf(Exits(2, "dangling: error: cannot follow it: No such file"),
                    Exits(2, "loop.d: error: cannot follow it"),
                    Exits(2, "pipe.yaml: error: it is no regular file"), Exits(2, "3 unreadable")));
  EXPECT_THAT(Clustermark(kCheck + Arguments{folder.Path(), "--exclude", "[dlp]*"}), Exits(0));
}

TEST(Check, AListThatIsMalformedOrIncompleteIsAnError) {
  const json list = ListOf(json::array({Machine()}));
  const std::vector<std::pair<json, std::string>> cases = {
      {Set(list, "/items", Machine(kWrongId)), "items is a map, not a list"},
      {Set(Named("machine.openshift.io/v1beta1", "MachineList", "", "a"), "/items/b", "c"),
       "items is a map"},
      {Set(list, "/items", "none"), R"(items is "none", not a list)"},
      {Set(list, "/metadata/continue", "token"), "one page of a longer list"},
      {With(list, R"({"kind": null})"), "cut short"}};
  for (const auto& [broken, error] : cases) {
    EXPECT_THAT(Check(Yaml(Machine()) + "---\n" + Yaml(broken)), Exits(2, error));
  }
  const json other = Set(Named("example.com/v1", "AllowList", "a", "b"), "/items/c", "d");
  for (const json& fine : {Set(list, "/items", nullptr), other}) {
    EXPECT_THAT(Check(Yaml(Machine()) + "---\n" + Yaml(fine)), Exits(0));
  }
}

TEST(Check, AnOversizedFileIsRefusedUnread) {
  const Scratch folder;
  std::filesystem::resize_file(folder.Write("huge.yaml", ""), std::size_t{1} << 30U);
  EXPECT_THAT(Clustermark(kCheck + Arguments{folder.Path()}),
              Exits(2, "larger than the limit of 128 MiB"));
}

TEST(Check, GivesEveryPublicSampleItsExpectedResult) {
  const std::string folder = clustermark::Environment("CLUSTERMARK_SAMPLES");
  if (folder.empty()) GTEST_SKIP() << "CLUSTERMARK_SAMPLES names no folder with an index.tsv";
  std::ifstream index(folder + "/index.tsv");
  std::string line;
  ASSERT_TRUE(std::getline(index, line));
  while (std::getline(index, line)) {
    const Strings row = Split(line, '\t') | std::ranges::to<Strings>();
    const std::string file = folder + "/" + row[0];
    SCOPED_TRACE(file);
    if (row[1].starts_with("xxxx")) {
      EXPECT_THAT(Clustermark({"check", "--infrastructure", file, "-"}), Exits(2, "masked"));
      continue;
    }
    if (row[3] == "-") {
      EXPECT_THAT(
          Clustermark({"check", "--infrastructure", file, "-"}, Machine("other").dump()).out,
          HasSubstr("id is \"" + row[1] + "\""));
      continue;
    }
    // The index counts no wrapped object. This policy computes the id, so it is right for any.
    if (row[0] == "aws-inside-acm-policy.yaml") {
      EXPECT_THAT(Clustermark(kCheck + Arguments{"--strict", file}), Exits(0, "3 checked"));
      continue;
    }
    EXPECT_THAT(
        Clustermark({"check", "--infrastructure-name", row[1], file}),
        Exits(std::stoi(row[3]), row[2] == "-" ? "unrendered template" : row[2] + " checked"));
    EXPECT_THAT(Clustermark({"check", "--infrastructure-name", kId, file}),
                Exits(std::stoi(row[4])));
  }
}

TEST(Check, AProviderSpecOfAnotherPlatformIsAFinding) {
  const std::string set = Yaml(MachineSet(kId, "Azure"));
  EXPECT_THAT(Check(set, {"--strict", "--platform", "AWS"}),
              Exits(1, "is for Azure, but this cluster's platform is AWS [wrong-platform]"));
  EXPECT_THAT(Check(set, {"--strict", "--platform", "Azure"}), Exits(0));
  EXPECT_THAT(Check(set, {"--strict"}), Exits(0));
}

TEST(Check, AFolderIsReadOnceUnderItsOwnName) {
  const Scratch folder;
  folder.Write("z/bad.yaml", Yaml(Machine(kWrongId)));
  std::filesystem::create_directory_symlink("z", folder.Path("a"));
  std::filesystem::create_directory_symlink("..", folder.Path("z/up"));
  EXPECT_THAT(Clustermark(kCheck + Arguments{folder.Path(), folder.Path("z")}),
              AllOf(Exits(1, "/z/bad.yaml:"), Exits(1, "1 checked")));
}

}  // namespace
}  // namespace clustermark::test::check_test
