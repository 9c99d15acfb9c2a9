// The fates on vSphere, and the clusters that a vCenter's listings show.
#include <regex>

#include "base/text.h"
#include "tests/support/listings.h"
#include "tests/support/test.h"

namespace clustermark::test::forecast_vsphere_test {
namespace {

const std::string kWorker = "prod-x7k2p-worker-0-a";

json Reference(const std::string& type, const std::string& value) {
  return {{"type", type}, {"value", value}};
}

json Disk(const std::string& file) {
  return {{"capacityInKB", 10 << 20}, {"backing", {{"fileName", file}}}};
}

json Vm(int number, const std::string& name, json disks = json::array()) {
  disks.push_back(Disk(fmt::format("[ds] {0}/{0}.vmdk", name)));
  return {{"self", Reference("VirtualMachine", fmt::format("vm-{}", number))},
          {"parent", Reference("Folder", "group-1")},
          {"name", name},
          {"config",
           {{"uuid", fmt::format("42aa-{}", number)},
            {"template", false},
            {"createDate", "2026-01-01T00:00:00Z"},
            {"files", {{"vmPathName", fmt::format("[ds] {0}/{0}.vmx", name)}}},
            {"hardware", {{"device", disks}}}}}};
}

json Machines(const json& machines) { return {{"virtualMachines", machines}}; }

json Volumes(const std::string& name, const std::string& cluster) {
  return {{"volume", One({{"volumeId", {{"id", "id-" + name}}},
                          {"name", name},
                          {"metadata", {{"containerCluster", {{"clusterId", cluster}}}}},
                          {"backingObjectDetails", {{"capacityInMb", 2048}}}})}};
}

json AttachedVolume(const std::string& name) {
  return One(Set(Disk("[ds] fcd/1.vmdk"), "/vDiskId/id", "id-" + name));
}

json Tagged(const std::string& tag, const Strings& references) {
  json objects;
  for (const std::string& each : references)
    objects.push_back({{"type", Split(each, ':')[0]}, {"id", Split(each, ':')[1]}});
  return One({{"tag", {{"name", tag}}}, {"object_ids", objects}});
}

json MachineOn(int number) {
  return Set(Machine(kId, "VSphere", fmt::format("m{}", number)), "/spec/providerID",
             fmt::format("vsphere://42AA-{}", number));
}

// As older releases of govc print it.
json Capitalised(const json& value) {
  json changed = value.is_object() ? json::object() : value;
  for (const auto& [key, member] : value.items()) {
    if (value.is_object())
      changed[static_cast<char>(std::toupper(key[0])) + key.substr(1)] = Capitalised(member);
    if (value.is_array()) changed[std::stoul(key)] = Capitalised(member);
  }
  return changed;
}

TEST(ForecastOnVSphere, AnUntaggedMachineLeaksInEitherSpellingAndEitherListingOfTags) {
  const json machines = Machines({Vm(1, kWorker), Vm(2, "one-off")});
  for (const json& listing : {machines, Capitalised(machines)}) {
    for (const json& tagged : {Tagged(kId, {"VirtualMachine:vm-1"}), One("VirtualMachine:vm-1")}) {
      const json objects = {MachineOn(1), MachineOn(2)};
      EXPECT_THAT(Reported(Leaks("VSphere", objects, {listing, tagged})),
                  ElementsAre("deny will-leak one-off"));
      EXPECT_THAT(
          Commands(Leaks("VSphere", objects, {listing, tagged}, "script")),
          ElementsAre("govc tags.attach -c openshift-prod-x7k2p prod-x7k2p VirtualMachine:vm-2"));
    }
  }
}

TEST(ForecastOnVSphere, WithoutTheClustersOwnTagNothingIsJudged) {
  const json machines = Machines({Vm(1, kWorker), Vm(2, "next-b2c4d-master-0")});
  EXPECT_THAT(Leaks("VSphere", One(MachineOn(1)), {machines}), Exits(2, "govc tags.attached.ls"));
  EXPECT_THAT(Leaks("VSphere", One(MachineOn(1)), {machines, One("VirtualMachine:vm-2")}),
              Exits(2, "govc tags.attached.ls"));
}

TEST(ForecastOnVSphere, AStrangerInTheFolderOrOnAVolumeBlocks) {
  const Outcome outcome =
      Leaks("VSphere", One(MachineOn(1)),
            {Machines({Vm(1, kWorker), Vm(2, "backup", AttachedVolume("pvc-1"))}),
             Volumes("pvc-1", kId), Tagged(kId, {"VirtualMachine:vm-1", "Folder:group-1"})});
  EXPECT_THAT(Reported(outcome),
              ElementsAre("deny will-block pvc-1", "deny will-block Folder:group-1"));
  EXPECT_THAT(outcome, Exits(1, "move VirtualMachine backup out of Folder"));
}

TEST(ForecastOnVSphere, ASnapshotBlocksItsVolume) {
  const json snapshot =
      With(Named("snapshot.storage.k8s.io/v1", "VolumeSnapshotContent", "", "nightly"),
           R"({"spec": {"driver": "csi.vsphere.vmware.com", "deletionPolicy": "Delete"},
               "status": {"snapshotHandle": "id-pvc-1+7"}})");
  EXPECT_THAT(Reported(Leaks("VSphere", One(snapshot), {Volumes("pvc-1", kId)})),
              ElementsAre("deny will-block pvc-1"));
}

TEST(ForecastOnVSphere, ADiskOnAMachineAndARetainedVolumeAreCollateral) {
  const json kept = Set(CsiVolume("kept", "csi.vsphere.vmware.com", "id-pvc-1"),
                        "/spec/persistentVolumeReclaimPolicy", "Retain");
  const std::vector<json> listings = {Machines(One(Vm(1, kWorker, One(Disk("[ds] db/data.vmdk"))))),
                                      Volumes("pvc-1", kId), Tagged(kId, {"VirtualMachine:vm-1"})};
  EXPECT_THAT(Reported(Leaks("VSphere", {MachineOn(1), kept}, listings)),
              ElementsAre("deny collateral [ds] db/data.vmdk", "deny collateral pvc-1"));
  EXPECT_THAT(Commands(Leaks("VSphere", {MachineOn(1), kept}, listings, "script")), IsEmpty());
}

TEST(OrphansOnVSphere, ATemplateKeepsNoClusterAliveButAnyMachineOnItsVolumeMay) {
  const json image = Set(Vm(2, "old-b2c4d-rhcos-generated"), "/config/template", true);
  const auto with = [&](const json& disks) {
    return Orphans({Machines({Vm(1, "prod-x7k2p-master-0"), image, Vm(3, "node-1", disks)}),
                    Volumes("pvc-1", "old-b2c4d"), One("VirtualMachine:vm-2")});
  };
  EXPECT_THAT(States(with(json::array())),
              ElementsAre(Pair("old-b2c4d", "orphaned"), Pair(kId, "live")));
  EXPECT_THAT(Leftovers(with(json::array()), "old-b2c4d"),
              ElementsAre(Pair("old-b2c4d-rhcos-generated", "deleted"), Pair("pvc-1", "deleted")));
  EXPECT_EQ(States(with(AttachedVolume("pvc-1")))["old-b2c4d"], "unsure");
}

TEST(OrphansOnVSphere, NoLoginIsPrintedFromAWholeOrABrokenFile) {
  const Scratch folder;
  const std::string whole = R"({"clusterName": "old", "clusterID": "1", "infraID": "old-b2c4d",
    "vsphere": {"vCenter": "vc.example.com", "username": "hidden-user", "password": "hidden-word",
    "VCenters": [{"vCenter": "vc.example.com", "username": "hidden-user", "password": "hidden-word"}]}})";
  folder.Write("cloud/machines.json", Machines(nullptr).dump());
  folder.Write("cloud/volumes.json", Volumes("pvc-1", "old-b2c4d").dump());
  const std::string dump = folder.Write("dump.json", MachineOn(1).dump());
  for (const std::string& text :
       {whole, json(whole).dump(), whole.substr(0, whole.find("-word") + 2),
        std::regex_replace(whole, std::regex("\"hidden-word\""), "*hidden-word"),
        std::regex_replace(whole, std::regex("-word"), R"(\q-word)")}) {
    const std::string file = folder.Write("metadata.json", text);
    for (const Arguments& command :
         {Arguments{"orphans", "-o", "metadata", "--infrastructure"},
          Arguments{"orphans", "-o", "json", "--inventory"}, Arguments{"orphans", "--live-from"},
          Arguments{"leaks", dump, "--infrastructure"}}) {
      const Outcome outcome =
          Clustermark(command + Arguments{file, "--inventory", folder.Path("cloud")});
      EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("hidden"))) << text;
    }
  }
  EXPECT_THAT(
      Clustermark({"orphans", "-o", "metadata", "--infrastructure",
                   folder.Write("metadata.json", whole), "--inventory", folder.Path("cloud")}),
      Exits(1, R"("vCenter": "vc.example.com")"));
}

TEST(OrphansOnVSphere, AControlPlaneThatWasMadeByHandMayBeAnyClusters) {
  const auto beside = [](const std::string& name) {
    return States(Orphans({Machines(One(Vm(1, name))), Volumes("pvc-1", kId)}))[kId];
  };
  EXPECT_EQ(beside("master-0"), "unsure");
  EXPECT_EQ(beside("jenkins-master"), "orphaned");
}

TEST(OrphansOnVSphere, ATagThatWasNotListedIsNotCalledMissing) {
  EXPECT_THAT(Orphans({Machines(One(Vm(1, kWorker)))}, {"--id", kId}),
              Exits(2, "its tags are in no listing"));
}

}  // namespace
}  // namespace clustermark::test::forecast_vsphere_test
