#include "explain/finalizers.h"
#include <algorithm>
#include <array>
#include "base/text.h"
#include "json/tree.h"
#include "model/names.h"

namespace clustermark {
namespace {

constexpr KnownFinalizer AddOn(std::string_view name) {
  return {name, "the add-on manager on the hub", "the add-on's pre-delete hook to finish",
          "whatever the hook would have removed from the managed cluster", AddOnWaits};
}

constexpr KnownFinalizer Obsolete(std::string_view name) {
  return {name, "nobody: the ingress operator no longer uses this name", "nothing",
          "the router's Deployment, Services and DNS record, if they still exist"};
}

constexpr KnownFinalizer VolumeDeletion(std::string_view name, std::string_view owner) {
  return {name, owner, "the storage behind the volume to be deleted", "the cloud's disk"};
}

constexpr auto kFinalizers = std::to_array<KnownFinalizer>({
    {kTeardownFinalizer, "clustermark serve",
     "any other finalizers, then the children or the deadline (5 minutes by default); past that, "
     "no server is running with this kind under teardown",
     "the object's children"},
    {kMachineFinalizer, "the machine controller in openshift-machine-api",
     "the node to drain and the cloud to delete the instance",
     "the cloud instance, its disks and its Node", MachineWaits},
    {"sync.machine.openshift.io/finalizer", "the sync controller of the Cluster API operator",
     "the Cluster API twin to go; with migration switched off, nothing clears it",
     "the Cluster API twin and its instance"},
    {"controlplanemachineset.machine.openshift.io", "the control-plane-machine-set operator",
     "its owner references to come off the control-plane Machines",
     "nothing, but the garbage collector may then delete every control-plane Machine that it still "
     "owns"},
    {"machine.cluster.x-k8s.io", "the Cluster API machine controller",
     "the node to drain and the infrastructure machine to go; it does nothing while paused or "
     "without its Cluster",
     "the cloud instance and its Node", ClusterApiWaits},
    {kIngressFinalizer, "the ingress operator", "the router's DNSRecord, Deployment and pods to go",
     "the router's Deployment and Services, its load balancer and its DNS record", IngressWaits},
    {"ingresscontroller.operator.openshift.io/finalizer-clientca-configmap", "the ingress operator",
     "its copy of the client CA to be deleted", "the router-client-ca ConfigMap"},
    {"operator.openshift.io/ingress-dns", "the ingress operator",
     "the DNS provider to delete the record", "the wildcard record in the cloud's DNS zones"},
    Obsolete("ingress.openshift.io/default-cluster-ingress"),
    Obsolete("ingress.openshift.io/ingress-controller"),
    Obsolete("ingress.openshift.io/operator"),
    AddOn("addon.open-cluster-management.io/addon-pre-delete"),
    AddOn("cluster.open-cluster-management.io/addon-pre-delete"),
    {"cluster.open-cluster-management.io/manifest-work-cleanup",
     "the work agent on the managed cluster", "that agent to be online and remove what it applied",
     "the applied objects on the managed cluster", ManagedClusterWaits},
    {"service.kubernetes.io/load-balancer-cleanup", "the cloud controller manager",
     "the cloud to delete the load balancer", "the load balancer and its firewall rules"},
    {"kubernetes.io/pvc-protection", "kube-controller-manager", "no pod to use the claim",
     "nothing, but the volume may be deleted under a running pod"},
    {"kubernetes.io/pv-protection", "kube-controller-manager", "no claim to be bound to the volume",
     "the disk, and its claim loses its volume"},
    VolumeDeletion("kubernetes.io/pv-controller", "kube-controller-manager"),
    VolumeDeletion("external-provisioner.volume.kubernetes.io/finalizer",
                   "the CSI driver's provisioner"),
    {"kubernetes.io/vac-protection", "kube-controller-manager", "no volume to use the class",
     "nothing, but volumes would name a class that is gone"},
    {"resource.kubernetes.io/delete-protection", "kube-controller-manager",
     "no pod to use the claim", "the allocated devices"},
    {"networking.k8s.io/service-cidr-finalizer", "kube-controller-manager",
     "no Service to have an address in the range", "Services with addresses outside every range"},
    {"batch.kubernetes.io/job-tracking", "the Job controller", "the pod to be counted in its Job",
     "nothing, but the Job may miscount"},
    {"foregroundDeletion", "the garbage collector", "the object's dependents to be deleted",
     "nothing: the dependents are then deleted in the background"},
    {"orphan", "the garbage collector", "its owner references to come off the dependents",
     "nothing, but the dependents that were to be kept are deleted"},
    {"customresourcecleanup.apiextensions.k8s.io", "the API server",
     "every object of that kind to be deleted",
     "those objects, which stay in etcd and return with the definition"},
});

}  // namespace

const KnownFinalizer* FindFinalizer(std::string_view name) {
  const auto* const found = std::ranges::find(kFinalizers, name, &KnownFinalizer::name);
  return found == kFinalizers.end() ? nullptr : found;
}

std::string WhoClears(std::string_view finalizer, Json metadata) {
  if (const KnownFinalizer* known = FindFinalizer(finalizer)) return std::string(known->cleared_by);
  const std::string key = "v:" + JsonTree(finalizer).dump();
  for (const Json entry : metadata["managedFields"].Items()) {
    if (entry["fieldsV1"]["f:metadata"]["f:finalizers"][key].IsMissing()) continue;
    return fmt::format("unknown; the field manager {} set it", Quote(entry["manager"].Text()));
  }
  return "unknown, and no field manager is recorded for it";
}

std::string_view WhatLeaks(std::string_view finalizer) {
  const KnownFinalizer* const known = FindFinalizer(finalizer);
  return known ? known->if_forced : "unknown: whatever its controller would have cleaned up";
}

}  // namespace clustermark
