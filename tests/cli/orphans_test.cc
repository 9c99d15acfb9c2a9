// `orphans`: which clusters are gone, what they left, and the metadata.json that removes one.
#include "base/text.h"
#include "base/time.h"
#include "tests/support/listings.h"
#include "tests/support/test.h"

namespace clustermark::test::orphans_test {
namespace {

const std::string kOld = "old-b2c4d";
const Tags kOldMark = {{"kubernetes.io/cluster/old-b2c4d", "owned"}};
const json kNoInstances = AwsReservations(json::array());
const Arguments kMetadata = {"--id", kOld, "-o", "metadata"};

json Volumes(const json& volumes) { return {{"Volumes", volumes}}; }
json Leftover() { return Volumes(One(AwsVolume("vol-1", kOldMark))); }

json Instance(const std::string& name, Tags tags = kOldMark) {
  tags["Name"] = name;
  return AwsInstance("i-" + name, tags);
}

std::string StateWith(const json& instance) {
  return States(Orphans({Leftover(), AwsReservations(One(instance))}))[kOld];
}

TEST(Orphans, AControlPlaneKeepsAClusterAliveAndWorkersLeaveItUnsure) {
  const json master = Instance("old-b2c4d-master-0");
  EXPECT_EQ(StateWith(master), "live");
  EXPECT_EQ(StateWith(Set(master, "/State/Name", "stopped")), "live");
  EXPECT_EQ(StateWith(Instance("old-b2c4d-master-0", {})), "live");
  EXPECT_EQ(StateWith(Set(Instance("node"), "/IamInstanceProfile/Arn",
                          "arn:aws:iam::1:instance-profile/old-b2c4d-master-profile")),
            "live");
  EXPECT_EQ(StateWith(Instance("old-b2c4d-worker-a")), "unsure");
  EXPECT_EQ(StateWith(Set(master, "/State/Name", "terminated")), "orphaned");
  EXPECT_EQ(StateWith(Instance("stranger", {})), "orphaned");
  const Tags named_master = {{"kubernetes.io/cluster/master-b2c4d", "owned"}};
  EXPECT_THAT(
      States(Orphans({AwsReservations(One(Instance("master-b2c4d-worker", named_master)))})),
      ElementsAre(Pair("master-b2c4d", "unsure")));
}

TEST(Orphans, AWordInANameIsNoSuffix) {
  const json disks = {GcpDisk("files-nfsv4-private"), GcpDisk("db-mssql-private"),
                      GcpDisk("old-b2c4d-private")};
  EXPECT_THAT(States(Orphans({disks, One(GcpInstance("web"))})),
              ElementsAre(Pair(kOld, "orphaned")));
}

TEST(Orphans, WhatAnUnsureClusterOwnsTooIsCollateral) {
  const Tags hosted = {{"kubernetes.io/cluster/hosted-f6g7h", "owned"}};
  Tags both = kOldMark;
  both.insert(*hosted.begin());
  EXPECT_THAT(Orphans({Volumes(One(AwsVolume("vol-1", both))),
                       AwsReservations(One(Instance("worker", hosted)))},
                      kMetadata),
              Exits(1, "it also carries the id \"hosted-f6g7h\""));
}

TEST(Orphans, ASizeCountsHoweverItIsWritten) {
  const auto sized = [](const std::string& id, const json& size) {
    return Set(AwsVolume(id, kOldMark), "/Size", size);
  };
  const json volumes = Volumes({sized("vol-1", 1), sized("vol-2", 20.0), sized("vol-3", "300"),
                                sized("vol-4", "inf"), sized("vol-5", "4 TB")});
  EXPECT_THAT(Orphans({volumes, kNoInstances}, {}), Exits(1, " 321 GiB"));
}

TEST(Orphans, OnlyAnOrphanFailsAndTheLargestComesFirst) {
  const json volumes = Volumes({Set(AwsVolume("vol-1", kOldMark), "/Size", 7),
                                AwsVolume("vol-2", {{"KubernetesCluster", "zoo-f6g7h"}}),
                                AwsVolume("vol-3", {{kAwsOwned, "shared"}})});
  EXPECT_THAT(Orphans({volumes, kNoInstances}, {}).out,
              ContainsRegex("zoo-f6g7h +orphaned +unknown +100 GiB +1 Volume\nold-b2c4d .* 7 GiB"));
  EXPECT_THAT(Orphans({volumes, kNoInstances}, {"--live", kOld}), Exits(1, "1 orphaned"));
  const std::vector<json> workers = {Leftover(), AwsReservations(One(Instance("a")))};
  EXPECT_THAT(Orphans(workers, {}), Exits(0, "only workers"));
  EXPECT_THAT(Orphans(workers, {"--strict"}), Exits(1, "only workers"));
}

TEST(Orphans, EveryDoubtIsUnsure) {
  const auto with = [](const json& volume) {
    return Orphans({Volumes(One(volume)), kNoInstances}, {});
  };
  const auto tagged = [](const std::string& key) {
    Tags tags = kOldMark;
    tags[key] = kOld;
    return AwsVolume("vol-1", tags);
  };
  EXPECT_THAT(with(tagged("eks:cluster-name")), Exits(0, "EKS"));
  EXPECT_THAT(with(tagged("k8s.io/etcd/main")), Exits(0, "kOps"));
  EXPECT_THAT(with(AwsVolume("vol-1", {{"KubernetesCluster", "payments"},
                                       {"ebs.csi.aws.com/cluster", "true"}})),
              Exits(0, "any Kubernetes"));
  const auto made = [](std::chrono::hours ago) {
    return Set(AwsVolume("vol-1", kOldMark), "/CreateTime",
               FormatTime(std::chrono::system_clock::now() - ago));
  };
  EXPECT_THAT(with(made(1h)), Exits(0, "as during an install"));
  EXPECT_THAT(with(made(50h)), Exits(1, "2d2h"));
  const json attached =
      Set(AwsVolume("vol-1", kOldMark), "/Attachments", One({{"InstanceId", "i-x"}}));
  EXPECT_THAT(Orphans({Volumes(One(attached)), AwsReservations(One(Instance("x", {})))}, {}),
              Exits(0, "in use by Instance i-x"));
  EXPECT_THAT(with(attached), Exits(0, "no listing shows"));
  const json elsewhere = Set(Instance("x", {}), "/Placement/AvailabilityZone", "eu-west-1a");
  EXPECT_THAT(Orphans({Leftover(), AwsReservations(One(elsewhere))}, {}),
              Exits(0, "the instances of its region, us-east-2"));
}

TEST(Orphans, NothingIsOrphanedWithoutAWholeListingOfInstances) {
  const Outcome outcome = Orphans({Leftover()});
  EXPECT_THAT(outcome, Exits(2, "aws ec2 describe-instances"));
  EXPECT_EQ(States(outcome)[kOld], "unsure");
  EXPECT_EQ(States(Orphans({Leftover(), Set(kNoInstances, "/NextToken", "more")}))[kOld], "unsure");
  EXPECT_THAT(Orphans({Leftover()}, {"--id", kOld}), Exits(1, "Volume vol-1"));
  EXPECT_THAT(Orphans({Leftover()}, {"--id", kId}), Exits(2, "describe-instances"));
}

TEST(Orphans, ADescribeCallOverrulesTheTaggingApi) {
  json tagged;
  for (const char* path : {"instance/i-gone", "volume/vol-gone", "volume/vol-1"}) {
    tagged["ResourceTagMappingList"].push_back(
        {{"ResourceARN", fmt::format("arn:aws:ec2:us-east-2:1:{}", path)},
         {"Tags", AwsTags(kOldMark)}});
  }
  const Outcome outcome = Orphans({tagged, Leftover(), kNoInstances});
  EXPECT_EQ(States(outcome)[kOld], "orphaned");
  EXPECT_THAT(Leftovers(outcome, kOld), ElementsAre(Pair("vol-1", "deleted")));
}

TEST(Orphans, LiveIdsComeFromListsAndObjects) {
  const Scratch folder;
  const auto from = [&](const std::string& text) {
    return Orphans({Leftover(), kNoInstances}, {"--live-from", folder.Write("live", text)});
  };
  const json deployment = Named("hive.openshift.io/v1", "ClusterDeployment", "a", "old");
  for (const std::string& text :
       Strings{"# ours\r\nnext-f6g7h, old-b2c4d\r\n", "- old-b2c4d\n", R"(["old-b2c4d"])",
               Infrastructure(kOld).dump(), R"({"infraID": "old-b2c4d"})",
               ListOf({deployment, Set(deployment, "/spec/clusterMetadata/infraID", kOld)}).dump()})
    EXPECT_THAT(from(text), Exits(0, "1 live")) << text;
  for (const std::string& text :
       Strings{"", "null\nnull\n", "No resources found\n", "error: You must be logged in\n",
               "xxx-xxxxx", ListOf(json::array()).dump(), Machine().dump()})
    EXPECT_THAT(from(text), Exits(2, "--live-from")) << text;
  EXPECT_THAT(from("old"), Exits(1, "given as live, but on no resource here"));
}

TEST(Orphans, OneClustersLeftoversAreSortedByWhatDestroyWouldDo) {
  const json volumes =
      Volumes({AwsVolume("vol-1", kOldMark), AwsVolume("vol-2", {{"KubernetesCluster", kOld}})});
  EXPECT_THAT(Orphans({volumes, kNoInstances}, {"--id", kOld}).out,
              ContainsRegex("would delete 1.*\n  Volume vol-1.*\n\n.*by hand.*\n  Volume vol-2"));
  EXPECT_THAT(Orphans({volumes, kNoInstances}, {"--id", kOld}),
              Exits(1, "No listing gives its age"));
  EXPECT_THAT(Orphans({volumes, kNoInstances}, {"--id", kId}),
              Exits(0, "Nothing in these listings carries the id"));
  EXPECT_THAT(Orphans({volumes, kNoInstances}, {"--id", kId, "--region", "eu-west-1"}).status, 2);
}

TEST(Orphans, TheMetadataComesWithItsForecastAndReadsBack) {
  const json network = {{"Vpcs", One({{"VpcId", "vpc-1"}, {"Tags", AwsTags(kOldMark)}})},
                        {"SecurityGroups", One(AwsGroup("sg-1", "payroll"))}};
  const Outcome outcome = Orphans({Leftover(), network, kNoInstances}, kMetadata);
  EXPECT_THAT(outcome.err, ContainsRegex("collateral.*\n  SecurityGroup sg-1"));
  EXPECT_EQ(json::parse(outcome.out), json::parse(R"({
    "clusterName": "old", "clusterID": "", "infraID": "old-b2c4d",
    "aws": {"region": "us-east-2", "identifier": [
      {"kubernetes.io/cluster/old-b2c4d": "owned"},
      {"sigs.k8s.io/cluster-api-provider-aws/cluster/old-b2c4d": "owned"}]}})"));
  const Scratch folder;
  EXPECT_THAT(Orphans({Leftover(), kNoInstances},
                      {"--infrastructure", folder.Write("metadata.json", outcome.out)}),
              Exits(1, "Destroy would delete 1"));
}

TEST(Orphans, NoMetadataIsWrittenForAClusterThatMayRun) {
  for (const Outcome& refusal :
       {Orphans({Leftover()}, kMetadata),
        Orphans({Leftover(), kNoInstances}, kMetadata + Arguments{"--live", kOld}),
        Orphans({AwsReservations(One(Instance("old-b2c4d-worker-a")))}, kMetadata),
        Orphans({kNoInstances}, kMetadata + Arguments{"--region", "us-east-2"})}) {
    EXPECT_THAT(refusal, Exits(2, "no metadata.json was written"));
    EXPECT_EQ(refusal.out, "");
  }
}

TEST(Orphans, NoMetadataIsWrittenThatWouldTakeALaterClustersRecords) {
  const auto zone = [](const std::string& id) {
    return json{{"kind", "dns#managedZone"},
                {"name", id + "-private-zone"},
                {"dnsName", "old.example.com."},
                {"visibility", "private"}};
  };
  const json items = {GcpInstance("old-f6g7h-master-0"), GcpDisk("old-b2c4d-master-0"), zone(kOld)};
  EXPECT_THAT(Orphans({items}, kMetadata), Exits(1, R"("projectID": "prod-project")"));
  EXPECT_THAT(Orphans({items, One(zone("old-f6g7h"))}, kMetadata),
              Exits(2, "public records under old.example.com."));
}

TEST(Orphans, OnGcpNamesGiveTheClusterAndAStoppedMasterCounts) {
  const json items = {Set(GcpInstance("prod-x7k2p-master-0"), "/status", "TERMINATED"),
                      GcpDisk("old-b2c4d-worker-a"), GcpDisk("build-cache-master"),
                      GcpDisk("pvc-1", {{"kubernetes-io-cluster-old-b2c4d", "owned"}})};
  const Outcome outcome = Orphans({items});
  EXPECT_THAT(States(outcome), ElementsAre(Pair(kOld, "orphaned"), Pair(kId, "live")));
  EXPECT_THAT(Leftovers(outcome, kOld), SizeIs(2));
  EXPECT_THAT(Orphans({items}, {"--id", "gone-f6g7h"}), Exits(0, "Nothing in these listings"));
}

TEST(Orphans, WhatCannotBeSearchedIsRefused) {
  EXPECT_THAT(Orphans({Leftover()}, {"--platform", "Nutanix"}), Exits(2, "are not read"));
  EXPECT_THAT(Orphans({Leftover()}, {"--platform", "GCP"}), Exits(2, "is a listing of AWS"));
  EXPECT_THAT(Orphans({Leftover()}, {"-o", "metadata"}), Exits(2, "needs --id"));
  EXPECT_THAT(Clustermark({"orphans", "--platform", "Azure"}), Exits(2, "az resource list"));
  EXPECT_THAT(Clustermark({"orphans", "--collect", "cloud", "--platform", "AWS"}),
              Exits(2, "needs --region"));
}

TEST(Orphans, LeaksPointsHereWithoutItsCluster) {
  const Scratch folder;
  const Arguments leaks = {"leaks", "--inventory", folder.Write("volumes.json", Leftover().dump())};
  EXPECT_THAT(Clustermark(leaks), Exits(2, "clustermark orphans"));
  EXPECT_THAT(Clustermark(leaks + Arguments{folder.Write("dump.json", Infrastructure().dump()),
                                            "--infrastructure-name", kOld}),
              Exits(2, "clustermark orphans"));
}

TEST(Orphans, FindsWhatTheRealDestroyerLeft) {
  const std::string runs = clustermark::Environment("CLUSTERMARK_DESTROY_RUNS");
  if (runs.empty()) GTEST_SKIP() << "CLUSTERMARK_DESTROY_RUNS names no folder";
  for (const auto& [name, earlier] :
       {std::pair("own-vpc", "demo-7st2q"), std::pair("supplied-vpc", "demo-h684m")}) {
    const std::filesystem::path run = std::filesystem::path(runs) / name;
    const Outcome outcome = Clustermark({"orphans", "-o", "json", "--inventory", run / "after"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(States(outcome), Contains(Pair(StartsWith("demo2-"), "live")));
    const std::string table = Slurp(run / "outcome.tsv");
    std::map<std::string, std::string> expected;
    for (const std::string_view row : Split(Trim(table), '\n') | std::views::drop(1)) {
      const auto cells = Split(row, '\t');
      EXPECT_FALSE(cells.at(0) == "deleted" && outcome.out.contains(Quote(cells.at(2)))) << row;
      if (cells.at(3).starts_with(earlier)) expected.emplace(cells.at(3), "deleted");
    }
    EXPECT_EQ(States(outcome)[earlier], "orphaned");
    EXPECT_THAT(expected, SizeIs(2));
    EXPECT_EQ(Leftovers(outcome, earlier), expected);
  }
}

TEST(Orphans, ASlipOfCaseHidesNeitherALiveClusterNorALeftover) {
  EXPECT_THAT(Orphans({Leftover(), kNoInstances}, {"--live", "OLD-b2c4d"}), Exits(0, "1 live"));
  EXPECT_THAT(Orphans({Leftover(), kNoInstances}, {"--id", "OLD-b2c4d"}),
              Exits(2, R"(spell that id "old-b2c4d")"));
}

TEST(Orphans, AnOrdinaryNameMakesNoOrphan) {
  const std::vector<json> listings = {{GcpInstance("stranger"), GcpDisk("web-https-health-check"),
                                       GcpDisk("billing-sqldb-master-backup")}};
  EXPECT_THAT(States(Orphans(listings)), ElementsAre(Pair("billing-sqldb", "unsure")));
  EXPECT_THAT(Orphans(listings, {"--id", "billing-sqldb", "-o", "metadata"}),
              Exits(2, "may be a word"));
}

TEST(Orphans, AMastersRoleShowsTheRegionThatItRunsIn) {
  const auto used_in = [](const std::string& region) {
    const json role = {{"RoleName", "old-b2c4d-master-role"},
                       {"Arn", "arn:aws:iam::1:role/old-b2c4d-master-role"},
                       {"RoleLastUsed", {{"Region", region}}},
                       {"Tags", AwsTags(kOldMark)}};
    return States(Orphans({Leftover(), kNoInstances, {{"RoleDetailList", One(role)}}}))[kOld];
  };
  EXPECT_EQ(used_in("us-east-2"), "orphaned");
  EXPECT_EQ(used_in("eu-west-1"), "unsure");
}

TEST(Orphans, NoMetadataIsWrittenThatWouldTakeALiveClustersVolume) {
  Tags both = kOldMark;
  both[kAwsOwned] = "owned";
  const std::vector<json> listings = {Volumes(One(AwsVolume("vol-1", both))), kNoInstances};
  EXPECT_THAT(Orphans(listings, kMetadata), Exits(1, R"("infraID": "old-b2c4d")"));
  EXPECT_THAT(Orphans(listings, kMetadata + Arguments{"--live", kId}),
              Exits(2, R"(it would delete Volume vol-1 of cluster "prod-x7k2p")"));
}

TEST(Orphans, StrictWritesNoMetadataFromAPartOfTheListings) {
  const Outcome refusal = Orphans({Leftover(), kNoInstances}, kMetadata + Arguments{"--strict"});
  EXPECT_THAT(refusal, Exits(2, "not listed, so not searched"));
  EXPECT_EQ(refusal.out, "");
}

}  // namespace
}  // namespace clustermark::test::orphans_test
