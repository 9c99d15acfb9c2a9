// The chart, installed by Helm. The test stands in for the kubelet: it runs the Deployment's own
// arguments, with its ConfigMap and Secret as files and its service account's token.
#pragma once

#include <memory>

#include "tests/support/control_plane.h"
#include "tests/support/webhook.h"

namespace clustermark::test {

class Installation {
 public:
  // It registers no reachable webhook until Start.
  Installation(ControlPlane& cluster, const json& values, int version = 4,
               const std::string& chart = "deploy/chart");

  // Installs or upgrades. The ConfigMap's file changes as it would in a pod.
  Outcome Helm(const json& values);
  // Runs a command as it is printed, in the repository's root, with that Helm on the PATH.
  Outcome Shell(const std::string& command);
  // Its writable volume is the folder of its name among the volumes.
  std::unique_ptr<Webhook> RunPod(const std::string& name = "pod");
  std::string Volume(const std::string& name) const { return volumes_.Path(name); }
  // Runs a pod, and points the chart's registrations at it.
  std::unique_ptr<Webhook> Start();
  void RegisterAt(const std::string& url);
  // Of the service account.
  const std::string& kubeconfig() const { return kubeconfig_; }

  int helm_version;

 private:
  Outcome Run(const Arguments& command, std::string_view input);

  ControlPlane& cluster_;
  std::string chart_;
  Scratch volumes_;
  std::string kubeconfig_;
};

}  // namespace clustermark::test
