#include "kube/writes.h"

#include "base/text.h"
#include "json/tree.h"

namespace clustermark {
namespace {

// Each retry means that another writer got there first.
constexpr int kMostAttempts = 50;

// Fails on a successor of the same name.
JsonPatch TestUid(const ObjectMeta& object) {
  JsonPatch patch;
  patch.Test(FieldPath() / "metadata" / "uid", object.uid);
  return patch;
}

HttpCall PatchCall(std::string target, const JsonPatch& patch) {
  return {.method = "PATCH",
          .target = std::move(target),
          .headers = {{"Content-Type", "application/json-patch+json"}},
          .body = patch.operations().dump()};
}

// Why a write failed, when a fresh read shows the object just as it was before.
ApiError ExplainRefusal(const ObjectMeta& object, const ApiResult<>& written) {
  if (written) {
    return {409,
            "the change was accepted but did not hold: a mutating webhook undoes it, or a "
            "controller that is still running"};
  }
  if (!written.error().NotFound() || object.name_space.empty()) return written.error();
  return {400, fmt::format("the object still exists, but its namespace was forced away, so the API "
                           "server refuses every write. Create it again, until the object has "
                           "gone, with `kubectl create namespace {}`",
                           ShellWord(object.name_space))};
}

// Sends the write that `plan` makes from a fresh read, until a fresh read needs none.
ApiResult<bool> WriteAndConfirm(KubeApi& client, const ObjectMeta& object,
                                const std::function<std::optional<HttpCall>(Json)>& plan,
                                const std::stop_token& stop) {
  ApiResult<> written;
  std::string version;
  for (int attempts = 0;; ++attempts) {
    const bool changed = attempts > 0 && written;
    const auto current = client.Get(object.Path(), stop);
    if (!current) return current.error().NotFound() ? ApiResult<bool>(changed) : Propagate(current);
    const ObjectMeta now = ObjectMeta::Of(object.resource, current->root());
    std::optional<HttpCall> call = now.uid == object.uid ? plan(current->root()) : std::nullopt;
    if (!call) return changed;
    // An invalid object is refused with the same status as a conflict, but nothing has changed.
    if (changed || (attempts > 0 && now.version == version) || attempts == kMostAttempts) {
      return std::unexpected(ExplainRefusal(object, written));
    }
    version = now.version;
    written = client.Send(std::move(*call), stop).transform([](const JsonDocument&) {});
    if (!written && !written.error().Changed() && !written.error().NotFound())
      return Propagate(written);
  }
}

}  // namespace

ApiResult<bool> PatchObject(KubeApi& client, const ObjectMeta& object,
                            const std::function<JsonPatch(Json)>& plan,
                            const std::stop_token& stop) {
  const auto plan_with_preconditions = [&](Json current) -> std::optional<HttpCall> {
    const JsonPatch change = plan(current);
    if (change.empty()) return std::nullopt;
    const Field version = Field{current, {}}["metadata"]["resourceVersion"];
    JsonPatch patch = TestUid(object);
    patch.Test(version.path, version.value.Text());
    patch.Append(change);
    return PatchCall(object.Path(), patch);
  };
  return WriteAndConfirm(client, object, plan_with_preconditions, stop);
}

ApiResult<bool> AddFinalizer(KubeApi& client, const ObjectMeta& object, std::string_view finalizer,
                             const std::stop_token& stop) {
  const auto plan = [&](Json current) {
    JsonPatch patch;
    ObjectMeta now = ObjectMeta::Of(object.resource, current);
    if (now.deleted_at || now.Has(finalizer)) return patch;
    now.finalizers.emplace_back(finalizer);
    patch.Add(FieldPath() / "metadata" / "finalizers", now.finalizers);
    return patch;
  };
  return PatchObject(client, object, plan, stop);
}

// By PUT. When an update removes a terminating object's last finalizer, the API server deletes the
// object, and only after a PUT does it check the uid then. After two PATCHes at once, the second
// deletion can take a new object of the same name.
ApiResult<bool> RemoveFinalizer(KubeApi& client, const ObjectMeta& object,
                                std::string_view finalizer, const std::stop_token& stop) {
  const auto plan = [&](Json current) -> std::optional<HttpCall> {
    // A namespace has more in its spec, which only a subresource changes.
    const bool is_in_spec = object.resource.FullName() == "namespaces" &&
                            !current["metadata"]["finalizers"].HasItem(finalizer);
    const char* const part = is_in_spec ? "spec" : "metadata";
    std::vector<std::string> finalizers = current[part]["finalizers"].Strings();
    if (std::erase(finalizers, finalizer) == 0) return std::nullopt;
    JsonTree replacement = ToTree(current);
    replacement[part]["finalizers"] = finalizers;
    return HttpCall{.method = "PUT",
                    .target = object.Path() + (is_in_spec ? "/finalize" : ""),
                    .body = replacement.dump()};
  };
  return WriteAndConfirm(client, object, plan, stop);
}

ApiResult<> Delete(KubeApi& client, const ObjectMeta& object, DeleteOptions options,
                   const std::stop_token& stop) {
  JsonTree body = {{"propagationPolicy", "Background"}};
  if (options.dry_run) body["dryRun"].push_back("All");
  body["preconditions"]["uid"] = object.uid;
  if (options.only_unchanged) body["preconditions"]["resourceVersion"] = object.version;
  const auto deleted =
      client.Send({.method = "DELETE", .target = object.Path(), .body = body.dump()}, stop);
  if (!deleted && !deleted.error().NotFound()) return Propagate(deleted);
  return {};
}

ApiResult<> TryUpdate(KubeApi& client, const ObjectMeta& object) {
  return client.Send(PatchCall(object.Path() + "?dryRun=All", TestUid(object)))
      .transform([](const JsonDocument&) {});
}

}  // namespace clustermark
