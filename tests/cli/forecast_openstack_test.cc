// The fates on OpenStack, and the clusters that a project's listings show.
#include "tests/support/listings.h"
#include "tests/support/test.h"

namespace clustermark::test::forecast_openstack_test {
namespace {

const json kTags = {"openshiftClusterID=prod-x7k2p"};
const json kMetadata = {{"openshiftClusterID", kId}};
const json kCsi = {{"cinder.csi.openstack.org/cluster", kId}};
const std::string kWorker = "prod-x7k2p-worker-0-a";

// Each resource's id is `id-` and its name.
json Row(const std::string& name, json columns) {
  columns.update({{"ID", "id-" + name}, {"Name", name}});
  return columns;
}

json Server(const std::string& name, const json& properties = kMetadata) {
  return Row(name, {{"Networks", {{"machines", {"10.0.0.5"}}}}, {"Properties", properties}});
}

json Volume(const std::string& name, const json& properties = json::object()) {
  return Row(name, {{"Size", 10}, {"Attached to", json::array()}, {"Properties", properties}});
}

json Snapshot(const std::string& name, const std::string& volume, const json& properties) {
  return Row(name, {{"Size", 10},
                    {"Description", nullptr},
                    {"Created At", "2026-01-01T00:00:00.000000"},
                    {"Volume", "id-" + volume},
                    {"Properties", properties}});
}

json Network(const json& tags) {
  return Row("machines", {{"Subnets", {"id-nodes"}}, {"Tags", tags}});
}

json Port(const std::string& name, const std::string& ip, const json& tags = json::array()) {
  return Row(name, {{"Fixed IP Addresses", One({{"subnet_id", "id-nodes"}, {"ip_address", ip}})},
                    {"Device Owner", "compute:nova"},
                    {"Tags", tags}});
}

json Balancer(const std::string& name) {
  return {{"id", "id-" + name}, {"name", name}, {"vip_address", "10.0.0.9"}};
}

json Shown(json balancer, const std::string& description) {
  balancer.update(
      {{"description", description}, {"vip_port_id", "id-vip"}, {"vip_network_id", "id-machines"}});
  return balancer;
}

json Worker() {
  return Set(Machine(kId, "OpenStack", kWorker), "/spec/providerID", "openstack:///id-" + kWorker);
}

Outcome Forecast(json objects, std::vector<json> listings, const std::string& format = "json") {
  objects.push_back(Worker());
  listings.push_back(One(Server(kWorker)));
  return Leaks("OpenStack", objects, listings, format);
}

json VolumeOn(const std::string& name) {
  return CsiVolume(name, "cinder.csi.openstack.org", "id-" + name);
}

TEST(ForecastOnOpenStack, EachKindLeaksWithoutItsOwnMarkAndTheScriptSetsThat) {
  const json objects = {Worker(), VolumeOn("data")};
  const std::vector<json> listings = {
      One(Server(kWorker, json::object())), One(Volume("data", kMetadata)),
      One(Port(kWorker + "-0", "10.0.0.5")), One(Network(json::array()))};
  EXPECT_THAT(Reported(Leaks("OpenStack", objects, listings)),
              ElementsAre("deny will-leak " + kWorker, "deny will-leak data",
                          "deny will-leak " + kWorker + "-0"));
  EXPECT_THAT(
      Commands(Leaks("OpenStack", objects, listings, "script")),
      ElementsAre(
          "openstack server set --property openshiftClusterID=prod-x7k2p id-" + kWorker,
          "openstack volume set --property cinder.csi.openstack.org/cluster=prod-x7k2p id-data",
          "openstack port set --tag openshiftClusterID=prod-x7k2p id-" + kWorker + "-0"));
  EXPECT_THAT(Forecast(One(VolumeOn("data")),
                       {One(Volume("data", kCsi)), One(Port(kWorker + "-0", "10.0.0.5", kTags))}),
              Exits(0, "0 denials"));
}

TEST(ForecastOnOpenStack, AForeignSnapshotOrServerBlocksAVolume) {
  const json volume = Volume("data", kCsi);
  EXPECT_THAT(Forecast({}, {One(volume), One(Snapshot("nightly", "data", json::object()))}),
              Exits(1, "Before destroy, delete Snapshot nightly"));
  EXPECT_THAT(Forecast({}, {One(volume), One(Snapshot("nightly", "data", kCsi))}),
              Exits(0, "0 denials"));
  const json attached = One(Set(volume, "/Attached to", One({{"server_id", "id-backup"}})));
  EXPECT_EQ(Fates(Forecast({}, {attached}))["data"], "blocks");
  EXPECT_EQ(Fates(Forecast({}, {attached, One(Server("backup", json::object()))}))["data"],
            "blocks");
}

TEST(ForecastOnOpenStack, StrangersInTheNetworkOrWithTheIdInTheirTextAreCollateral) {
  const Outcome outcome = Forecast(
      {},
      {One(Network(kTags)), One(Port("printer", "10.0.0.7")), One(Volume("prod-x7k2p2-archive")),
       Set(Shown(Balancer("portal"), "in front of prod-x7k2p"), "/vip_network_id", "x")});
  EXPECT_THAT(Reported(outcome),
              ElementsAre("deny collateral printer", "deny collateral prod-x7k2p2-archive",
                          "deny collateral portal"));
}

TEST(ForecastOnOpenStack, OnlyAServicesBalancerIsClearedFromTheNetwork) {
  const auto with = [](const std::string& description) {
    return Fates(Forecast({}, {One(Network(kTags)), Shown(Balancer("web"), description)}));
  };
  EXPECT_EQ(with("Kubernetes external service a/b from cluster kubernetes")["web"], "deleted");
  EXPECT_EQ(with("made by hand")["machines"], "blocks");
}

TEST(ForecastOnOpenStack, AServiceNeedsItsBalancersDescriptionAndLeaksItsAddress) {
  const json service =
      One(Set(BalancedService("web", ""), "/status/loadBalancer/ingress/0", {{"ip", "192.0.2.1"}}));
  const json balancer = Balancer("kube_service_prod-x7k2p_default_web");
  const std::string text = "Kubernetes external service default/web from cluster prod-x7k2p";
  const json address = One({{"ID", "id-address"},
                            {"Floating IP Address", "192.0.2.1"},
                            {"Port", "id-vip"},
                            {"Description", "Floating IP for " + text},
                            {"Tags", json::array()}});
  EXPECT_THAT(Forecast(service, {One(balancer), address}), Exits(2, "openstack loadbalancer show"));
  EXPECT_THAT(
      Commands(Forecast(service, {One(balancer), Shown(balancer, text), address}, "script")),
      ElementsAre("openstack floating ip set --tag openshiftClusterID=prod-x7k2p id-address"));
}

TEST(ForecastOnOpenStack, AnOlderClientsTextsAreReadAndAShortListingIsRefused) {
  const auto with = [](const json& server) {
    return Leaks("OpenStack", One(Worker()), {One(server)});
  };
  EXPECT_THAT(with(Server(kWorker, "Name='a', openshiftClusterID='prod-x7k2p'")),
              Exits(0, "0 denials"));
  EXPECT_THAT(with(With(Server(kWorker), R"({"Properties": null})")), Exits(2, "--long"));
  EXPECT_THAT(Forecast({}, {One(Row("share", {{"Size", 1}, {"Share Proto", "NFS"}}))}),
              Exits(2, "not the whole JSON output of a list command"));
}

TEST(OrphansOnOpenStack, MarksAndNamesGiveTheCluster) {
  const json old = {{"cinder.csi.openstack.org/cluster", "old-b2c4d"}};
  const std::vector<json> listings = {
      One(Server("prod-x7k2p-master-0")),
      {Volume("pvc-1", old), Volume("old-b2c4d-master-0-root"), Volume("other"),
       Volume("pvc-2", {{"cinder.csi.openstack.org/cluster", "kubernetes"}})},
      One(Snapshot("nightly", "pvc-1", json::object()))};
  const Outcome outcome = Orphans(listings);
  EXPECT_THAT(States(outcome), ElementsAre(Pair("kubernetes", "unsure"),
                                           Pair("old-b2c4d", "orphaned"), Pair(kId, "live")));
  EXPECT_THAT(Leftovers(outcome, "old-b2c4d"),
              ElementsAre(Pair("old-b2c4d-master-0-root", "deleted"), Pair("pvc-1", "blocks")));
  EXPECT_EQ(json::parse(Orphans(listings, {"--id", "old-b2c4d", "--cloud", "lab", "-o", "metadata"})
                            .out)["openstack"],
            json({{"cloud", "lab"}, {"identifier", {{"openshiftClusterID", "old-b2c4d"}}}}));
}

TEST(OrphansOnOpenStack, ABalancersDescriptionGivesItsCluster) {
  const std::vector<json> listings = {One(Server("stranger", json::object())),
                                      Shown(Balancer("api"), "The API of prod-x7k2p, by hand")};
  EXPECT_THAT(Leftovers(Orphans(listings, {"--id", kId, "-o", "json"}), kId),
              ElementsAre(Pair("api", "deleted")));
}

TEST(OrphansOnOpenStack, AListingWithoutMarksIsUnchecked) {
  const json volume = With(Volume("pvc-1"), R"({"Properties": null})");
  EXPECT_THAT(Orphans({One(Server("prod-x7k2p-master-0")), One(volume)}, {}),
              Exits(0, "unchecked: cannot tell the cluster of Volume pvc-1"));
}

TEST(OrphansOnOpenStack, AnEmptyListingIsKnownByItsFilesName) {
  const auto with_empty = [](const std::string& name) {
    const Scratch folder;
    folder.Write("volumes.json", One(Volume("pvc-1", kCsi)).dump());
    folder.Write(name, "[]");
    return Clustermark({"orphans", "--inventory", folder.Path()});
  };
  EXPECT_THAT(with_empty("servers.json"), Exits(1, "1 orphaned"));
  EXPECT_THAT(with_empty("openstack_server_list.json"), Exits(1, "1 orphaned"));
  EXPECT_THAT(with_empty("server-group-list.json"), Exits(2, "> servers.json"));
}

}  // namespace
}  // namespace clustermark::test::forecast_openstack_test
