// `leaks --collect` with AWS's real command line on an emulator, and with a gcloud that fails.
#include <regex>

#include "base/text.h"
#include "tests/support/listings.h"
#include "tests/support/test.h"

namespace clustermark::test {
namespace {

// Each line that it prints is an id: of the instance, of two volumes, and the balancer's host name.
constexpr const char* kBuildAccount = R"sh(set -eu
own='Key=kubernetes.io/cluster/prod-x7k2p,Value=owned'
get() { aws "${@:2}" --output text --query "$1"; }
subnet=$(get 'Subnets[0].SubnetId' ec2 describe-subnets)
get 'Instances[0].InstanceId' ec2 run-instances --image-id ami-12c6146b --subnet-id "$subnet"
get VolumeId ec2 create-volume --size 5 --availability-zone us-east-2a
get VolumeId ec2 create-volume --size 7 --availability-zone us-east-2a \
  --tag-specifications "ResourceType=volume,Tags=[{$own},{Key=sigs.k8s.io/cluster-api-provider-aws/cluster/prod-x7k2p,Value=owned}]"
read -r arn host vpc < <(get 'LoadBalancers[0].[LoadBalancerArn,DNSName,VpcId]' \
  elbv2 create-load-balancer --name web --type network --subnets "$subnet")
echo "$host"
group=$(get 'TargetGroups[0].TargetGroupArn' elbv2 create-target-group --name targets \
  --protocol TCP --port 80 --vpc-id "$vpc")
aws elbv2 create-listener --load-balancer-arn "$arn" --protocol TCP --port 80 \
  --default-actions "Type=forward,TargetGroupArn=$group" >/dev/null
)sh";

TEST(CollectOnAws, TheScriptClearsWhatTheForecastFound) {
  const std::string tools = clustermark::Environment("CLUSTERMARK_CLOUD_TOOLS");
  if (tools.empty()) GTEST_SKIP() << "only ./dev test fetches aws and moto";
  const Scratch folder;
  const Process moto({{tools + "/moto_server", "-H", "127.0.0.1", "-p", "0"},
                      {"MOTO_EC2_LOAD_DEFAULT_AMIS=false"}});
  std::string log;
  std::smatch endpoint;
  ASSERT_TRUE(Eventually(
      [&] {
        log = moto.Errors();
        return std::regex_search(log, endpoint, std::regex(R"((http://127\.0\.0\.1:\d+)\D)"));
      },
      120s))
      << log;
  const Arguments environment = {"PATH=" + tools + ":" + clustermark::Environment("PATH"),
                                 "AWS_ENDPOINT_URL=" + endpoint.str(1),
                                 "AWS_ACCESS_KEY_ID=dummy",
                                 "AWS_SECRET_ACCESS_KEY=dummy",
                                 "AWS_EC2_METADATA_DISABLED=true",
                                 "AWS_DEFAULT_REGION=us-east-2",
                                 "AWS_CONFIG_FILE=/dev/null",
                                 "AWS_SHARED_CREDENTIALS_FILE=/dev/null",
                                 "HOME=" + folder.Path(),
                                 "no_proxy=127.0.0.1"};
  const Strings ids = Split(Trim(MustRun({"bash", "-c", kBuildAccount}, "", environment)), '\n') |
                      std::ranges::to<Strings>();
  ASSERT_EQ(ids.size(), 4);
  const std::string dump =
      folder.Write("dump.json", ListOf({Infrastructure(kId, "AWS"), AwsMachine(ids[0]),
                                        CsiVolume("data", "ebs.csi.aws.com", ids[1]),
                                        Set(CsiVolume("kept", "ebs.csi.aws.com", ids[2]),
                                            "/spec/persistentVolumeReclaimPolicy", "Retain"),
                                        BalancedService("web", ids[3])})
                                    .dump());
  const Arguments collect = {
      kBinary, "leaks", dump, "-o", "json", "--collect", folder.Path("cloud")};

  EXPECT_THAT(Reported(Execute(collect, "", environment)),
              UnorderedElementsAre("deny will-leak " + ids[0], "deny will-leak " + ids[1],
                                   "deny collateral " + ids[2], "deny will-leak web",
                                   "deny will-leak targets"));
  MustRun({"sh"},
          Clustermark({"leaks", dump, "-o", "script", "--inventory", folder.Path("cloud")}).out,
          environment);
  const Outcome after = Execute(collect, "", environment);
  EXPECT_THAT(after, Exits(0, "0 denials"));
  EXPECT_EQ(Fates(after)[ids[2]], "survives");
  EXPECT_EQ(Fates(after)["targets"], "deleted");
}

class CollectOnGcp : public testing::Test {
 protected:
  // `disks` is what the stand-in for gcloud does for that one listing.
  Outcome Collect(const std::string& disks) const {
    const std::string script = folder.Write(
        "bin/gcloud", fmt::format("#!/bin/sh\ncase \"$1 $2\" in\n'compute instances') echo "
                                  "'{}';;\n'compute disks') {};;\n*) echo '[]';;\nesac\n",
                                  One(GcpInstance("prod-x7k2p-a")).dump(), disks));
    std::filesystem::permissions(script, std::filesystem::perms::owner_all);
    return Execute(collect, "", {"PATH=" + folder.Path("bin")});
  }

  const Scratch folder;
  const std::string dump =
      folder.Write("dump.json", ListOf({Infrastructure(), GcpMachine("prod-x7k2p-a")}).dump());
  const Arguments collect = {kBinary, "leaks", dump, "--collect", folder.Path("cloud")};
  const Arguments reread = {"leaks", dump, "--inventory", folder.Path("cloud")};
};

TEST_F(CollectOnGcp, AMissingProgramIsNamed) {
  EXPECT_THAT(Execute(collect, "", {"PATH=" + folder.Path("bin")}),
              Exits(2, "gcloud cannot be run"));
  EXPECT_TRUE(std::filesystem::is_empty(folder.Path("cloud")));
}

TEST_F(CollectOnGcp, AFailedListingFailsLaterRunsTooAndKeepsTheEarlierOne) {
  const std::string disks = One(GcpDisk("old")).dump();
  ASSERT_THAT(Collect("echo '" + disks + "'"), Exits(0, "2 checked"));
  EXPECT_THAT(Collect("echo 'WARNING: Some requests did not succeed.' >&2; echo '[]'"),
              Exits(2, "did not succeed"));
  EXPECT_THAT(Collect("echo 'ERROR: denied' >&2; exit 1"),
              Exits(2, "`gcloud compute disks list --project prod-project"));
  EXPECT_THAT(Clustermark(reread), Exits(2, "ERROR: denied"));
  EXPECT_EQ(Slurp(folder.Path("cloud/disks.json")), disks + "\n");
  EXPECT_THAT(Collect("echo '[]'"), Exits(0, "1 checked"));
  EXPECT_THAT(Clustermark(reread), Exits(0, "1 checked"));
}

}  // namespace
}  // namespace clustermark::test
