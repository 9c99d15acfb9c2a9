// Each end-to-end suite is one process with one control plane.
#pragma once

#include "tests/support/control_plane.h"
#include "tests/support/installation.h"
#include "tests/support/test.h"

namespace clustermark::test {

class OnCluster : public testing::Test {
 protected:
  static void TearDownTestSuite() { Shared().reset(); }

  static std::unique_ptr<ControlPlane>& Shared() {
    static std::unique_ptr<ControlPlane> shared;
    return shared;
  }

  // Not in SetUpTestSuite, whose failure would count as a skip.
  static ControlPlane& Started() {
    if (!Shared()) Shared() = std::make_unique<ControlPlane>();
    return *Shared();
  }

  std::unique_ptr<Webhook> Serve(const Arguments& arguments = {}) {
    return std::make_unique<Webhook>(Webhook::Options{
        arguments + Arguments{"--kubeconfig", cluster.Kubeconfig()}, cluster.Path("tls")});
  }

  // Makes updates and deletes of those resources fail, until it is deleted.
  json DeadWebhook(const Strings& resources) {
    const auto dead = Serve();
    dead->Kill();
    json hook = With(
        Named("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "", "dead"),
        R"({"webhooks": [{"name": "dead.example.com", "sideEffects": "None", "admissionReviewVersions": ["v1"],
            "rules": [{"apiGroups": ["*"], "apiVersions": ["v1"], "operations": ["UPDATE", "DELETE"]}]}]})");
    hook["webhooks"][0]["rules"][0]["resources"] = resources;
    return cluster.Create(Set(hook, "/webhooks/0/clientConfig/url", dead->Url()));
  }

  json Admin() { return json::parse(Slurp(cluster.Kubeconfig()))["users"][0]["user"]; }
  std::string KubeconfigAs(const std::string& user) {
    return cluster.KubeconfigFor(Set(Admin(), "/as", user));
  }

  bool Goes(const json& object) {
    return Eventually([&] { return !cluster.Exists(object); });
  }

  ControlPlane& cluster = Started();
};

inline json Namespace(const std::string& name) { return Named("v1", "Namespace", "", name); }

inline json Held(const json& object, const Strings& finalizers) {
  return Set(object, "/metadata/finalizers", finalizers);
}

}  // namespace clustermark::test
