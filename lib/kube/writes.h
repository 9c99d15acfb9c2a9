// Every change that clustermark makes to a stored object. Each carries the object's uid, so that
// none can land on a successor of the same name, and each update is confirmed by reading it back.
#pragma once

#include <functional>
#include <stop_token>
#include <string_view>
#include "json/patch.h"
#include "kube/api.h"
#include "kube/object_meta.h"

namespace clustermark {

// Reads the object, sends the JSON Patch that `plan` makes for it, and repeats both if another
// writer got there first. `plan` gives an empty patch for an object that is as it should be. False
// if the object needed no change, or is gone.
ApiResult<bool> PatchObject(KubeApi& client, const ObjectMeta& object,
                            const std::function<JsonPatch(Json)>& plan,
                            const std::stop_token& stop = {});

// Never to a terminating object.
ApiResult<bool> AddFinalizer(KubeApi& client, const ObjectMeta& object, std::string_view finalizer,
                             const std::stop_token& stop = {});
// Keeps all other finalizers, whatever is written meanwhile.
ApiResult<bool> RemoveFinalizer(KubeApi& client, const ObjectMeta& object,
                                std::string_view finalizer, const std::stop_token& stop = {});

struct DeleteOptions {
  // Fail if the object has changed since it was read.
  bool only_unchanged = false;
  bool dry_run = false;
};

// Succeeds if the object is already gone.
ApiResult<> Delete(KubeApi& client, const ObjectMeta& object, DeleteOptions options = {},
                   const std::stop_token& stop = {});

// A dry run of an update that changes nothing, to learn whether admission lets one through.
ApiResult<> TryUpdate(KubeApi& client, const ObjectMeta& object);

}  // namespace clustermark
