// The fates on Azure, and the clusters that a subscription's listings show.
#include "tests/support/listings.h"
#include "tests/support/test.h"

namespace clustermark::test::forecast_azure_test {
namespace {

const std::string kGroups = "/subscriptions/0000/resourceGroups/";
const std::string kOwn = "prod-x7k2p-rg";
const std::string kOwned = "kubernetes.io_cluster.prod-x7k2p";

json Item(const std::string& group, const std::string& type, const std::string& name,
          const json& tags = nullptr) {
  return {{"id", fmt::format("{}{}/providers/Microsoft.{}/{}", kGroups, group, type, name)},
          {"name", name},
          {"type", "Microsoft." + type},
          {"resourceGroup", group},
          {"location", "eastus"},
          {"createdTime", "2026-01-01T00:00:00.123456+00:00"},
          {"managedBy", nullptr},
          {"tags", tags}};
}

json Vm(const std::string& group, const std::string& name) {
  return Item(group, "Compute/virtualMachines", name);
}

json Disk(const std::string& group, const std::string& name, const json& tags = nullptr) {
  return Item(group, "Compute/disks", name, tags);
}

json Group(const std::string& name, const json& tags = nullptr) {
  return {{"id", kGroups + name}, {"name", name}, {"location", "eastus"}, {"tags", tags}};
}

json Lock(const std::string& scope) {
  return {{"id", scope + "/providers/Microsoft.Authorization/locks/keep"},
          {"name", "keep"},
          {"level", "CanNotDelete"},
          {"type", "Microsoft.Authorization/locks"}};
}

json VolumeOn(const json& disk) { return CsiVolume("data", "disk.csi.azure.com", disk["id"]); }

// The Machine spells its group in another case than the listing does.
Outcome Forecast(json objects, json resources, const std::vector<json>& more = {},
                 const std::string& format = "json") {
  objects.push_back(Set(Machine(kId, "Azure", "worker"), "/spec/providerID",
                        "azure://" + Vm(kOwn, "prod-x7k2p-worker-a")["id"].get<std::string>()));
  resources.push_back(Vm("PROD-X7K2P-RG", "prod-x7k2p-worker-a"));
  std::vector<json> listings = {resources};
  listings.append_range(more);
  return Leaks("Azure", objects, listings, format);
}

TEST(ForecastOnAzure, TheGroupIsUncheckedUntilTheLocksAreListed) {
  EXPECT_THAT(Forecast(json::array(), json::array()).err,
              ContainsRegex("unchecked: cannot tell what goes with [^\n]*: locks"));
  EXPECT_THAT(Forecast(json::array(), json::array(), {One(Lock(kGroups + "other"))}).err,
              Not(HasSubstr("unchecked:")));
}

TEST(ForecastOnAzure, TheGroupDecidesWhateverTheTags) {
  const json inside = Disk(kOwn, "pvc-1");
  const json outside = Disk("storage", "pvc-2", {{kOwned, "owned"}});
  EXPECT_THAT(Forecast(One(VolumeOn(inside)), One(inside)), Exits(0, "0 denials"));
  const Outcome outcome = Forecast(One(VolumeOn(outside)), One(outside));
  EXPECT_THAT(Reported(outcome), ElementsAre("deny will-leak pvc-2"));
  EXPECT_THAT(outcome, Exits(1, "Delete PersistentVolume data before destroy"));
  EXPECT_THAT(Commands(Forecast(One(VolumeOn(outside)), One(outside), {}, "script")), IsEmpty());
}

TEST(ForecastOnAzure, AStrangerOrARetainedDiskInTheGroupIsCollateral) {
  const json disk = Disk(kOwn, "pvc-1");
  const json kept = Set(VolumeOn(disk), "/spec/persistentVolumeReclaimPolicy", "Retain");
  const Outcome outcome =
      Forecast(One(kept), {disk, Item(kOwn, "KeyVault/vaults", "payroll"),
                           Item(kOwn, "Storage/storageAccounts", "imageregistryprodx7k2pab"),
                           Item(kOwn, "Network/privateDnsZones", "prod.example.com")});
  EXPECT_THAT(Reported(outcome), ElementsAre("deny collateral pvc-1", "deny collateral payroll"));
  EXPECT_THAT(outcome, Exits(1, "take it out of ResourceGroup"));
}

TEST(ForecastOnAzure, ARetainedDiskElsewhereIsMarkedShared) {
  const json disk = Disk("storage", "pvc-1");
  const json kept = One(Set(VolumeOn(disk), "/spec/persistentVolumeReclaimPolicy", "Retain"));
  EXPECT_THAT(Commands(Forecast(kept, One(disk), {}, "script")),
              ElementsAre(EndsWith("/disks/pvc-1 --operation Merge --tags " + kOwned + "=shared")));
  EXPECT_THAT(Forecast(kept, One(Disk("storage", "pvc-1", {{kOwned, "shared"}}))),
              Exits(0, "0 denials"));
}

TEST(ForecastOnAzure, ALockAtAnyLevelBlocksTheGroup) {
  const json disk = Disk(kOwn, "pvc-1");
  for (const std::string& scope : {disk["id"].get<std::string>(), kGroups + kOwn,
                                   kGroups + kOwn + "/providers/Microsoft.Network/a/b/subnets/c",
                                   std::string("/subscriptions/0000")}) {
    const Outcome outcome = Forecast({}, One(disk), {One(Lock(scope)), One(Group(kOwn))});
    EXPECT_EQ(Fates(outcome)[kOwn], "blocks") << scope;
    EXPECT_THAT(outcome, Exits(1, "az lock delete --ids " + scope));
  }
  EXPECT_THAT(Forecast({}, One(Disk("other", "a")), {One(Lock(kGroups + "other"))}),
              Exits(0, "0 denials"));
}

TEST(ForecastOnAzure, ADiskOnAMachineOfAnotherGroupBlocks) {
  const json disk = Set(Disk(kOwn, "pvc-1"), "/managedBy", Vm("tools", "backup")["id"]);
  EXPECT_EQ(Fates(Forecast({}, One(disk)))["pvc-1"], "blocks");
  EXPECT_EQ(Fates(Forecast({}, {disk, Vm("tools", "backup")}))["pvc-1"], "blocks");
}

TEST(ForecastOnAzure, ADiskInAnotherClustersGroupIsThatOnesToDelete) {
  const json disk = Disk("next-b2c4d-rg", "pvc-1");
  EXPECT_THAT(Reported(Forecast(One(VolumeOn(disk)), One(disk))),
              Contains("deny foreign-owner pvc-1"));
}

TEST(ForecastOnAzure, WhatIsNotListedIsNamed) {
  EXPECT_THAT(Forecast(One(VolumeOn(Disk(kOwn, "pvc-1"))), {}), Exits(2, "az resource list"));
  EXPECT_THAT(Forecast({}, {}, {{{"data", One(Disk(kOwn, "pvc-1"))}, {"skip_token", "more"}}}),
              Exits(2, "one page of a longer listing"));
}

TEST(OrphansOnAzure, AGroupGivesItsContentsToItsCluster) {
  const json tags = {{"kubernetes.io_cluster.old-b2c4d", "owned"}};
  const std::vector<json> listings = {
      {Vm(kOwn, "prod-x7k2p-master-0"), Disk("SUPPLIED", "pvc-1"), Disk("storage", "pvc-2", tags),
       Disk("storage", "unrelated")},
      {Group("Supplied", tags), Group(kOwn), Group("storage")},
      One(Set(Disk("supplied", "pvc-1"), "/diskSizeGb", 64))};
  const Outcome outcome = Orphans(listings);
  EXPECT_THAT(States(outcome), ElementsAre(Pair("old-b2c4d", "orphaned"), Pair(kId, "live")));
  EXPECT_THAT(Leftovers(outcome, "old-b2c4d"),
              ElementsAre(Pair("Supplied", "deleted"), Pair("pvc-1", "deleted"),
                          Pair("pvc-2", "survives")));
  EXPECT_THAT(Orphans(listings, {}), Exits(1, "64 GiB"));
  EXPECT_EQ(json::parse(Orphans(listings, {"--id", "old-b2c4d", "-o", "metadata"}).out)["azure"],
            json({{"cloudName", "AzurePublicCloud"},
                  {"region", "eastus"},
                  {"resourceGroupName", "Supplied"}}));
}

TEST(OrphansOnAzure, AListingOfDisksOrOfAnotherGroupShowsNoOrphan) {
  const json disk = Disk("storage", "pvc-2", {{kOwned, "owned"}});
  EXPECT_THAT(States(Orphans({One(disk)})), ElementsAre(Pair(kId, "unsure")));
  EXPECT_THAT(Orphans({One(Set(disk, "/diskSizeGb", 64))}), Exits(2, "az resource list"));
  EXPECT_EQ(States(Orphans({One(disk), One(Group(kOwn))}))[kId], "unsure");
  EXPECT_EQ(States(Orphans({One(disk), One(Group("storage"))}))[kId], "orphaned");
  const json address = With(Item(kOwn, "Network/publicIPAddresses", "prod-x7k2p-pip"),
                            R"({"createdTime": null, "ipAddress": "192.0.2.1"})");
  EXPECT_THAT(Orphans({One(address)}), Exits(2, "az resource list"));
}

TEST(OrphansOnAzure, AnEmptyGroupNameInTheMetadataLeavesItToTheTag) {
  const json metadata = {{"infraID", kId}, {"azure", {{"resourceGroupName", ""}}}};
  const std::vector<json> listings = {One(Disk("team", "pvc-1")),
                                      One(Group("team", {{kOwned, "owned"}})), metadata};
  EXPECT_THAT(Leftovers(Orphans(listings), kId),
              ElementsAre(Pair("pvc-1", "deleted"), Pair("team", "deleted")));
}

TEST(OrphansOnAzure, TheRegionGivesTheCloudsName) {
  const json disk = Set(Disk(kOwn, "pvc-1"), "/location", "usgovvirginia");
  EXPECT_THAT(Orphans({One(disk)}, {"--id", kId, "-o", "metadata"}),
              Exits(1, "AzureUSGovernmentCloud"));
}

}  // namespace
}  // namespace clustermark::test::forecast_azure_test
