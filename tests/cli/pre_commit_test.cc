#include "tests/support/repository.h"
#include "tests/support/test.h"

namespace clustermark::test {
namespace {

// Its own home keeps the user's settings and pre-commit's cache out of it.
Outcome InShell(const Repo& repo, const std::string& script) {
  const std::string folder = std::filesystem::path(kBinary).parent_path();
  return repo.Run(
      {"HOME=" + repo.Path(), "PRE_COMMIT_HOME=" + repo.Path("cache"),
       fmt::format("PATH={}:{}", folder, clustermark::Environment("PATH")), "bash", "-e", "-c",
       R"(commit() { git add -A; git -c user.name=test -c user.email=test@example.com commit -qm test; }; )" +
           script});
}

TEST(PreCommit, RefusesTheCommitThatOnlyChangesTheId) {
  const Repo repo(
      {{"hook/.pre-commit-hooks.yaml", Slurp(InSource(".pre-commit-hooks.yaml"))},
       {"git/prod/infrastructure.yaml", Yaml(Infrastructure(kOldId))},
       {"git/prod/set.yaml", Yaml(SetOf(kOldId))},
       {"git/.pre-commit-config.yaml",
        "repos: [{repo: ../hook, rev: v1, hooks: [{id: clustermark, args: [--strict]}]}]"}});
  ASSERT_THAT(InShell(repo,
                      "cd hook; git init -q; commit; git tag v1; cd ../git; git init -q; "
                      "pre-commit install; commit"),
              Exits(0, "Passed"));
  repo.Add("git/prod/", {{"infrastructure.yaml", Yaml(Infrastructure(kId))}});
  EXPECT_THAT(InShell(repo, "cd git; commit"), Exits(1, "prod/set.yaml:"));
  EXPECT_THAT(InShell(repo, "cd git; clustermark fix --yes .; commit"), Exits(0, "Passed"));
}

}  // namespace
}  // namespace clustermark::test
