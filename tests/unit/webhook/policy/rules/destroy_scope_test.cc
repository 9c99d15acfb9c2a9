#include "tests/support/test.h"

namespace clustermark::test {
namespace {

TEST(DestroyScope, WarnsOfAnotherPlace) {
  const std::vector<std::array<std::string, 4>> cases = {
      {"AWS", "region", "us-east-2", "placement.region"},
      {"GCP", "project", "prod-project", "projectID"},
      {"Azure", "resource group", "PROD-X7K2P-RG", "resourceGroup"},
      {"IBMCloud", "VPC", "prod-x7k2p-vpc", "vpc"},
      {"PowerVS", "workspace", "workspace-1", "serviceInstance.id"},
  };
  for (const auto& [platform, noun, place, field] : cases) {
    Policy policy = PolicyWith("", platform);
    EXPECT_THAT(FindingsOnCreate(Machine(kId, platform), policy), IsEmpty())
        << "with no scope known";
    policy.cluster.scope[noun] = place;
    EXPECT_THAT(FindingsOnCreate(Machine(kId, platform), policy), IsEmpty()) << platform;
    policy.cluster.scope[noun] = "another";
    EXPECT_THAT(FindingsOnCreate(Machine(kId, platform), policy),
                ElementsAre("warn destroy-scope spec.providerSpec.value." + field));
    EXPECT_EQ(FindingsOnCreate(
                  WithSpec(Machine(kId, platform), R"({"projectID": "", "vpc": null})"), policy)
                  .size(),
              platform == "GCP" || platform == "IBMCloud" ? 0 : 1);
  }
}

TEST(DestroyScope, WantsTheIdInTheNameOnlyWhereDestroyGoesByName) {
  for (const std::string& platform : PlatformNames()) {
    const bool by_name = platform == "IBMCloud" || platform == "PowerVS";
    const Strings expected = by_name ? Strings{"warn destroy-scope metadata.name"} : Strings();
    EXPECT_EQ(FindingsOnCreate(Machine(kId, platform, "one-off")), expected) << platform;
    EXPECT_EQ(FindingsOnCreate(MachineSet(kId, platform, "one-off")), expected) << platform;
  }
}

}  // namespace
}  // namespace clustermark::test
