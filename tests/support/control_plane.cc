#include "tests/support/control_plane.h"

#include <unistd.h>

#include "base/object_name.h"
#include "model/object.h"
#include "system/threads.h"

namespace clustermark::test {

ControlPlane::ControlPlane() {
  Do({"up", std::to_string(getpid())});
  client_ = Must(KubeClient::Connect({.kubeconfig = Kubeconfig()}));
  discovery_ = Must(Discover(*client_));
  Create(Infrastructure());
  SetStatus(Infrastructure());
}

ControlPlane::~ControlPlane() {
  Execute({InSource("tests/scripts/control-plane"), Path(""), "down"});
}

void ControlPlane::Do(const Arguments& action) const {
  MustRun(Arguments{InSource("tests/scripts/control-plane"), Path("")} + action, "",
          {"CLUSTERMARK=" + kBinary});
}

void ControlPlane::AddKinds(const std::string& lines) {
  const std::size_t wanted = discovery_.kinds.size() + std::ranges::count(lines, '\n');
  MustRun({"kubectl", "create", "-f", "-"},
          MustRun({"jq", "-R", "-f", InSource("tests/e2e/crds.jq")}, lines), Environment());
  if (!Eventually([&] { return (discovery_ = Must(Discover(*client_))).kinds.size() >= wanted; }))
    throw std::runtime_error("the new kinds are not served");
}

Arguments ControlPlane::Environment() const {
  return {"KUBECONFIG=" + Kubeconfig(), "KUBECACHEDIR=" + Path("cache"),
          "HELM_CACHE_HOME=" + Path("helm"), "HELM_CONFIG_HOME=" + Path("helm")};
}

std::string ControlPlane::KubeconfigFor(const json& user, const json& cluster) {
  json config = Set(json::parse(Slurp(Kubeconfig())), "/users/0/user", user);
  config["clusters"][0]["cluster"].merge_patch(cluster);
  return folder_.Write(fmt::format("kubeconfig-{}", ++kubeconfigs_), config.dump());
}

std::string ControlPlane::ServiceAccountToken(const std::string& name_space,
                                              const std::string& name) const {
  return MustRun({"kubectl", "create", "token", "-n", name_space, name}, "", Environment());
}

Outcome ControlPlane::Kubectl(const Arguments& arguments, std::string_view input) const {
  return Execute(Arguments{"kubectl"} + arguments, input, Environment());
}

Outcome ControlPlane::Apply(const json& object, const Arguments& more) const {
  return Kubectl(Arguments{"apply", "--validate=false", "-f", "-"} + more, object.dump());
}

Outcome ControlPlane::Clustermark(const Arguments& arguments) const {
  return Execute(Arguments{kBinary} + arguments, "", Environment());
}

std::string ControlPlane::PathOf(const json& object, bool collection) const {
  const std::string api_version = object.at("apiVersion");
  const Resource* const resource = discovery_.Find(GroupOf(api_version), object.value("kind", ""));
  if (!resource) throw std::runtime_error("not served: " + object.dump());
  const json& metadata = object.at("metadata");
  return resource->Path(metadata.value("namespace", ""),
                        collection ? "" : metadata.value("name", ""));
}

ApiResult<json> ControlPlane::Send(HttpCall call) {
  return client_->Send(std::move(call)).transform([](const JsonDocument& answer) {
    return json::parse(answer.root().Dump());
  });
}

ApiResult<json> ControlPlane::TryCreate(const json& object, bool dry_run) {
  return Send({.method = "POST",
               .target = PathOf(object, true) + (dry_run ? "?dryRun=All" : ""),
               .body = object.dump()});
}

void ControlPlane::CreateMany(std::size_t count, const std::function<json(std::size_t)>& make) {
  ParallelFor(count, kCallsAtOnce, [&](std::size_t i) { Create(make(i)); });
}

json ControlPlane::Get(const json& object) {
  auto found = Send({.target = PathOf(object)});
  return !found && found.error().NotFound() ? json() : Must(std::move(found));
}

ApiResult<json> ControlPlane::TryPatch(const json& object, const json& merge_patch,
                                       const std::string& part) {
  return Send({.method = "PATCH",
               .target = PathOf(object) + part,
               .headers = {{"Content-Type", "application/merge-patch+json"}},
               .body = merge_patch.dump()});
}

json ControlPlane::Patch(const json& object, const std::string& merge_patch) {
  return Must(TryPatch(object, json::parse(merge_patch)));
}

void ControlPlane::SetStatus(const json& object) {
  Must(TryPatch(object, {{"status", object.at("status")}}, "/status"));
}

ApiResult<json> ControlPlane::TryDelete(const json& object) {
  return Send({.method = "DELETE", .target = PathOf(object)});
}

json ControlPlane::Finalizers(const json& object) {
  return Get(object).at("metadata").value("finalizers", json::array());
}

void ControlPlane::Register(const std::string& url, const std::string& manifest) {
  Unregister();
  Do(manifest.empty() ? Arguments{"register", url} : Arguments{"register", url, manifest});
  const auto is_called = [&] {
    bool warned = false;
    const auto answer =
        Send({.method = "POST",
              .target = PathOf(Machine(), true) + "?dryRun=All",
              .body = WithSpec(Machine(kId, "GCP", "probe"), R"({"projectID": "x"})").dump(),
              .on_warning = [&](std::string_view text) {
                warned = warned || text.contains("destroy-scope");
              }});
    return warned && answer && answer->dump().contains(kMark);
  };
  if (!Eventually(is_called)) throw std::runtime_error("the webhook is not being called");
}

void ControlPlane::Unregister() {
  for (const char* phase : {"mutating", "validating"}) {
    std::ignore = Send({.method = "DELETE",
                        .target = fmt::format("/apis/admissionregistration.k8s.io/v1/"
                                              "{}webhookconfigurations/ownership.clustermark.dev",
                                              phase)});
  }
  Eventually([&] {
    const auto answer = TryCreate(Machine(kWrongId, "GCP", "probe"), true);
    return answer && !answer->dump().contains("\"" + kMark + "\"");
  });
}

}  // namespace clustermark::test
