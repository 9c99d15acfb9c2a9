// Every change that clustermark makes to a stored object. Each carries the object's uid, so that
// none can land on a successor of the same name.
#pragma once

#include <functional>
#include <string>

#include "kube/client.h"
#include "kube/stored.h"

namespace clustermark {

// JSON Patch operations without the list's brackets. Empty for nothing to do.
using Operations = std::string;

// Makes the patch fail if anything has changed since the object was read.
Operations IfUnchanged(const Stored& object, std::string_view json_patch);

// Sends `operations`. When one of their tests fails, reads the object again and sends what `replan`
// makes of it. False if nothing was left to do, or the object is gone.
ApiResult<bool> Amend(KubeClient& client, const Stored& object, Operations operations,
                      const std::function<Operations(Json)>& replan,
                      const std::stop_token& stop = {});

// Never to a terminating object.
ApiResult<bool> AddFinalizer(KubeClient& client, const Stored& object, std::string_view finalizer,
                             const std::stop_token& stop = {});
// Keeps all others, whatever is written meanwhile.
ApiResult<bool> RemoveFinalizer(KubeClient& client, const Stored& object,
                                std::string_view finalizer, const std::stop_token& stop = {});

struct DeleteOptions {
  // Fail if it has changed since it was read.
  bool only_unchanged = false;
  bool dry_run = false;
};

// Succeeds if the object is already gone.
ApiResult<> Delete(KubeClient& client, const Stored& object, DeleteOptions options = {},
                   const std::stop_token& stop = {});

// A dry run of an update that changes nothing, to learn whether admission lets one through.
ApiResult<> TryUpdate(KubeClient& client, const Stored& object);

}  // namespace clustermark
