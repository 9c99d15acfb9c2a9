// The fates on Google Cloud, and the findings that follow from them.
#include "tests/support/listings.h"
#include "tests/support/test.h"

namespace clustermark::test::forecast_gcp_test {
namespace {

const std::string kProject = "https://www.googleapis.com/compute/v1/projects/prod-project/";
const std::string kRegion = "regions/us-central1";
const std::string kBalancer = "a0123456789abcdef0123456789abcde";
const std::string kWorker = "prod-x7k2p-worker-a";

json Item(const std::string& kind, const std::string& place, const std::string& name,
          json fields = json::object()) {
  fields.update({{"kind", "compute#" + kind},
                 {"name", name},
                 {"selfLink", fmt::format("{}{}/{}s/{}", kProject, place, kind, name)}});
  return fields;
}

json Bucket(const std::string& name) {
  return {{"name", name}, {"storage_url", "gs://" + name + "/"}};
}

Outcome Forecast(json objects, json items, const std::string& format = "json") {
  objects.push_back(GcpMachine(kWorker));
  items.push_back(GcpInstance(kWorker));
  return Leaks("GCP", objects, {items}, format);
}

json AddressedService() {
  return Set(BalancedService("web", ""), "/status/loadBalancer/ingress/0", {{"ip", "192.0.2.1"}});
}

TEST(ForecastOnGcp, AServiceWithOnlyAnAddressIsFollowedOrNamed) {
  EXPECT_THAT(Forecast(One(AddressedService()), {}),
              AllOf(Exits(2, "192.0.2.1 (Service default/web)"),
                    Exits(2, "gcloud compute forwarding-rules list")));
  const auto balancer = [](const std::string& member) {
    return json{
        Item("forwardingRule", kRegion, kBalancer,
             {{"IPAddress", "192.0.2.1"},
              {"target", kProject + kRegion + "/targetPools/" + kBalancer}}),
        Item("targetPool", kRegion, kBalancer,
             {{"instances", {kProject + "zones/us-central1-a/instances/" + member}}}),
        Item("firewall", "global", "k8s-fw-" + kBalancer, {{"targetTags", {"prod-x7k2p-worker"}}})};
  };
  EXPECT_THAT(Forecast(One(AddressedService()), balancer(kWorker)), Exits(0, "4 checked"));
  EXPECT_THAT(Forecast(One(AddressedService()), balancer("stranger")),
              AllOf(Exits(1, "2 denials"), Exits(1, "Delete Service default/web before destroy")));
}

TEST(ForecastOnGcp, ASuppliedZoneSurvivesButLosesItsRecords) {
  const json items = {GcpInstance(kWorker),
                      {{"kind", "dns#managedZone"},
                       {"name", "supplied"},
                       {"dnsName", "prod.example.com."},
                       {"visibility", "private"}}};
  const auto forecast = [&](const std::string& domain) {
    const json metadata = {{"infraID", kId},
                           {"gcp", {{"projectID", "prod-project"}, {"privateZoneDomain", domain}}}};
    return Leaks("GCP", One(GcpMachine(kWorker)), {items, metadata});
  };
  const Outcome supplied = forecast("prod.example.com.");
  EXPECT_EQ(Fates(supplied)["supplied"], "survives");
  EXPECT_THAT(supplied,
              Exits(0, "ManagedZone supplied survives, but destroy deletes every record"));
  EXPECT_THAT(forecast("other.example.com.").out, Not(HasSubstr("every record")));
}

TEST(ForecastOnGcp, AFirewallThatSurvivesHoldsTheNetwork) {
  const json network = {{"network", kProject + "global/networks/prod-x7k2p-network"}};
  const Outcome outcome = Forecast({}, {Item("network", "global", "prod-x7k2p-network"),
                                        Item("firewall", "global", "office", network),
                                        Item("firewall", "global", "prod-x7k2p-api", network),
                                        Item("route", "global", "default-route-1", network)});
  EXPECT_THAT(Reported(outcome), ElementsAre("deny will-block prod-x7k2p-network"));
  EXPECT_THAT(outcome, Exits(1, "in use by Firewall office, which survives"));
}

TEST(ForecastOnGcp, LabelsSaveNoSnapshotOrRegionalDiskFromLeaking) {
  const json marked = {{"labels", {{kMark, "owned"}}}};
  const json items = {Item("snapshot", "global", "nightly", marked),
                      Item("disk", kRegion, "replicated", marked)};
  EXPECT_THAT(Reported(Forecast({}, items)),
              ElementsAre("deny will-leak nightly", "deny will-leak replicated"));
  EXPECT_THAT(Commands(Forecast({}, items, "script")), IsEmpty());
}

TEST(ForecastOnGcp, AStrangerWithThePrefixIsCollateral) {
  const Outcome outcome =
      Forecast({}, {Bucket("prod-x7k2p-backups"), Bucket("prod-x7k2p-image-registry-1"),
                    Bucket("prod-oidc"), GcpInstance("prod-x7k2p-bastion")});
  EXPECT_THAT(Reported(outcome), ElementsAre("deny collateral prod-x7k2p-backups",
                                             "deny collateral prod-x7k2p-bastion"));
  EXPECT_THAT(outcome, Exits(1, "ccoctl gcp delete --name prod "));
}

TEST(ForecastOnGcp, AProtectedInstanceBlocksAndAFilestoreCanBeLabelled) {
  const json share =
      CsiVolume("share", "filestore.csi.storage.gke.io", "modeInstance/us-central1-a/pvc-1/vol1");
  const json items = {Set(GcpInstance("db", {{kMark, "owned"}}), "/deletionProtection", true),
                      {{"name", "projects/prod-project/locations/us-central1-a/instances/pvc-1"}}};
  EXPECT_THAT(Reported(Forecast({share, GcpMachine("db")}, items)),
              ElementsAre("deny will-block db", "deny will-leak pvc-1"));
  EXPECT_THAT(Commands(Forecast({share, GcpMachine("db")}, items, "script")),
              ElementsAre(StartsWith("gcloud filestore instances update pvc-1 ")));
}

TEST(ForecastOnGcp, AVolumeIsFollowedToItsBucket) {
  const json kept = Set(CsiVolume("kept", "gcsfuse.csi.storage.gke.io", "prod-x7k2p-data", false),
                        "/spec/persistentVolumeReclaimPolicy", "Retain");
  EXPECT_THAT(Forecast(One(kept), One(Bucket("prod-x7k2p-data"))),
              Exits(1, "is meant to be kept by PersistentVolume kept"));
}

TEST(ForecastOnGcp, ACopyThatIsNamedAfterTheClustersOwnIsCollateral) {
  const json items = {Bucket("prod-x7k2p-etcd-backups"), GcpDisk("prod-x7k2p-master-0"),
                      GcpDisk("prod-x7k2p-master-0-before-upgrade")};
  EXPECT_THAT(Reported(Forecast({}, items)),
              ElementsAre("deny collateral prod-x7k2p-etcd-backups",
                          "deny collateral prod-x7k2p-master-0-before-upgrade"));
}

TEST(ForecastOnGcp, AFirewallThatServesOthersTooIsCollateral) {
  const auto targeting = [](const Arguments& tags) {
    return Forecast({}, One(Item("firewall", "global", "allow-ssh", {{"targetTags", tags}})));
  };
  EXPECT_THAT(targeting({"prod-x7k2p-worker", "payments"}),
              Exits(1, "take the cluster's tags out of its targets"));
  EXPECT_THAT(targeting({"payments"}), Exits(0));
  EXPECT_THAT(targeting({"prod-x7k2p-worker"}), Exits(0));
}

TEST(ForecastOnGcp, APeeringsRouteGoesWithItsNetwork) {
  json route = {{"network", kProject + "global/networks/prod-x7k2p-network"}};
  const auto forecast = [&] {
    return Forecast({}, {Item("network", "global", "prod-x7k2p-network"),
                         Item("route", "global", "peering-route-1", route)});
  };
  EXPECT_THAT(Reported(forecast()), ElementsAre("deny collateral peering-route-1"));
  route["nextHopPeering"] = "filestore-peer-1";
  EXPECT_THAT(forecast(), Exits(0));
}

TEST(ForecastOnGcp, ARoutersReservedAddressLeaksAndItsOwnGoes) {
  const json used = {{"users", {kProject + kRegion + "/routers/prod-x7k2p-router"}}};
  const Outcome outcome = Forecast(
      {}, {Item("router", kRegion, "prod-x7k2p-router"), Item("address", kRegion, "egress", used),
           Item("address", kRegion, "nat-auto-ip-1", Set(used, "/purpose", "NAT_AUTO"))});
  EXPECT_THAT(Reported(outcome), ElementsAre("deny will-leak egress"));
  EXPECT_EQ(Fates(outcome)["nat-auto-ip-1"], "deleted");
}

TEST(ForecastOnGcp, AnEmptyListingProvesNothing) {
  const Scratch folder;
  const auto forecast = [&](const std::string& network) {
    folder.Write("instances.json", One(Set(GcpInstance(kWorker), "/networkInterfaces/0/network",
                                           kProject + "global/networks/" + network))
                                       .dump());
    return Clustermark({"leaks", "--inventory", folder.Path()});
  };
  folder.Write("dump.json", ListOf({Infrastructure(), GcpMachine(kWorker)}).dump());
  folder.Write("networks.json", "[]");
  EXPECT_THAT(forecast("prod-x7k2p-network"),
              Exits(2, "in no listing: networks/prod-x7k2p-network"));
  EXPECT_THAT(forecast("supplied"), Exits(0, "firewalls, networks, subnetworks"));
}

}  // namespace
}  // namespace clustermark::test::forecast_gcp_test
