// The Kubernetes API as the rest of the program sees it. One call is all that a stand-in needs to
// answer.
#pragma once

#include "base/time.h"
#include "http/client.h"
#include "json/json.h"
#include "kube/resource.h"

namespace clustermark {

struct ApiError {
  // The HTTP status. Zero when no answer came.
  int status = 0;
  std::string message;
  // The connection was lost on the way, so a read is worth repeating at once.
  bool dropped = false;

  // The same call may succeed soon.
  bool IsTransient() const {
    return status == 0 || status == 409 || status == 429 || status >= 500;
  }
  bool Forbidden() const { return status == 403; }
  bool NotFound() const { return status == 404; }
  // A precondition or a patch's `test` failed: the object changed after it was read.
  bool Changed() const { return status == 409 || status == 422; }
};

template <typename T = void>
using ApiResult = std::expected<T, ApiError>;

struct Query {
  Resource resource;
  // Empty for all.
  std::string name_space;
  std::string labels;
  std::string fields;
  bool metadata_only = false;

  // A call whose target is ready for more `&key=value`.
  HttpCall ToCall(bool watch) const;
};

// As in client-go.
inline constexpr int kMostRetries = 10;
inline constexpr Duration kRedialDelay{250};

class KubeApi {
 public:
  virtual ~KubeApi() = default;
  virtual ApiResult<JsonDocument> Send(HttpCall call, const std::stop_token& stop = {}) = 0;

  ApiResult<JsonDocument> Get(std::string path, const std::stop_token& stop = {});

  // Visits each item as it arrives, and gives the resourceVersion to watch from. A list that
  // outlasts a compaction starts again, and then visits only the items that are new or have
  // changed.
  ApiResult<std::string> List(const Query& query, const std::function<void(Json)>& visit,
                              const std::stop_token& stop = {});
};

}  // namespace clustermark
