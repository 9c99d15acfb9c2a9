#include "check/check.h"

#include "tests/support/test.h"

namespace clustermark::test {
namespace {

TEST(CheckFiles, JudgesEachFileByItsOwnCluster) {
  const std::string text = Machine().dump();
  const std::vector<Source> files = {{.path = "ours", .kept = text},
                                     {.path = "theirs", .kept = text}};
  const std::map<std::string, Policy> policies = {{"ours", {{.id = kId}}},
                                                  {"theirs", {{.id = "other"}}}};
  const Report report =
      CheckFiles(files, "", [&](const Source& file) { return &policies.at(file.path); });
  ASSERT_EQ(report.judged.size(), 2);
  EXPECT_FALSE(report.judged[0].Has(Severity::kDeny));
  EXPECT_TRUE(report.judged[1].Has(Severity::kDeny));
}

}  // namespace
}  // namespace clustermark::test
