// The names that OpenShift and clustermark put on objects. They are stored in users' clusters, so
// none of them may change.
#pragma once

#include <string_view>

namespace clustermark {

inline constexpr std::string_view kClusterIdLabel = "machine.openshift.io/cluster-api-cluster";
inline constexpr std::string_view kMachineSetLabel = "machine.openshift.io/cluster-api-machineset";
inline constexpr std::string_view kMarkPrefix = "kubernetes-io-cluster-";
inline constexpr std::string_view kOwned = "owned";

inline constexpr std::string_view kMachineFinalizer = "machine.machine.openshift.io";
inline constexpr std::string_view kIngressFinalizer =
    "ingresscontroller.operator.openshift.io/finalizer-ingresscontroller";
inline constexpr std::string_view kTeardownFinalizer = "clustermark.dev/teardown";
inline constexpr std::string_view kKeepChildrenAnnotation = "clustermark.dev/keep-children";
inline constexpr std::string_view kDoctorAnnotation = "clustermark.dev/doctor";
inline constexpr std::string_view kIngressOwnerLabel =
    "ingresscontroller.operator.openshift.io/owning-ingresscontroller";

inline constexpr std::string_view kMachineNamespace = "openshift-machine-api";
inline constexpr std::string_view kClusterApiNamespace = "openshift-cluster-api";
inline constexpr std::string_view kIngressOperatorNamespace = "openshift-ingress-operator";

}  // namespace clustermark
