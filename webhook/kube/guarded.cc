#include "kube/guarded.h"

#include "model/json_text.h"

namespace clustermark {
namespace {

// Each retry means that another writer got there first.
constexpr int kMostAttempts = 50;

Operations Test(std::string_view pointer, std::string_view value) {
  return fmt::format(R"({{"op":"test","path":"{}","value":{}}})", pointer, JsonString(value));
}

ApiResult<JsonDocument> Patch(KubeClient& client, const Stored& object, std::string_view query,
                              const Operations& operations, const std::stop_token& stop) {
  return client.Send({.method = "PATCH",
                      .target = object.Path().append(query),
                      .headers = {{"Content-Type", "application/json-patch+json"}},
                      .body = fmt::format("[{}{}{}]", Test("/metadata/uid", object.uid),
                                          operations.empty() ? "" : ",", operations)},
                     stop);
}

ApiResult<bool> AmendMetadata(KubeClient& client, const Stored& object,
                              const std::function<Operations(const Stored&)>& plan,
                              const std::stop_token& stop) {
  return Amend(
      client, object, plan(object),
      [&](Json current) { return plan(Stored::Of(object.resource, current)); }, stop);
}

}  // namespace

Operations IfUnchanged(const Stored& object, std::string_view json_patch) {
  return fmt::format("{},{}", Test("/metadata/resourceVersion", object.version),
                     json_patch.substr(1, json_patch.size() - 2));
}

ApiResult<bool> Amend(KubeClient& client, const Stored& object, Operations operations,
                      const std::function<Operations(Json)>& replan, const std::stop_token& stop) {
  std::string version = object.version;
  for (int attempt = 1; !operations.empty(); ++attempt) {
    const auto patched = Patch(client, object, "", operations, stop);
    if (patched) return true;
    if (patched.error().NotFound()) return false;
    if (!patched.error().Changed() || attempt == kMostAttempts) return Pass(patched);
    const auto current = client.Get(object.Path(), stop);
    if (!current) return current.error().NotFound() ? ApiResult<bool>(false) : Pass(current);
    const Stored now = Stored::Of(object.resource, current->root());
    if (now.uid != object.uid) return false;
    // An invalid object is refused with the same status as a failed test.
    if (std::exchange(version, now.version) == now.version) return Pass(patched);
    operations = replan(current->root());
  }
  return false;
}

ApiResult<bool> AddFinalizer(KubeClient& client, const Stored& object, std::string_view finalizer,
                             const std::stop_token& stop) {
  const auto plan = [&](const Stored& now) -> Operations {
    if (now.deleted_at || now.Has(finalizer)) return "";
    const std::string name = JsonString(finalizer);
    const bool is_first = now.finalizers.empty();
    return IfUnchanged(now,
                       fmt::format(R"([{{"op":"add","path":"/metadata/finalizers{}","value":{}}}])",
                                   is_first ? "" : "/-", is_first ? "[" + name + "]" : name));
  };
  return AmendMetadata(client, object, plan, stop);
}

ApiResult<bool> RemoveFinalizer(KubeClient& client, const Stored& object,
                                std::string_view finalizer, const std::stop_token& stop) {
  const auto plan = [&](const Stored& now) {
    Operations operations;
    for (std::size_t index = now.finalizers.size(); index-- > 0;) {
      if (now.finalizers[index] != finalizer) continue;
      const std::string pointer = fmt::format("/metadata/finalizers/{}", index);
      operations += fmt::format(R"({}{},{{"op":"remove","path":"{}"}})",
                                operations.empty() ? "" : ",", Test(pointer, finalizer), pointer);
    }
    return operations;
  };
  return AmendMetadata(client, object, plan, stop);
}

ApiResult<> Delete(KubeClient& client, const Stored& object, DeleteOptions options,
                   const std::stop_token& stop) {
  const std::string body = fmt::format(
      R"({{"propagationPolicy":"Background",{}"preconditions":{{"uid":{}{}}}}})",
      options.dry_run ? R"("dryRun":["All"],)" : "", JsonString(object.uid),
      options.only_unchanged ? R"(,"resourceVersion":)" + JsonString(object.version) : "");
  const auto deleted =
      client.Send({.method = "DELETE", .target = object.Path(), .body = body}, stop);
  if (!deleted && !deleted.error().NotFound()) return Pass(deleted);
  return {};
}

ApiResult<> TryUpdate(KubeClient& client, const Stored& object) {
  return Patch(client, object, "?dryRun=All", "", {}).transform([](const JsonDocument&) {});
}

}  // namespace clustermark
