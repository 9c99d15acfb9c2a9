#include "policy/control_plane.h"

#include <algorithm>

namespace clustermark {
namespace {

constexpr std::string_view kOperatorUser =
    "system:serviceaccount:openshift-machine-api:control-plane-machine-set-operator";

bool HasProbeName(const Object& object) {
  return object.kind() == Kind::kMachine &&
         object.metadata()["generateName"].Text() == "tmp-machine-dry-run";
}

bool ShowsControlPlaneSign(const Object& machine) {
  for (const std::string_view key : {"machine.openshift.io/cluster-api-machine-role",
                                     "machine.openshift.io/cluster-api-machine-type"}) {
    const std::string_view role = machine.Label(key);
    if (role == "master" || role == "control-plane") return true;
  }
  return HasProbeName(machine) || !machine.Owner("ControlPlaneMachineSet").IsMissing();
}

}  // namespace

bool IsPlatformController(const Request& request) {
  return std::ranges::any_of(std::array{"system:serviceaccounts:openshift-machine-api",
                                        "system:serviceaccounts:openshift-cluster-api",
                                        "system:serviceaccounts:openshift-machine-config-operator"},
                             [&](std::string_view group) { return request.groups.HasItem(group); });
}

bool IsControlPlaneOperator(const Request& request) {
  // The name alone exempts nothing, since anyone can choose it. A dry run stores nothing.
  return request.user == kOperatorUser || (request.dry_run && HasProbeName(request.object));
}

bool MayBeControlPlane(const Request& request) {
  return request.user == kOperatorUser || ShowsControlPlaneSign(request.object) ||
         (request.old_object && ShowsControlPlaneSign(*request.old_object));
}

}  // namespace clustermark
