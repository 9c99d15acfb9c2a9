#include "base/text.h"
#include "tests/support/listings.h"
#include "tests/support/test.h"

namespace clustermark::test {
namespace {

const json kNodeGroup = {
    {"SecurityGroups", One(AwsGroup("sg-node", "prod-x7k2p-node", {{kAwsOwned, "owned"}}))},
    {"Vpcs", One({{"VpcId", "vpc-1"}})}};

TEST(LeaksOnGcp, AOneOffNameLeaksUntilItIsLabelled) {
  const json machines = {GcpMachine("prod-x7k2p-master-0"), GcpMachine("one-off")};
  const json disks = {GcpDisk("prod-x7k2p-master-0"), GcpDisk("one-off")};
  json instances = {GcpInstance("prod-x7k2p-master-0"), GcpInstance("one-off"),
                    GcpInstance("unrelated")};
  EXPECT_THAT(Reported(Leaks("GCP", machines, {instances, disks})),
              ElementsAre("deny will-leak one-off"));
  const Outcome script = Leaks("GCP", machines, {instances, disks}, "script");
  EXPECT_EQ(script.status, 1);
  EXPECT_THAT(
      Commands(script),
      ElementsAre("gcloud compute instances add-labels one-off --project prod-project --zone "
                  "us-central1-a --labels kubernetes-io-cluster-prod-x7k2p=owned"));
  instances[1] = GcpInstance("one-off", {{kMark, "owned"}});
  EXPECT_THAT(Leaks("GCP", machines, {instances, disks}), Exits(0, "5 checked"));
}

TEST(LeaksOnGcp, AFindingPointsIntoItsListing) {
  EXPECT_THAT(Leaks("GCP", One(GcpMachine("a")), {One(GcpInstance("a"))}, "text"),
              Exits(1, "4.json:2:5: error"));
}

TEST(LeaksOnGcp, AStoppedInstanceStillLeaks) {
  EXPECT_THAT(
      Leaks("GCP", One(GcpMachine("a")), {One(Set(GcpInstance("a"), "/status", "TERMINATED"))}),
      Exits(1));
}

TEST(LeaksOnGcp, ANamesakeInAnotherZoneIsNotOurs) {
  const json namesake =
      Set(GcpInstance("a"), "/zone", "projects/prod-project/zones/europe-west1-b");
  EXPECT_THAT(Leaks("GCP", One(GcpMachine("a")), {One(namesake)}),
              AllOf(Exits(2, "are they of its region or project?"),
                    Exits(2, "in no listing: instances/a (Machine")));
}

TEST(LeaksOnGcp, DisksLeakUnlessMarkedNamedOrDeletedWithTheirInstance) {
  const std::string driver = "pd.csi.storage.gke.io";
  const std::string path = "projects/prod-project/zones/us-central1-a/disks/";
  const json objects = {GcpMachine("a"), CsiVolume("one", driver, path + "pvc-1"),
                        CsiVolume("two", driver, path + "prod-x7k2p-dynamic-pvc-2"),
                        CsiVolume("three", driver, path + "by-hand", false)};
  const json instance = Set(GcpInstance("a", {{kMark, "owned"}}), "/disks/0/autoDelete", false);
  const json disks = {GcpDisk("a"), GcpDisk("pvc-1"), GcpDisk("prod-x7k2p-dynamic-pvc-2"),
                      GcpDisk("by-hand")};
  EXPECT_THAT(Commands(Leaks("GCP", objects, {One(instance), disks}, "script")),
              ElementsAre(AllOf(HasSubstr("disks add-labels a "), HasSubstr("=owned")),
                          AllOf(HasSubstr(" pvc-1 "), HasSubstr("=owned")),
                          AllOf(HasSubstr(" by-hand "), HasSubstr("=shared"))));
}

TEST(LeaksOnGcp, AnotherClustersDestroyAndStrays) {
  const Tags theirs = {{"kubernetes-io-cluster-dev-a1b2c", "owned"}};
  const json instances = {
      GcpInstance("prod-x7k2p-a", theirs), GcpInstance("dev-a1b2c-b", {{kMark, "owned"}}),
      GcpInstance("dev-a1b2c-master-0", theirs), GcpInstance("lost", {{kMark, "owned"}})};
  EXPECT_THAT(
      Reported(Leaks("GCP", {GcpMachine("prod-x7k2p-a"), GcpMachine("dev-a1b2c-b")}, {instances})),
      ElementsAre("deny foreign-owner prod-x7k2p-a", "deny foreign-owner dev-a1b2c-b",
                  "warn stray lost"));
}

TEST(LeaksOnGcp, NoInstanceIsStrayWhenNoMachineOrNodeWasRead) {
  EXPECT_THAT(Reported(Leaks("GCP", One(BalancedService("a", "b")),
                             {One(GcpInstance("a", {{kMark, "owned"}}))})),
              IsEmpty());
}

TEST(LeaksOnAws, FindsUntaggedResourcesInUseBesideASecondCluster) {
  const Tags ours = {{kAwsOwned, "owned"}};
  const Tags theirs = {{"kubernetes.io/cluster/dev-a1b2c", "owned"}};
  const std::string arn =
      "arn:aws:elasticloadbalancing:us-east-2:000000000000:loadbalancer/net/n1/50dc";
  const json objects = {AwsMachine("i-1"), CsiVolume("data", "ebs.csi.aws.com", "vol-data"),
                        CsiVolume("lent", "ebs.csi.aws.com", "vol-hand", false),
                        BalancedService("classic", "a1.elb.example.com"),
                        BalancedService("net", "n1.elb.example.com")};
  const auto classic = [](const std::string& name) {
    return json{{"LoadBalancerName", name},
                {"DNSName", name + ".ELB.example.com"},
                {"AvailabilityZones", {"us-east-2a"}},
                {"SecurityGroups", {"sg-" + name}}};
  };
  const std::vector<json> listings = {
      AwsReservations({AwsInstance("i-1", ours, "sg-office"), AwsInstance("i-2", theirs),
                       Set(AwsInstance("i-3", ours), "/State/Name", "terminated")}),
      {{"Volumes",
        {AwsVolume("vol-root-i-1"), AwsVolume("vol-data"), AwsVolume("vol-hand"),
         AwsVolume("vol-theirs", theirs), AwsVolume("vol-nobodys")}}},
      {{"SecurityGroups",
        {AwsGroup("sg-office", "office"), AwsGroup("sg-a1", "k8s-elb-a1"),
         AwsGroup("sg-node", "dev")}}},
      {{"LoadBalancerDescriptions", {classic("a1"), classic("b2")}}},
      {{"LoadBalancers", One({{"LoadBalancerArn", arn},
                              {"LoadBalancerName", "n1"},
                              {"DNSName", "n1.elb.example.com"}})}},
      {{"TagDescriptions",
        {{{"LoadBalancerName", "a1"}, {"Tags", json::array()}},
         {{"ResourceArn", arn}, {"Tags", json::array()}}}}}};
  EXPECT_THAT(
      Reported(Leaks("AWS", objects, listings)),
      ElementsAre("deny will-leak vol-data", "deny will-leak vol-hand", "deny will-leak sg-office",
                  "deny will-leak sg-a1", "deny will-leak a1", "deny will-leak n1"));
  const std::string ec2 = "aws ec2 create-tags --region us-east-2 --resources ";
  const std::string tag = " --tags Key=" + kAwsOwned + ",Value=";
  EXPECT_THAT(
      Commands(Leaks("AWS", objects, listings, "script")),
      ElementsAre(ec2 + "vol-data" + tag + "owned", ec2 + "vol-hand" + tag + "shared",
                  ec2 + "sg-office" + tag + "shared", ec2 + "sg-a1" + tag + "owned",
                  "aws elb add-tags --region us-east-2 --load-balancer-names a1" + tag + "owned",
                  "aws elbv2 add-tags --region us-east-2 --resource-arns " + arn + tag + "owned"));
  EXPECT_THAT(Leaks("AWS", objects, {listings[3]}),
              Exits(2, "the tags are in no listing; add the output of `aws resourcegroup"));
}

TEST(LeaksOnAws, TheLegacyTagDoesNotCountAndSharedIsDeliberate) {
  const auto judge = [](const json& instance) {
    return Leaks("AWS", One(AwsMachine("i-1")), {AwsReservations(One(instance)), kNodeGroup});
  };
  EXPECT_THAT(judge(AwsInstance("i-1", {{"KubernetesCluster", kId}})), Exits(1, "legacy tag"));
  // It is no leak, but it holds the cluster's group.
  EXPECT_THAT(Reported(judge(AwsInstance("i-1", {{kAwsOwned, "shared"}}))),
              ElementsAre("deny will-block sg-node"));
  EXPECT_THAT(judge(Set(AwsInstance("i-1", {{kAwsOwned, "owned"}}), "/Placement/AvailabilityZone",
                        "eu-west-1a")),
              Exits(1, "where destroy does not look"));
}

TEST(LeaksOnAws, OwnedIsNeverRunForWhatTheClusterMayNotHaveMade) {
  const json node =
      Set(Named("v1", "Node", "", "by-hand"), "/spec/providerID", "aws:///us-east-2a/i-1");
  const json kept = Set(CsiVolume("kept", "ebs.csi.aws.com", "vol-1"),
                        "/spec/persistentVolumeReclaimPolicy", "Retain");
  const Outcome script = Leaks("AWS", {node, kept},
                               {AwsReservations(One(AwsInstance("i-1", {}))),
                                kNodeGroup,
                                {{"Volumes", One(AwsVolume("vol-1"))}}},
                               "script");
  EXPECT_THAT(Commands(script), ElementsAre(AllOf(HasSubstr("vol-1"), HasSubstr("=shared"))));
  EXPECT_THAT(script, AllOf(Exits(1, "\n# aws ec2 create-tags"), Exits(1, "3 denials")));
}

TEST(LeaksOnAws, NothingRiskyIsRunUnasked) {
  const Tags ours = {{kAwsOwned, "owned"}};
  const json crowded =
      Set(AwsInstance("i-1", ours, "sg-node"), "/SecurityGroups/1/GroupId", "sg-office");
  const Outcome script = Leaks(
      "AWS",
      {AwsMachine("i-1"), AwsMachine("i-2"), CsiVolume("restored", "ebs.csi.aws.com", "vol-1")},
      {AwsReservations({crowded, AwsInstance("i-2", ours, "sg-rds")}),
       {{"Volumes", One(AwsVolume("vol-1", {{"kubernetes.io/cluster/old", "owned"}}))}},
       {{"SecurityGroups",
         {AwsGroup("sg-node", "prod-x7k2p-node", ours), AwsGroup("sg-office", "office"),
          AwsGroup("sg-rds", "prod-x7k2p-rds-access")}},
        {"Vpcs", One({{"VpcId", "vpc-1"}})}}},
      "script");
  EXPECT_THAT(script, AllOf(Exits(1, "4 denials"), Exits(1, "stops syncing classic balancers")));
  EXPECT_THAT(Commands(script), IsEmpty());
}

TEST(LeaksOnGcp, ADiskIsTheClustersOnlyByTheNamesThatGcpGives) {
  json instance = GcpInstance("db", {{kMark, "owned"}});
  instance["metadata"]["items"][0] = {{"key", "startup-script"},
                                      {"value", "apiVersion: v1\n" + Machine().dump()}};
  for (const std::string disk : {"db-1", "db-customer-data"}) {
    instance["disks"].push_back({{"source", "zones/us-central1-a/disks/" + disk}});
  }
  EXPECT_THAT(
      Commands(Leaks("GCP", One(GcpMachine("db")),
                     {One(instance), {GcpDisk("db-1"), GcpDisk("db-customer-data")}}, "script")),
      ElementsAre(HasSubstr("=owned"), HasSubstr("=shared")));
}

TEST(Leaks, TheListCommandsNameTheClustersRegion) {
  EXPECT_THAT(Clustermark({"leaks", "--infrastructure", "-"}, Infrastructure(kId, "AWS").dump()),
              Exits(0, "aws ec2 describe-volumes --region us-east-2 --output json"));
}

TEST(Leaks, AHostileNameStaysOneWordOfTheScript) {
  const Scratch folder;
  const std::string name = "a'; touch made; $(touch made)";
  const Outcome script =
      Leaks("GCP", {GcpMachine(name), GcpMachine("--flag"), GcpMachine("b\ntouch made")},
            {{GcpInstance(name), GcpInstance("--flag"), GcpInstance("b\ntouch made")}}, "script");
  EXPECT_EQ(MustRun({"env", "-C", folder.Path(), "sh"}, "gcloud() { echo \"$4\"; }\n" + script.out),
            name + "\n");
  EXPECT_TRUE(std::filesystem::is_empty(folder.Path()));
}

TEST(Leaks, BadListingsAreNamed) {
  const json machines = One(AwsMachine("i-1"));
  EXPECT_THAT(Leaks("AWS", machines, {"INSTANCES i-1"}),
              Exits(2, "aws ec2 describe-instances --region"));
  EXPECT_THAT(Leaks("AWS", machines, {One(GcpInstance("a"))}),
              Exits(2, "but the cluster is on AWS"));
  EXPECT_THAT(Leaks("AWS", machines, {{{"Volumes", json::array()}, {"NextToken", "x"}}}),
              Exits(2, "one page"));
  EXPECT_THAT(Leaks("AWS", json::array(), {{{"Volumes", One(AwsVolume("v"))}}}),
              Exits(2, "holds no Machine"));
}

TEST(Leaks, WarnModeSoftensOnlyCheck) {
  const Scratch folder;
  const Arguments common = {
      folder.Write("dump.json",
                   ListOf({Infrastructure(), Labelled(GcpMachine("a"), kLabel, kWrongId)}).dump()),
      "--config", folder.Write("config.yaml", "mode: warn"), "--infrastructure-name", kId};
  const std::string listing = folder.Write("instances.json", One(GcpInstance("a")).dump());
  EXPECT_THAT(Clustermark(Arguments{"leaks"} + common + Arguments{"--inventory", listing}),
              Exits(1, "1 denial"));
  EXPECT_THAT(Clustermark(Arguments{"audit"} + common), Exits(1, "1 denial"));
  EXPECT_THAT(Clustermark(Arguments{"mutate"} + common), Exits(1, "[cluster-id]"));
  EXPECT_THAT(Clustermark(Arguments{"check"} + common), Exits(0, "0 denials"));
}

TEST(Leaks, WhatIsInUseButCannotBeJudgedIsNeverClean) {
  const json instances = AwsReservations(One(AwsInstance("i-1", {{kAwsOwned, "owned"}})));
  EXPECT_THAT(Leaks("AWS", One(AwsMachine("i-1")), {instances}),
              AllOf(Exits(2, "in no listing: sg-node (Machine"),
                    Exits(2, "`aws ec2 describe-security-groups --region")));
  const json service =
      Set(BalancedService("web", ""), "/status/loadBalancer/ingress/0", {{"ip", "192.0.2.1"}});
  EXPECT_THAT(Leaks("AWS", {AwsMachine("i-1"), service}, {instances, kNodeGroup}),
              Exits(2, "in no listing: 192.0.2.1 (Service default/web)"));
}

TEST(Leaks, PrintsNoCommandThatWouldMarkAnotherClustersWorkers) {
  const Scratch folder;
  const Arguments leaks = {"leaks",
                           "-o",
                           "script",
                           "--infrastructure",
                           folder.Write("metadata.json", R"({"infraID": "dead-b2c8d"})"),
                           "--inventory",
                           folder.Write("instances.json", One(GcpInstance("a")).dump()),
                           "--",
                           "-"};
  for (const json& dump : {ListOf({Infrastructure(), GcpMachine("a")}), GcpMachine("a")}) {
    const Outcome outcome = Clustermark(leaks, dump.dump());
    EXPECT_THAT(outcome, AllOf(Exits(2, "\"dead-b2c8d\""), Exits(2, "\"prod-x7k2p\"")));
    EXPECT_EQ(outcome.out, "");
  }
}

TEST(Leaks, NeitherAStaleMetadataFileNorSilenceConfirmsAnId) {
  const Scratch folder;
  const Arguments leaks = {"leaks",
                           "-o",
                           "script",
                           folder.Path("dump"),
                           "--infrastructure",
                           folder.Write("dump/metadata.json", R"({"infraID": "dead-b2c8d"})"),
                           "--inventory",
                           folder.Write("disks.json", One(GcpDisk("pvc-1")).dump())};
  folder.Write(
      "dump/pv.json",
      CsiVolume("data", "pd.csi.storage.gke.io", "zones/us-central1-a/disks/pvc-1").dump());
  const Outcome script = Clustermark(leaks);
  EXPECT_THAT(script, Exits(1, "\n# gcloud compute disks add-labels pvc-1"));
  EXPECT_THAT(Commands(script), IsEmpty());

  folder.Write("dump/machine.json", GcpMachine("a").dump());
  EXPECT_THAT(Clustermark(leaks), Exits(2, R"(the Machines are labelled "prod-x7k2p")"));
  EXPECT_THAT(Clustermark({"audit", folder.Path("dump")}), Exits(2, "hold no cluster id"));
}

TEST(Leaks, NoFileIsSilentlyLeftOut) {
  const Scratch folder;
  const std::string dump =
      folder.Write("dump.json", ListOf({Infrastructure(), GcpMachine("a")}).dump());
  const std::string listing = folder.Write("instances.json", One(GcpInstance("a")).dump());
  EXPECT_THAT(Clustermark({"leaks", dump, listing}), Exits(1, "1 denial"));
  EXPECT_THAT(Clustermark({"leaks", "--inventory", folder.Path()}), Exits(1, "1 denial"));
  EXPECT_THAT(Clustermark({"leaks", dump, "--inventory", listing, folder.Write("disks.json", "")}),
              Exits(2, "disks.json: error: this is empty"));
}

TEST(Leaks, WithoutAListingItSaysWhatDestroyMatches) {
  for (const std::string& platform : PlatformNames()) {
    const Outcome outcome =
        Clustermark({"leaks", "--infrastructure-name", kId, "--platform", platform});
    EXPECT_THAT(outcome, Exits(0, "On " + platform + ", destroy matches"));
    EXPECT_THAT(outcome.out, Not(testing::AnyOf(HasSubstr("<id>"), HasSubstr("no destroyer"))));
  }
}

TEST(Leaks, StrictDoesNotPassWithoutListings) {
  const Arguments leaks = {"leaks", "--infrastructure-name", kId, "--platform", "AWS"};
  EXPECT_THAT(Clustermark(leaks), Exits(0, "aws ec2"));
  EXPECT_THAT(Clustermark(leaks + Arguments{"--strict"}), Exits(2, "needs --inventory"));
}

}  // namespace
}  // namespace clustermark::test
