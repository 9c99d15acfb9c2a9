// The fates on AWS, and the findings and repairs that follow from them.
#include "base/text.h"
#include "tests/support/listings.h"
#include "tests/support/test.h"

namespace clustermark::test::forecast_aws_test {
namespace {

using testing::IsSupersetOf;
using testing::Pair;

const Tags kOurs = {{kAwsOwned, "owned"}};
const std::string kBalancing = "arn:aws:elasticloadbalancing:us-east-2:1:";

json Tagged(const std::map<std::string, Tags>& resources) {
  json list = json::array();
  for (const auto& [arn, tags] : resources)
    list.push_back({{"ResourceARN", arn}, {"Tags", AwsTags(tags)}});
  return {{"ResourceTagMappingList", list}};
}

json Balancer(const std::string& path, const std::string& name) {
  return {{"LoadBalancers", One({{"LoadBalancerArn", kBalancing + "loadbalancer/" + path},
                                 {"LoadBalancerName", name},
                                 {"DNSName", name + ".elb.example.com"},
                                 {"VpcId", "vpc-1"}})},
          {"TargetGroups", One({{"TargetGroupArn", kBalancing + "targetgroup/targets/1"},
                                {"LoadBalancerArns", {kBalancing + "loadbalancer/" + path}}})}};
}

json Interface(const std::string& description, const std::string& type = "interface") {
  return {{"NetworkInterfaces", One({{"NetworkInterfaceId", "eni-1"},
                                     {"VpcId", "vpc-1"},
                                     {"Status", "in-use"},
                                     {"InterfaceType", type},
                                     {"Description", description}})}};
}

json Retained(const json& volume) {
  return Set(volume, "/spec/persistentVolumeReclaimPolicy", "Retain");
}

json OwnedFileSystem() {
  return {{"FileSystems", One({{"FileSystemId", "fs-1"}, {"Tags", AwsTags(kOurs)}})}};
}

// With one marked Machine in vpc-1, which has these tags.
Outcome Forecast(json objects, std::vector<json> listings, const Tags& vpc = {},
                 const std::string& format = "json") {
  objects.push_back(AwsMachine("i-1"));
  listings.push_back(AwsReservations(One(AwsInstance("i-1", kOurs))));
  listings.push_back({{"SecurityGroups", One(AwsGroup("sg-node", "node", kOurs))},
                      {"Vpcs", One({{"VpcId", "vpc-1"}, {"Tags", AwsTags(vpc)}})}});
  listings.push_back(Tagged({}));
  return Leaks("AWS", objects, listings, format);
}

TEST(ForecastOnAws, AnOwnedVpcTakesItsBalancersButNotTheirTargetGroups) {
  const json stranger = {
      {"SecurityGroups", {AwsGroup("sg-2", "theirs"), AwsGroup("sg-3", "default")}}};
  const Outcome outcome = Forecast(One(BalancedService("web", "web.elb.example.com")),
                                   {Balancer("net/web/1", "web"), stranger}, kOurs);
  EXPECT_THAT(Fates(outcome), IsSupersetOf({Pair("web", "deleted"), Pair("targets", "survives"),
                                            Pair("default", "deleted")}));
  EXPECT_THAT(Reported(outcome),
              UnorderedElementsAre("deny will-leak targets", "deny collateral sg-2"));
}

TEST(ForecastOnAws, AStrangersInstanceOrDatabaseHoldsAnOwnedVpc) {
  const json database = Interface("RDSNetworkInterface");
  for (const json& tenant : {AwsReservations(One(AwsInstance("i-2", {}, "sg-none"))), database,
                             Interface("Amazon FSx network interface for fs-2")}) {
    EXPECT_THAT(Reported(Forecast({}, {tenant}, kOurs)), Contains("deny will-block vpc-1"));
    EXPECT_THAT(Forecast({}, {tenant}), Exits(0));
  }
}

TEST(ForecastOnAws, AnIngressMustGoFirstSinceAMarkWouldBlock) {
  json ingress = Named("networking.k8s.io/v1", "Ingress", "shop", "web");
  ingress["status"]["loadBalancer"]["ingress"][0]["hostname"] = "web.elb.example.com";
  const json listing = Balancer("app/web/1", "web");
  const Outcome script = Forecast(One(ingress), {listing}, {}, "script");
  EXPECT_THAT(script,
              AllOf(Exits(1, "2 denials"), Exits(1, "Delete Ingress shop/web before destroy")));
  EXPECT_THAT(script.out, Not(HasSubstr("add-tags")));
  const json marked = Tagged({{kBalancing + "loadbalancer/app/web/1", kOurs}});
  EXPECT_EQ(Fates(Forecast(One(ingress), {listing, marked}))["web"], "blocks");
  EXPECT_EQ(Fates(Forecast(One(ingress), {listing, marked}, kOurs))["web"], "deleted");
}

TEST(ForecastOnAws, AVolumeOnASurvivorIsNotMarkedAndBlocksIfItIs) {
  const auto listings = [](const Tags& tags) {
    return std::vector<json>{
        AwsReservations(One(AwsInstance("i-2", {}, "sg-none"))),
        {{"Volumes", One(Set(AwsVolume("vol-1", tags), "/Attachments/0/InstanceId", "i-2"))}}};
  };
  const json volume = One(CsiVolume("data", "ebs.csi.aws.com", "vol-1"));
  const Outcome script = Forecast(volume, listings({}), {}, "script");
  EXPECT_THAT(script, Exits(1, "A mark would block destroy while Instance i-2 uses it"));
  EXPECT_THAT(Commands(script), IsEmpty());
  EXPECT_THAT(Reported(Forecast(volume, listings(kOurs))), ElementsAre("deny will-block vol-1"));
  const Outcome unlisted = Forecast(volume, {listings({})[1]}, {}, "script");
  EXPECT_THAT(unlisted, Exits(2, "List i-2, which uses it"));
  EXPECT_THAT(Commands(unlisted), IsEmpty());
}

TEST(ForecastOnAws, ARetainedVolumeAndItsSnapshotsAreCollateral) {
  const json kept = Retained(CsiVolume("kept", "ebs.csi.aws.com", "vol-1"));
  const json listing = {{"Volumes", One(AwsVolume("vol-1", kOurs))},
                        {"Snapshots", One({{"SnapshotId", "snap-1"},
                                           {"VolumeId", "vol-1"},
                                           {"VolumeSize", 20},
                                           {"Tags", AwsTags(kOurs)}})}};
  EXPECT_THAT(Reported(Forecast(One(kept), {listing})),
              ElementsAre("deny collateral vol-1", "deny collateral snap-1"));
  EXPECT_THAT(
      Forecast(One(kept), {listing}, {}, "text").out,
      StartsWith("Nothing that was listed blocks destroy.\n  Deleted:  4, holding 120 GiB: "));
}

TEST(ForecastOnAws, StorageThatGoesIsUncheckedWithoutTheKindThatCouldRetainIt) {
  const json snapshots = {{"Snapshots", One({{"SnapshotId", "snap-1"}, {"Tags", AwsTags(kOurs)}})}};
  EXPECT_THAT(Forecast(json::array(), {OwnedFileSystem(), snapshots}).err,
              AllOf(ContainsRegex("unchecked: [^\n]*fs-1; add the PersistentVolumes"),
                    ContainsRegex("unchecked: [^\n]*snap-1; add the VolumeSnapshotContents")));
}

TEST(ForecastOnAws, WhatAnUnknownDriverMadeIsUnchecked) {
  const json volumes = {CsiVolume("made", "csi.example.com", "a"),
                        CsiVolume("borrowed", "csi.example.com", "b", false),
                        CsiVolume("inside", "openshift-storage.rbd.csi.ceph.com", "c")};
  EXPECT_THAT(Forecast(volumes, {}),
              AllOf(Exits(0, "\"csi.example.com\" made for PersistentVolume made;"),
                    Exits(0, "1 unchecked")));
}

TEST(ForecastOnAws, TheUuidTagNeedsTheClusterVersion) {
  const json listing = {{"Volumes", One(AwsVolume("vol-1", {{"openshiftClusterID", "uuid"}}))}};
  json objects = One(CsiVolume("data", "ebs.csi.aws.com", "vol-1"));
  EXPECT_THAT(Forecast(objects, {listing}), Exits(2, "add the ClusterVersion or metadata.json"));
  EXPECT_THAT(Forecast(objects, {listing, {{"infraID", kId}, {"clusterID", "uuid"}}}), Exits(0));
  objects.push_back(Set(Named("config.openshift.io/v1", "ClusterVersion", "", "version"),
                        "/spec/clusterID", "uuid"));
  EXPECT_EQ(Fates(Forecast(objects, {listing}))["vol-1"], "deleted");
}

TEST(ForecastOnAws, WhatOnlyTheTaggingApiLists) {
  const Outcome outcome =
      Forecast({}, {Tagged({{"arn:aws:sqs:us-east-2:1:events", kOurs},
                            {"arn:aws:ec2:us-east-2:1:instance/i-gone", kOurs},
                            {"arn:aws:s3:::demo-oidc",
                             {{"openshift.io/cloud-credential-operator/prod", "owned"}}},
                            {"arn:aws:ec2:us-east-2:1:subnet/subnet-1",
                             {{kAwsOwned, "owned"}, {"kubernetes.io/cluster/other", "shared"}}}})});
  EXPECT_THAT(Reported(outcome),
              UnorderedElementsAre("deny will-block events", "deny will-block subnet-1"));
  EXPECT_THAT(outcome,
              AllOf(Exits(1, "refuses to start"), Exits(1, "ccoctl aws delete --name prod "),
                    Exits(1, "no listing shows termination protection")));
  EXPECT_FALSE(Fates(outcome).contains("i-gone"));
}

TEST(ForecastOnAws, MatchesWhatTheRealDestroyerDid) {
  const std::string runs = clustermark::Environment("CLUSTERMARK_DESTROY_RUNS");
  if (runs.empty()) GTEST_SKIP() << "CLUSTERMARK_DESTROY_RUNS names no folder";
  int rows = 0;
  for (const auto& run : std::filesystem::directory_iterator(runs)) {
    if (!run.is_directory()) continue;
    const json report = json::parse(Clustermark({"leaks", "-o", "json", run.path() / "cluster.json",
                                                 "--inventory", run.path() / "before"})
                                        .out);
    EXPECT_EQ(report["errors"], json::array());
    std::map<std::string, std::string> fates;
    for (const json& resource : report["resources"]) fates[resource["id"]] = resource["fate"];
    const std::string table = Slurp(run.path() / "outcome.tsv");
    for (const std::string_view row : Split(Trim(table), '\n') | std::views::drop(1)) {
      EXPECT_EQ(fates[std::string(Split(row, '\t').at(2))], Split(row, '\t').at(0)) << row;
      ++rows;
    }
  }
  EXPECT_GT(rows, 0);
}

TEST(ForecastOnAws, AFileSystemIsNotSavedWhileItsMountTargetsWouldBlock) {
  const json kept = One(Retained(CsiVolume("kept", "efs.csi.aws.com", "fs-1", false)));
  const json target = Interface("EFS mount target for fs-1 (fsmt-1)", "efs");
  const Outcome script = Forecast(kept, {OwnedFileSystem(), target}, kOurs, "script");
  EXPECT_THAT(script, Exits(1, "First delete the mount targets of FileSystem fs-1"));
  EXPECT_THAT(Commands(script), IsEmpty());
  EXPECT_THAT(Commands(Forecast(kept, {OwnedFileSystem()}, kOurs, "script")),
              ElementsAre(AllOf(HasSubstr("fs-1"), HasSubstr("=shared"))));
}

TEST(ForecastOnAws, ARetainedVolumeThatBlocksIsSavedNotDetached) {
  const auto forecast = [](const std::string& mark, const std::string& format) {
    const json volume =
        Set(AwsVolume("vol-1", {{kAwsOwned, mark}}), "/Attachments/0/InstanceId", "i-2");
    return Forecast(
        One(Retained(CsiVolume("kept", "ebs.csi.aws.com", "vol-1"))),
        {AwsReservations(One(AwsInstance("i-2", {}, "sg-none"))), {{"Volumes", One(volume)}}}, {},
        format);
  };
  EXPECT_THAT(Reported(forecast("owned", "json")),
              UnorderedElementsAre("deny will-block vol-1", "deny collateral vol-1"));
  const Outcome script = forecast("owned", "script");
  EXPECT_THAT(Commands(script), ElementsAre(AllOf(HasSubstr("vol-1"), HasSubstr("=shared"))));
  EXPECT_THAT(script.out, Not(HasSubstr("stop using")));
  EXPECT_THAT(forecast("shared", "json"), Exits(0));
}

TEST(ForecastOnAws, ABackupThatInheritedTheMarkIsCollateral) {
  for (const std::string key : {"velero.io/backup", "aws:dlm:lifecycle-policy-id"}) {
    const auto listing = [&](const std::string& mark) {
      const json tags = AwsTags({{kAwsOwned, mark}, {key, "nightly"}});
      return json{{"Snapshots", One({{"SnapshotId", "snap-1"}, {"Tags", tags}})},
                  {"Volumes", One(AwsVolume("vol-restored", {{kAwsOwned, "owned"}, {key, "a"}}))}};
    };
    EXPECT_THAT(Commands(Forecast({}, {listing("owned")}, {}, "script")),
                ElementsAre(AllOf(HasSubstr("snap-1"), HasSubstr("=shared"))));
    EXPECT_THAT(Forecast({}, {listing("shared")}), Exits(0));
  }
}

TEST(ForecastOnAws, VolumesAreFollowedToBucketsNfsAndFsx) {
  const json bucket = Set(CsiVolume("a", "s3.csi.aws.com", "any", false),
                          "/spec/csi/volumeAttributes/bucketName", "data");
  EXPECT_THAT(Reported(Forecast(One(Retained(bucket)), {Tagged({{"arn:aws:s3:::data", kOurs}})})),
              ElementsAre("deny collateral data"));
  for (const char* field : {"/spec/nfs/server", "/spec/csi/volumeAttributes/server"}) {
    const json share = Set(CsiVolume("a", "nfs.csi.k8s.io", "any", false), field,
                           "us-east-2a.fs-1.efs.us-east-2.amazonaws.com");
    EXPECT_THAT(Reported(Forecast(One(Retained(share)), {OwnedFileSystem()})),
                ElementsAre("deny collateral fs-1"));
  }
  const json lustre = One(CsiVolume("a", "fsx.csi.aws.com", "fs-2"));
  const json listing = Tagged({{"arn:aws:fsx:us-east-2:1:file-system/fs-2", {{"team", "a"}}}});
  EXPECT_THAT(Forecast(lustre, {listing}), Exits(1, "Delete PersistentVolume a before destroy"));
  EXPECT_THAT(Forecast(lustre, {}), Exits(2, "in no listing: fs-2"));
}

TEST(ForecastOnAws, ThePrefixDoesNotMakeAStrangerTheClusters) {
  const json groups = {
      {"SecurityGroups",
       {AwsGroup("sg-2", "prod-x7k2p-partner"), AwsGroup("sg-3", "prod-x7k2p-lb")}}};
  EXPECT_THAT(
      Reported(Forecast({}, {groups, Balancer("net/prod-x7k2p-gw/1", "prod-x7k2p-gw")}, kOurs)),
      UnorderedElementsAre("deny collateral sg-2", "deny collateral prod-x7k2p-gw"));
}

TEST(ForecastOnAws, AnEndpointsInterfaceIsNoTenant) {
  const json endpoint = {{"VpcEndpoints", One({{"VpcEndpointId", "vpce-1"},
                                               {"VpcId", "vpc-1"},
                                               {"NetworkInterfaceIds", {"eni-1"}},
                                               {"Tags", AwsTags(kOurs)}})}};
  for (const char* type : {"vpc_endpoint", "gateway_load_balancer_endpoint"})
    EXPECT_THAT(Forecast({}, {endpoint, Interface("VPC Endpoint", type)}, kOurs), Exits(0));
}

TEST(ForecastOnAws, AnAttachedVpnGatewayHoldsAnOwnedVpc) {
  const auto routed = [](const std::string& state) {
    return json{
        {"RouteTables", One({{"RouteTableId", "rtb-1"},
                             {"VpcId", "vpc-1"},
                             {"Tags", AwsTags(kOurs)},
                             {"Routes", One({{"GatewayId", "vgw-1"}, {"State", state}})}})}};
  };
  EXPECT_THAT(Reported(Forecast({}, {routed("active")}, kOurs)),
              ElementsAre("deny will-block vpc-1"));
  EXPECT_THAT(Forecast({}, {routed("blackhole")}, kOurs), Exits(0));
  EXPECT_THAT(Forecast({}, {routed("active")}), Exits(0));
}

TEST(ForecastOnAws, TheAddressOfAnOwnedNatGatewayLeaks) {
  const auto listing = [](const Tags& tags) {
    return json{
        {"Addresses", One({{"AllocationId", "eipalloc-1"}})},
        {"NatGateways", One({{"NatGatewayId", "nat-1"},
                             {"Tags", AwsTags(tags)},
                             {"NatGatewayAddresses", One({{"AllocationId", "eipalloc-1"}})}})}};
  };
  EXPECT_THAT(Reported(Forecast({}, {listing(kOurs)})), ElementsAre("deny will-leak eipalloc-1"));
  EXPECT_THAT(Forecast({}, {listing({})}), Exits(0));
}

TEST(ForecastOnAws, ADeletionIsUncheckedWithoutTheInputThatShowsItsHarm) {
  const auto unchecked = [](const Outcome& outcome) {
    return json::parse(outcome.out)["summary"]["unchecked"];
  };
  EXPECT_THAT(Forecast({}, {}, kOurs), Exits(0, "cannot tell what goes with Vpc vpc-1"));
  json tenants;
  for (const char* key :
       {"NetworkInterfaces", "LoadBalancerDescriptions", "LoadBalancers", "RouteTables"})
    tenants[key] = json::array();
  EXPECT_EQ(unchecked(Forecast({}, {tenants}, kOurs)), 0);
  const json volumes = {{"Volumes", One(AwsVolume("vol-1", kOurs))}};
  EXPECT_EQ(unchecked(Forecast({}, {volumes})), 1);
  EXPECT_EQ(unchecked(Forecast(One(CsiVolume("data", "ebs.csi.aws.com", "vol-1")), {volumes})), 0);
}

TEST(ForecastOnAws, TheIssuerGivesTheNameOfCcoctlsIdentities) {
  const json authentication =
      Set(Named("config.openshift.io/v1", "Authentication", "", "cluster"),
          "/spec/serviceAccountIssuer", "https://sts-oidc.s3.us-east-2.amazonaws.com");
  const json listing = Tagged(
      {{"arn:aws:s3:::sts-oidc", {{"openshift.io/cloud-credential-operator/sts", "owned"}}}});
  EXPECT_THAT(Forecast(One(authentication), {listing}),
              Exits(0,
                    "Unless another cluster has that name, delete them afterwards with `ccoctl aws "
                    "delete --name sts "));
  EXPECT_THAT(Forecast({}, {listing}).out, Not(HasSubstr("--name sts")));
}

}  // namespace
}  // namespace clustermark::test::forecast_aws_test
