#include <regex>

#include "base/text.h"
#include "tests/support/test.h"
#include "tls/context.h"

namespace clustermark::test {
namespace {

Strings Completions(const Arguments& words) {
  return Split(Trim(Clustermark(Arguments{"__complete"} + words).out), '\n') |
         std::ranges::to<Strings>();
}

TEST(App, EveryCommandHasAnExampleAndIsInTheManual) {
  const Strings commands = Completions({""});
  ASSERT_EQ(commands.size(), 16);
  const std::string manual = Slurp(InSource("docs/commands.md"));
  // The flags that most commands have come before the first command's section.
  const std::string shared = manual.substr(0, manual.find("\n## "));
  for (const std::string& command : commands) {
    EXPECT_THAT(Clustermark({command, "--help"}),
                AllOf(Exits(0, "Examples:"), Exits(0, "clustermark " + command)));
    const std::size_t start = manual.find("\n## " + command + "\n");
    ASSERT_NE(start, std::string::npos) << command;
    const std::string section = manual.substr(start, manual.find("\n## ", start + 1) - start);
    for (const std::string& flag : Completions({command, "--"})) {
      const std::regex whole(flag + "(?![a-z-])");
      EXPECT_TRUE(std::regex_search(section, whole) || std::regex_search(shared, whole))
          << command << " " << flag;
    }
  }
}

TEST(App, MistakesAreNamed) {
  EXPECT_THAT(Clustermark({}), Exits(2, "check"));
  EXPECT_THAT(Clustermark({"chekc"}), Exits(2, R"(unknown command "chekc")"));
  EXPECT_THAT(Clustermark({"check", "--strcit"}), Exits(2, R"(unknown argument "--strcit")"));
  EXPECT_THAT(Clustermark({"check", "-"}), Exits(2, "--infrastructure-name ID"));
  EXPECT_THAT(Clustermark({"check", "-", "--infrastructure-name", ""}),
              Exits(2, "the value is empty"));
  EXPECT_THAT(Clustermark({"check", "-", "--infrastructure-name", "a/b"}),
              Exits(2, "cannot form the label key"));
  EXPECT_THAT(Clustermark({"check", "-", "--infrastructure-name", kId, "--platform", "gce"}),
              Exits(2, "expected one of AWS, GCP"));
  EXPECT_THAT(Clustermark({"audit", "--kubeconfig", "absent"}),
              Exits(2, "kubeconfig absent: No such file"));
  EXPECT_THAT(Clustermark({"explain", "ns/a"}), Exits(2, "no kubeconfig was found"));
}

TEST(App, TakesKubectlsHabits) {
  EXPECT_THAT(
      Clustermark({"check", "-", "--infrastructure-name", kId, "-o=json"}, Machine().dump()),
      Exits(0, "\"summary\""));
  EXPECT_THAT(Clustermark({"help", "check"}), Exits(0, "--allow-empty"));
  EXPECT_THAT(Clustermark({"version"}), Exits(0, "clustermark 0."));
  EXPECT_THAT(Clustermark({"--context", "a", "audit"}), Exits(2, "must come after the command"));
}

TEST(App, CompletesInBash) {
  EXPECT_THAT(Completions({"check", "-o", "j"}), ElementsAre("json", "junit"));
  EXPECT_EQ(MustRun({"bash", "-c",
                     R"(source <("$0" completion bash); COMP_WORDS=(x leaks --inv); COMP_CWORD=2
                                     _clustermark "$0"; echo "${COMPREPLY[@]}")",
                     kBinary}),
            "--inventory\n");
}

TEST(App, WorksAsAKubectlPlugin) {
  const Scratch folder;
  std::filesystem::create_symlink(kBinary, folder.Path("kubectl-clustermark"));
  const Arguments path = {"PATH=" + folder.Path() + ":" + clustermark::Environment("PATH")};
  EXPECT_THAT(Execute({"kubectl", "clustermark", "--version"}, "", path),
              Exits(0, "clustermark 0."));
  EXPECT_THAT(Execute({"kubectl", "clustermark", "nope"}, "", path),
              Exits(2, "kubectl clustermark --help"));
}

TEST(Certs, OverwritesNothingUnaskedAndRenewsUnderTheSameAuthority) {
  const Scratch folder;
  const Arguments certs = {"certs", "--dir", folder.Path()};
  ASSERT_THAT(Clustermark(certs + Arguments{"-n", "guard"}), Exits(0));
  for (const char* key : {"ca.key", "tls.key"}) {
    EXPECT_EQ(std::filesystem::status(folder.Path(key)).permissions(),
              std::filesystem::perms(0600));
  }
  const std::string authority = Slurp(folder.Path("ca.crt"));
  const std::string first = Slurp(folder.Path("tls.crt"));
  EXPECT_THAT(Clustermark(certs), Exits(2, "exists; give --renew"));
  EXPECT_EQ(Slurp(folder.Path("tls.crt")), first);
  ASSERT_THAT(Clustermark(certs + Arguments{"--renew"}), Exits(0));
  EXPECT_NE(Slurp(folder.Path("tls.crt")), first);
  EXPECT_TRUE(VerifyServing(Slurp(folder.Path("tls.crt")), authority, "clustermark.guard.svc"));
}

}  // namespace
}  // namespace clustermark::test
