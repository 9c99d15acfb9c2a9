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
  Installation(ControlPlane& cluster, const json& values);

  // Installs or upgrades. The ConfigMap's file changes as it would in a pod.
  Outcome Helm(const json& values);
  std::unique_ptr<Webhook> RunPod();
  // Runs a pod, and points the chart's registrations at it.
  std::unique_ptr<Webhook> Start();
  void RegisterAt(const std::string& url);
  // Of the service account.
  const std::string& kubeconfig() const { return kubeconfig_; }

 private:
  ControlPlane& cluster_;
  Scratch volumes_;
  std::string kubeconfig_;
};

}  // namespace clustermark::test
