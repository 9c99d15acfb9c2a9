// Each end-to-end suite is one process with one control plane.
#pragma once

#include "base/text.h"
#include "http/listener.h"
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
    return RegisterWebhook("Validating", "dead", dead->Url(), resources, {"UPDATE", "DELETE"});
  }

  // Someone else's webhook. `answer` gets each review's path and request, and gives the response.
  std::string StartWebhook(std::function<json(std::string_view, const json&)> answer) {
    const auto tls = Must(
        MakeServerTls({{Slurp(cluster.Path("tls/tls.crt")), Slurp(cluster.Path("tls/tls.key"))}}));
    const auto handle = [answer = std::move(answer)](const HttpRequest& request) {
      std::string body(request.body_size, '\0');
      request.read_body(body, nullptr);
      json review = json::parse(body);
      review["response"] =
          Set(answer(request.path, review["request"]), "/uid", review["request"]["uid"]);
      return HttpReply{200, review.dump(), "application/json"};
    };
    listeners.push_back(Must(Listener::Start({.address = {"127.0.0.1", 0},
                                              .max_connections = 16,
                                              .max_body_size = 1 << 20,
                                              .tls = [tls] { return std::shared_ptr(tls); },
                                              .handle = handle})));
    return "https://" + listeners.back()->address().ToString();
  }

  static json Patching(const std::string& patch) {
    return {{"allowed", true}, {"patchType", "JSONPatch"}, {"patch", EncodeBase64(patch)}};
  }

  // Registers a fail-closed webhook for those operations on those resources.
  json RegisterWebhook(const std::string& phase, const std::string& name, const std::string& url,
                       const Strings& resources, const Strings& operations) {
    json hook =
        With(Named("admissionregistration.k8s.io/v1", phase + "WebhookConfiguration", "", name),
             R"({"webhooks": [{"sideEffects": "None", "admissionReviewVersions": ["v1"],
            "rules": [{"apiGroups": ["*"], "apiVersions": ["*"]}]}]})");
    hook["webhooks"][0].update(
        {{"name", name + ".example.com"},
         {"clientConfig",
          {{"url", url}, {"caBundle", EncodeBase64(Slurp(cluster.Path("tls/ca.crt")))}}}});
    hook["webhooks"][0]["rules"][0].update({{"resources", resources}, {"operations", operations}});
    return cluster.Create(hook);
  }

  // Applies that JSON Patch to every update of the resource, until it is deleted.
  json PatchingWebhook(const std::string& resource, const std::string& patch) {
    const auto answer = [patch](std::string_view, const json&) { return Patching(patch); };
    return RegisterWebhook("Mutating", "patching", StartWebhook(answer), {resource}, {"UPDATE"});
  }

  json Admin() { return json::parse(Slurp(cluster.Kubeconfig()))["users"][0]["user"]; }
  std::string KubeconfigAs(const std::string& user) {
    return cluster.KubeconfigFor(Set(Admin(), "/as", user));
  }

  bool Goes(const json& object) {
    return Eventually([&] { return !cluster.Exists(object); });
  }

  ControlPlane& cluster = Started();
  std::vector<std::unique_ptr<Listener>> listeners;
};

// kubectl's flags to act as a service account of openshift-machine-api.
inline Arguments AsController(const std::string& user) {
  return {"--as",           user,         "--as-group",
          "system:masters", "--as-group", "system:serviceaccounts:" + kMachineApi};
}

// The dry-run Machine of the control-plane operator, which has no owner and no labels.
inline json ControlPlaneProbe(const std::string& platform = "GCP") {
  return With(Machine("", platform),
              R"({"metadata": {"name": null, "generateName": "tmp-machine-dry-run"}})");
}

inline json Namespace(const std::string& name) { return Named("v1", "Namespace", "", name); }

inline json Held(const json& object, const Strings& finalizers) {
  return Set(object, "/metadata/finalizers", finalizers);
}

}  // namespace clustermark::test
