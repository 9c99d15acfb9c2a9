// An API server in memory, for the races and faults that a real one will not produce on demand. It
// ignores selectors.
#pragma once

#include <map>
#include <mutex>

#include "kube/api.h"
#include "tests/support/judge.h"

namespace clustermark::test {

class FakeKube final : public KubeApi {
 public:
  explicit FakeKube(std::vector<Resource> kinds) : kinds_(std::move(kinds)) {}

  void Put(const json& object) { objects_[PathOf(object)] = object; }
  void Erase(const json& object) { objects_.erase(PathOf(object)); }
  // Null if it is gone.
  json Find(const json& object) const {
    const auto found = objects_.find(PathOf(object));
    return found == objects_.end() ? json() : found->second;
  }

  ApiResult<JsonDocument> Send(HttpCall call, const std::stop_token& /*stop*/) override {
    const std::scoped_lock lock(mutex_);
    const std::string path = call.target.substr(0, call.target.find('?'));
    if (const int status = before(call.method + " " + path))
      return std::unexpected(ApiError{status, "refused"});
    const ApiResult<json> answer = call.on_data ? Items(path) : Answer(call, path);
    if (!answer) return Propagate(answer);
    if (call.on_data) call.on_data(answer->dump());
    JsonDocument document;
    document.Parse(answer->dump()).value();
    return document;
  }

  // Hears `METHOD path` before each call. It may change the objects, or give a status to fail with.
  std::function<int(const std::string&)> before = [](const std::string&) { return 0; };

 private:
  const Resource& KindOf(const json& object) const {
    return *std::ranges::find(kinds_, object["kind"].get<std::string>(), &Resource::kind);
  }

  std::string PathOf(const json& object) const {
    return KindOf(object).Path(object["metadata"].value("namespace", ""),
                               object["metadata"].value("name", ""));
  }

  json Items(const std::string& path) const {
    json items = json::array();
    for (const auto& [place, object] : objects_) {
      if (place.starts_with(path + "/") || KindOf(object).Path() == path) items.push_back(object);
    }
    return {{"items", items}};
  }

  ApiResult<json> Answer(const HttpCall& call, const std::string& path) {
    json discovery;
    for (const Resource& kind : kinds_) {
      if (path == "/apis")
        discovery["groups"].push_back(
            {{"name", kind.Group()}, {"versions", {{{"groupVersion", kind.api_version}}}}});
      if (path == GroupVersionPath(kind.api_version))
        discovery["resources"].push_back(
            {{"name", kind.plural}, {"kind", kind.kind}, {"namespaced", kind.namespaced}});
    }
    if (!discovery.is_null() || call.method == "POST") return discovery;
    if (!objects_.contains(path)) return std::unexpected(ApiError{404, "not found"});
    json object = objects_[path];
    if (call.method == "GET") return object;
    const json body = json::parse(call.body);
    const json expected =
        body.value(call.method == "DELETE" ? "preconditions" : "metadata", json::object());
    for (const char* key : {"uid", "resourceVersion"}) {
      if (expected.contains(key) && expected[key] != object["metadata"][key])
        return std::unexpected(ApiError{409, "conflict"});
    }
    objects_[path] = body;
    if (call.method == "DELETE" || body["metadata"]["finalizers"].empty()) objects_.erase(path);
    return object;
  }

  std::vector<Resource> kinds_;
  std::mutex mutex_;
  std::map<std::string, json> objects_;
};

}  // namespace clustermark::test
