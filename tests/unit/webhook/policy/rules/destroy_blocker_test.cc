#include "tests/support/test.h"

namespace clustermark::test {
namespace {

const std::string kWarned = "warn destroy-blocker spec.providerSpec.value.";

TEST(DestroyBlocker, WarnsOfDeletionProtection) {
  EXPECT_THAT(FindingsOnCreate(WithSpec(Machine(), R"({"deletionProtection": true})")),
              ElementsAre(kWarned + "deletionProtection"));
}

TEST(DestroyBlocker, WarnsOfDisksThatOutliveTheirMachine) {
  EXPECT_THAT(FindingsOnCreate(WithSpec(
                  Machine(), R"({"disks": [{"autoDelete": true}, {"autoDelete": false}, {}]})")),
              ElementsAre(kWarned + "disks[1].autoDelete", kWarned + "disks[2].autoDelete"));
  EXPECT_THAT(
      FindingsOnCreate(WithSpec(
          Machine(kId, "Azure"),
          R"({"dataDisks": [{"deletionPolicy": "Delete"}, {"deletionPolicy": "Detach"}]})")),
      ElementsAre(kWarned + "dataDisks[1].deletionPolicy"));
}

}  // namespace
}  // namespace clustermark::test
