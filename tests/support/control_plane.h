// A real etcd and kube-apiserver, as a GCP cluster whose id is kId.
#pragma once

#include <memory>
#include <string>

#include "kube/client.h"
#include "kube/discovery.h"
#include "tests/support/objects.h"
#include "tests/support/process.h"

namespace clustermark::test {

class ControlPlane {
 public:
  ControlPlane();
  ControlPlane(const ControlPlane&) = delete;
  ControlPlane& operator=(const ControlPlane&) = delete;
  ~ControlPlane();

  // An action of tests/scripts/control-plane.
  void Do(const Arguments& action) const;
  // Each line is one of tests/e2e/kinds.txt.
  void AddKinds(const std::string& lines);
  std::string Path(const std::string& name) const { return folder_.Path(name); }
  std::string Kubeconfig() const { return Path("kubeconfig"); }
  Arguments Environment() const;
  // The admin's, with the user replaced and a merge patch applied to the cluster.
  std::string KubeconfigFor(const json& user, const json& cluster = json::object());
  std::string ServiceAccountToken(const std::string& name_space, const std::string& name) const;

  Outcome Kubectl(const Arguments& arguments, std::string_view input = "") const;
  Outcome Apply(const json& object, const Arguments& more = {}) const;
  Outcome Clustermark(const Arguments& arguments) const;

  // These address an object by its apiVersion, kind, namespace and name.
  ApiResult<json> TryCreate(const json& object, bool dry_run = false);
  json Create(const json& object) { return Must(TryCreate(object)); }
  void CreateMany(std::size_t count, const std::function<json(std::size_t)>& make);
  // Null if it does not exist.
  json Get(const json& object);
  bool Exists(const json& object) { return !Get(object).is_null(); }
  ApiResult<json> TryPatch(const json& object, const json& merge_patch,
                           const std::string& part = "");
  json Patch(const json& object, const std::string& merge_patch);
  void SetStatus(const json& object);
  ApiResult<json> TryDelete(const json& object);
  void Delete(const json& object) { Must(TryDelete(object)); }
  json Finalizers(const json& object);

  // Returns once the API server calls that address for both phases. By default the registrations
  // are those of deploy/clustermark.yaml.
  void Register(const std::string& url, const std::string& manifest = "");
  void Unregister();
  KubeClient& client() { return *client_; }

 private:
  std::string PathOf(const json& object, bool collection = false) const;
  ApiResult<json> Send(HttpCall call);

  Scratch folder_;
  std::shared_ptr<KubeClient> client_;
  Discovery discovery_;
  int kubeconfigs_ = 0;
};

}  // namespace clustermark::test
