// What each kind of finalizer waits for. Each function answers an inquiry by looking at the object,
// and at those that it depends on.
#pragma once

#include "explain/inquiry.h"

namespace clustermark {

// chains/kubernetes.cc
void FollowClaim(Inquiry& inquiry);
void FollowVolume(Inquiry& inquiry);
void FollowAttachments(Inquiry& inquiry);
void FollowDefinition(Inquiry& inquiry);
void FollowForeground(Inquiry& inquiry);
void FollowSnapshot(Inquiry& inquiry);
void FollowSnapshotSource(Inquiry& inquiry);
// For any finalizer: the terminating objects that this one owns.
void FollowOwned(Inquiry& inquiry);
// What a Pod waits for besides its finalizers.
void FollowPod(Inquiry& inquiry);

// chains/namespace.cc: the same for a namespace, and for an object whose namespace was forced away.
void FollowNamespace(Inquiry& inquiry);
std::optional<RootCause> LostNamespace(const ObjectMeta& object, ClusterView& view);

// chains/machines.cc
void FollowMachine(Inquiry& inquiry);
void FollowClusterApiMachine(Inquiry& inquiry);
void FollowHost(Inquiry& inquiry);
void FollowHostSecret(Inquiry& inquiry);

// chains/operators.cc
void FollowTeardown(Inquiry& inquiry);
void FollowIngressController(Inquiry& inquiry);
void FollowAddOn(Inquiry& inquiry);
void FollowHostedAddOn(Inquiry& inquiry);
void FollowManifestWork(Inquiry& inquiry);
void FollowManagedCluster(Inquiry& inquiry);
void FollowClusterDeployment(Inquiry& inquiry);
void FollowCephCluster(Inquiry& inquiry);
void FollowCephProtection(Inquiry& inquiry);
void FollowApplication(Inquiry& inquiry);
void FollowVirtualMachine(Inquiry& inquiry);

}  // namespace clustermark
