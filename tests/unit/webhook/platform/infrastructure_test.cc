#include "platform/infrastructure.h"

#include "platform/platform.h"
#include "tests/support/test.h"

namespace clustermark::test {
namespace {

Result<Cluster> Read(const json& document) { return ReadCluster(Parsed(document).root()); }

TEST(Infrastructure, GivesIdPlatformAndScope) {
  const Cluster expected{kId, "AWS", {{"region", "us-east-2"}}};
  EXPECT_EQ(Read(Infrastructure(kId, "AWS")), expected);
  EXPECT_EQ(Read(ListOf(json::array({Infrastructure(kId, "AWS")}))), expected);
  EXPECT_EQ(Read({{"infraID", kId}, {"clusterID", "uuid"}, {"aws", {{"region", "us-east-2"}}}}),
            expected);
}

TEST(Infrastructure, TheInstallerImpliesAzuresResourceGroup) {
  EXPECT_EQ(Must(Read({{"infraID", kId}, {"azure", json::object()}})).scope.at("resource group"),
            "prod-x7k2p-rg");
}

TEST(Infrastructure, KeepsWhatDestroyReadsOfTheMetadata) {
  const DestroyMetadata destroy = Must(Read(json::parse(R"({"infraID": "a", "clusterID": "uuid",
      "aws": {"region": "r", "identifier": [{"a": "1", "b": "2"}, {"c": "3"}]}})")))
                                      .destroy;
  EXPECT_EQ(destroy.uuid, "uuid");
  EXPECT_EQ(destroy.Setting("region"), "r");
  EXPECT_EQ(json(destroy.identifiers).dump(), R"([[["a","1"],["b","2"]],[["c","3"]]])");
}

TEST(Infrastructure, ALoginIsNeverKept) {
  const Cluster cluster = Must(Read(json::parse(R"({"infraID": "a",
      "vsphere": {"vCenter": "v", "username": "admin", "password": "secret"}})")));
  EXPECT_EQ(json(cluster.destroy.settings).dump(), R"({"vCenter":"v"})");
}

TEST(Infrastructure, AnUnknownPlatformIsNone) {
  EXPECT_EQ(Must(Read(Infrastructure(kId, "Ovirt"))).platform, "None");
}

TEST(Infrastructure, OtherDocumentsAreRefused) { EXPECT_FALSE(Read(Machine())); }

TEST(Platform, TheClusterDecidesBeforeTheProviderSpec) {
  for (const std::string& name : PlatformNames()) {
    const Parsed machine(Machine(kId, name));
    EXPECT_EQ(PlatformOf(Object(machine.root()), {kId}).name, name);
    EXPECT_EQ(PlatformOf(Object(machine.root()), {kId, "External"}).name, "External");
  }
  EXPECT_EQ(FindPlatform("vsphere")->name, "VSphere");
}

}  // namespace
}  // namespace clustermark::test
