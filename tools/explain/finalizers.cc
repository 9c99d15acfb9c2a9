#include "explain/finalizers.h"
#include <algorithm>
#include <array>
#include "base/text.h"
#include "explain/chains.h"
#include "model/names.h"

namespace clustermark {
namespace {

constexpr std::string_view kControllers = "kube-controller-manager";
constexpr std::string_view kSnapshotController = "the CSI snapshot controller";
constexpr std::string_view kAddOnManager = "the add-on manager on the hub";

constexpr KnownFinalizer Obsolete(std::string_view name) {
  return {name, "nobody: the ingress operator no longer uses this name", "nothing",
          "the router's Deployment, Services and DNS record, if they still exist"};
}

constexpr KnownFinalizer VolumeDeletion(std::string_view name, std::string_view owner) {
  return {name, owner, "the storage behind the volume to be deleted", "the cloud's disk",
          FollowVolume};
}

// The first that matches counts, so a name comes before a glob that covers it.
constexpr auto kFinalizers = std::to_array<KnownFinalizer>({
    {kTeardownFinalizer, "clustermark serve",
     "any other finalizers, then the children or the deadline (5 minutes by default); past that, "
     "no server is running with this kind under teardown",
     "the object's children", FollowTeardown, "clustermark"},

    // Kubernetes
    {"service.kubernetes.io/load-balancer-cleanup", "the cloud controller manager",
     "the cloud to delete the load balancer", "the load balancer and its firewall rules", nullptr,
     "cloud-controller-manager"},
    {"kubernetes.io/pvc-protection", kControllers, "no pod to use the claim",
     "nothing, but the volume may be deleted under a running pod", FollowClaim},
    {"kubernetes.io/pv-protection", kControllers, "no claim to be bound to the volume",
     "the disk, and its claim loses its volume", FollowVolume},
    VolumeDeletion("kubernetes.io/pv-controller", kControllers),
    VolumeDeletion("external-provisioner.volume.kubernetes.io/finalizer",
                   "the CSI driver's provisioner"),
    {"external-attacher/*", "the CSI driver's attacher", "the disk to be detached",
     "the attachment, so no other node can use the disk", FollowAttachments},
    {"kubernetes.io/vac-protection", kControllers, "no volume to use the class",
     "nothing, but volumes would name a class that is gone"},
    {"resource.kubernetes.io/delete-protection", kControllers, "no pod to use the claim",
     "the allocated devices"},
    {"networking.k8s.io/service-cidr-finalizer", kControllers,
     "no Service to have an address in the range", "Services with addresses outside every range"},
    {"batch.kubernetes.io/job-tracking", "the Job controller", "the pod to be counted in its Job",
     "nothing, but the Job may miscount"},
    {"foregroundDeletion", "the garbage collector", "the object's dependents to be deleted",
     "nothing: the dependents are then deleted in the background", FollowForeground},
    {"orphan", "the garbage collector", "its owner references to come off the dependents",
     "nothing, but the dependents that were to be kept are deleted"},
    {"customresourcecleanup.apiextensions.k8s.io", "the API server",
     "every object of that kind to be deleted",
     "its objects, which stay in etcd and return with the definition", FollowDefinition},

    // CSI snapshots
    {"snapshot.storage.kubernetes.io/volumesnapshot-as-source-protection", kSnapshotController,
     "no claim to be restoring from the snapshot", "nothing, but such a restore fails", nullptr,
     "snapshot-controller"},
    {"snapshot.storage.kubernetes.io/volumesnapshot-bound-protection", kSnapshotController,
     "its VolumeSnapshotContent to go", "the content, and the snapshot in the storage",
     FollowSnapshot, "snapshot-controller"},
    {"snapshot.storage.kubernetes.io/volumesnapshot-in-group-protection", kSnapshotController,
     "its VolumeGroupSnapshot to go", "nothing, but the group loses a member", nullptr,
     "snapshot-controller"},
    {"snapshot.storage.kubernetes.io/pvc-as-source-protection", kSnapshotController,
     "the claim's snapshots to be ready", "nothing, but such a snapshot fails",
     FollowSnapshotSource, "snapshot-controller"},
    {"*snapshot.storage.kubernetes.io/*snapshotcontent-bound-protection",
     "the CSI driver's snapshotter", "the storage to delete the snapshot",
     "the snapshot in the storage"},

    // Machines and hosts
    {kMachineFinalizer, "the machine controller in openshift-machine-api",
     "the node to drain and the cloud to delete the instance",
     "the cloud instance, its disks and its Node", FollowMachine, "machine-api-controllers"},
    {"sync.machine.openshift.io/finalizer", "the sync controller of the Cluster API operator",
     "the Cluster API twin to go; with migration switched off, nothing clears it",
     "the Cluster API twin and its instance"},
    {"controlplanemachineset.machine.openshift.io", "the control-plane-machine-set operator",
     "its owner references to come off the control-plane Machines",
     "nothing, but the garbage collector may then delete every control-plane Machine that it still "
     "owns",
     nullptr, "control-plane-machine-set-operator"},
    {"machine.cluster.x-k8s.io", "the Cluster API machine controller",
     "the node to drain and the infrastructure machine to go; it does nothing while paused or "
     "without its Cluster",
     "the cloud instance and its Node", FollowClusterApiMachine, "capi-controller-manager"},
    {"baremetalhost.metal3.io", "Metal3's bare-metal operator",
     "the host to be deprovisioned and powered off",
     "the host, which runs on with its disks unwiped", FollowHost, "baremetal-operator"},
    {"baremetalhost.metal3.io/secret", "Metal3's bare-metal operator",
     "the host that uses the Secret to go", "nothing, but its host can no longer be deprovisioned",
     FollowHostSecret, "baremetal-operator"},
    {"baremetalhost.metal3.io/*", "Metal3's bare-metal operator", "its host to go",
     "nothing, but its host may be unable to clean itself", nullptr, "baremetal-operator"},
    {"preprovisioningimage.metal3.io", "Metal3's image controller", "every other finalizer to go",
     "a cached image"},
    {"metal3machine.infrastructure.cluster.x-k8s.io", "Cluster API's Metal3 provider",
     "its host to be deprovisioned", "the host, which stays claimed", nullptr,
     "capm3-controller-manager"},

    // Ingress
    {kIngressFinalizer, "the ingress operator", "the router's DNSRecord, Deployment and pods to go",
     "the router's Deployment and Services, its load balancer and its DNS record",
     FollowIngressController, "ingress-operator"},
    {"ingresscontroller.operator.openshift.io/finalizer-clientca-configmap", "the ingress operator",
     "its copy of the client CA to be deleted", "the router-client-ca ConfigMap", nullptr,
     "ingress-operator"},
    {"operator.openshift.io/ingress-dns", "the ingress operator",
     "the DNS provider to delete the record", "the wildcard record in the cloud's DNS zones",
     nullptr, "ingress-operator"},
    Obsolete("ingress.openshift.io/default-cluster-ingress"),
    Obsolete("ingress.openshift.io/ingress-controller"),
    Obsolete("ingress.openshift.io/operator"),

    // ACM. An add-on's finalizers once had the prefix `cluster.`, and now have `addon.`.
    {"*.open-cluster-management.io/addon-pre-delete", kAddOnManager,
     "the add-on's pre-delete hook to finish",
     "whatever the hook would have removed from the managed cluster", FollowAddOn},
    {"*.open-cluster-management.io/hosting-addon-pre-delete", kAddOnManager,
     "the add-on's pre-delete hook to finish on the hosting cluster",
     "whatever the hook would have removed from the hosting cluster", FollowHostedAddOn},
    {"*.open-cluster-management.io/hosting-manifests-cleanup", kAddOnManager,
     "the pre-delete hook, and then the add-on's ManifestWorks for the hosting cluster to go",
     "the add-on's agent on the hosting cluster", FollowHostedAddOn},
    {"cluster.open-cluster-management.io/manifest-work-cleanup",
     "the work agent on the managed cluster", "that agent to be online and remove what it applied",
     "the applied objects on the managed cluster", FollowManifestWork},
    {"cluster.open-cluster-management.io/applied-manifest-work-cleanup", "the work agent",
     "the objects that it applied to go", "the objects that it made"},
    {"cluster.open-cluster-management.io/*resource-cleanup", "the hub's registration controller",
     "the cluster's add-ons and ManifestWorks to go", "the cluster's roles and bindings on the hub",
     FollowManagedCluster, "registration-controller"},
    {"managedcluster-import-controller.open-cluster-management.io/*", "the hub's import controller",
     "the cluster's add-ons and ManifestWorks to go", "the klusterlet on the managed cluster",
     FollowManagedCluster, "managedcluster-import-controller"},
    {"managedclusterinfo.finalizers.open-cluster-management.io", "the hub's ocm-controller",
     "its deletion of the ManagedClusterInfo", "the ManagedClusterInfo", nullptr, "ocm-controller"},
    {"open-cluster-management.io/managedclusterrole", "the hub's ocm-controller",
     "its deletion of the cluster's admin and view roles", "its cluster roles", nullptr,
     "ocm-controller"},
    {"operator.open-cluster-management.io/klusterlet-*cleanup", "the klusterlet operator",
     "the agents, their definitions and their namespace to go", "the agents and their roles",
     nullptr, "klusterlet"},
    {"policy.open-cluster-management.io/delete-related-objects", "ACM's config-policy-controller",
     "the objects that the policy made to be pruned", "the objects that it made", nullptr,
     "config-policy-controller"},
    {"finalizer.operator.open-cluster-management.io", "the MultiClusterHub operator",
     "the MultiClusterEngine and the hub's components to go",
     "the hub's components, with their webhooks and API services", nullptr,
     "multiclusterhub-operator"},
    {"finalizer.multicluster.openshift.io", "the multicluster engine's operator",
     "the ClusterManager and its namespace to go", "the hub's controllers and webhooks", nullptr,
     "multicluster-engine-operator"},

    // Hive
    {"hive.openshift.io/deprovision", "Hive",
     "the ClusterDeprovision of the same name to destroy the cluster",
     "the whole cluster, which keeps running in its cloud", FollowClusterDeployment,
     "hive-controllers"},
    {"hive.openshift.io/dns*", "Hive", "the cloud to delete the DNS zone and its delegation",
     "the zone and its records", nullptr, "hive-controllers"},
    {"hive.openshift.io/remotemachineset", "Hive",
     "the cluster to be reachable, and its sets to be deleted",
     "its MachineSets and their instances", nullptr, "hive-controllers"},
    {"hive.openshift.io/claim", "Hive", "its ClusterDeployment to go", "the claimed cluster",
     nullptr, "hive-controllers"},
    {"hive.openshift.io/clusters", "Hive", "the pool's unclaimed clusters to go",
     "the pool's clusters", nullptr, "hive-controllers"},
    {"hive.openshift.io/*private-link", "Hive", "the cloud to delete the private endpoints",
     "the private endpoints", nullptr, "hive-controllers"},

    // OLM
    {"operators.coreos.com/csv-cleanup", "OLM",
     "the operator's cluster roles, bindings and webhooks to go",
     "its roles and webhooks; one with no server then refuses writes", nullptr, "olm-operator"},
    {"olm.operatorframework.io/*-cache", "OLM's operator-controller or catalogd",
     "its cache to be dropped", "nothing but a cache"},

    // ODF and Rook
    {"cephcluster.ceph.rook.io", "the Rook operator",
     "its pools, file systems, stores and volumes to go",
     "Ceph's data on the disks; any volume in use breaks", FollowCephCluster, "rook-ceph-operator"},
    {"*.ceph.rook.io", "the Rook operator", "it to be empty, and then to be deleted from Ceph",
     "its data in Ceph, which nothing manages any more", nullptr, "rook-ceph-operator"},
    {"ceph.rook.io/disaster-protection", "the Rook operator", "the CephCluster to go",
     "the monitors' keys and addresses, without which Ceph's data is hard to recover",
     FollowCephProtection, "rook-ceph-operator"},
    {"storagecluster.ocs.openshift.io", "the OCS operator",
     "its consumers, NooBaa and the Ceph objects to go", "storage classes, node taints and keys",
     nullptr, "ocs-operator"},
    {"storagesystem.odf.openshift.io", "the ODF operator", "its StorageCluster to go",
     "its StorageCluster", nullptr, "odf-operator"},
    {"noobaa.io/graceful_finalizer", "the NooBaa operator", "its ObjectBuckets to go",
     "the buckets, which lose their store", nullptr, "noobaa-operator"},
    {"objectbucket.io/finalizer", "the bucket's provisioner, NooBaa or Rook",
     "the bucket to be deleted", "the bucket and its data"},

    // Argo CD
    {"resources-finalizer.argocd.argoproj.io*", "Argo CD's application controller",
     "what the Application deployed to go, for which its AppProject must exist",
     "all that it deployed, which keeps running", FollowApplication, "application-controller"},
    {"*-delete-finalizer.argocd.argoproj.io*", "Argo CD's application controller",
     "its delete hooks to finish", "whatever the hooks would have removed", nullptr,
     "application-controller"},
    {"argocd.argoproj.io/hook-finalizer", "Argo CD's application controller",
     "its sync to record the hook's result", "nothing but the hook's result", nullptr,
     "application-controller"},
    {"argoproj.io/finalizer", "the GitOps operator", "the instance's cluster roles to be deleted",
     "its cluster roles", nullptr, "gitops-operator"},

    // KubeVirt
    {"kubevirt.io/hyperconverged", "the HyperConverged operator",
     "KubeVirt and CDI to go, which by default they refuse while virtual machines or DataVolumes "
     "exist",
     "all of its components", nullptr, "hco-operator"},
    {"*foregroundDeleteKubeVirt", "virt-operator", "KubeVirt's components and definitions to go",
     "KubeVirt's components; API services and webhooks with no server then hold other deletions",
     nullptr, "virt-operator"},
    {"kubevirt.io/virtOperatorFinalizer", "virt-operator", "its turn in KubeVirt's removal",
     "nothing but the order of removal", nullptr, "virt-operator"},
    {"*foregroundDeleteVirtualMachine", "virt-controller",
     "the guest to stop, and its virt-launcher pod to go",
     "the guest, which may still run and hold its disks", nullptr, "virt-controller"},
    {"kubevirt.io/virtualMachineControllerFinalize", "virt-controller", "the guest to stop",
     "the guest, which may still run and hold its disks", FollowVirtualMachine, "virt-controller"},
    {"kubevirt.io/migrationJobFinalize", "virt-controller", "the migration to end",
     "its target pod", nullptr, "virt-controller"},
    {"operator.cdi.kubevirt.io", "the CDI operator", "CDI's components to go",
     "its API service and webhooks", nullptr, "cdi-operator"},

    // Tekton
    {"chains.tekton.dev*", "Tekton Chains", "the finished run to be signed",
     "the run's signature and provenance", nullptr, "tekton-chains-controller"},
    {"results.tekton.dev/*", "the Tekton Results watcher", "the run to be archived",
     "the run's record and logs", nullptr, "tekton-results-watcher"},
    {"pipelinesascode.tekton.dev/finalizer", "the Pipelines as Code watcher",
     "the run to leave its repository's queue", "nothing, but its repository's queue may stall",
     nullptr, "pipelines-as-code-watcher"},
    {"*.operator.tekton.dev", "the Tekton operator", "what it installed to be deleted",
     "the roles and webhooks that it installed"},

    // Knative
    {"routes.serving.knative.dev", "Knative Serving's controller",
     "the route's marks to come off its revisions",
     "nothing, but its revisions still seem to be in use"},
    {"ingresses.networking.internal.knative.dev", "Knative's network controller, such as Kourier's",
     "the gateway to drop the route", "its route in the gateway"},
    {"ocp-ingress", "OpenShift Serverless' ingress controller",
     "its OpenShift Routes to be deleted", "its OpenShift Routes", nullptr,
     "knative-openshift-ingress"},
    {"*.operator.knative.dev", "the Knative operator", "what it installed to be deleted",
     "the roles and webhooks that it installed", nullptr, "knative-operator"},
    {"knative-*-openshift", "the OpenShift Serverless operator",
     "its additions to the console to be deleted", "its additions to the console", nullptr,
     "knative-openshift"},
    {"*.eventing.knative.dev", "the controller of the broker's class",
     "its topic or consumer group to be deleted", "its topic or consumer group"},

    // Velero
    {"restores.velero.io/external-resources-finalizer", "Velero",
     "its backup storage to be available, and the restore's files to be deleted there",
     "the restore's logs in the bucket", nullptr, "velero"},
    {"velero.io/data-upload-download-finalizer", "Velero's node agent",
     "the transfer to be cancelled", "its pod, temporary claim and snapshot", nullptr,
     "node-agent"},
    {"velero.io/pod-volume-finalizer", "Velero's node agent", "the transfer to be cancelled",
     "its pod", nullptr, "node-agent"},
    {"velero.io/volume-snapshot-content-protect-finalizer", "Velero",
     "its own deletion of the snapshot", "the snapshot in the storage", nullptr, "velero"},
});

}  // namespace

const KnownFinalizer* FindFinalizer(std::string_view name) {
  const auto* const found = std::ranges::find_if(kFinalizers, [&](const KnownFinalizer& known) {
    return known.name.contains('*') ? MatchesGlob(std::string(known.name), name)
                                    : known.name == name;
  });
  return found == kFinalizers.end() ? nullptr : found;
}

std::string_view WhatLeaks(std::string_view finalizer) {
  const KnownFinalizer* const known = FindFinalizer(finalizer);
  return known ? known->if_forced : "whatever its unknown controller would have cleaned up";
}

}  // namespace clustermark
