#include "kube/api.h"
#include <unordered_set>
#include "base/text.h"
#include "kube/list_splitter.h"
#include "system/threads.h"

namespace clustermark {
namespace {

// The API server compacts every five minutes, so a list that expires this often will never finish.
constexpr int kMostRestarts = 3;
constexpr int kPageSize = 500;
// Metadata is a tenth of an object, and each page costs the API server a read of etcd.
constexpr int kMetadataPageSize = 5000;

}  // namespace

HttpCall Query::ToCall(bool watch) const {
  HttpCall call{.target = resource.Path(name_space)};
  call.target += watch ? "?watch=true"
                       : fmt::format("?limit={}", metadata_only ? kMetadataPageSize : kPageSize);
  if (!labels.empty()) call.target += "&labelSelector=" + PercentEncode(labels);
  if (!fields.empty()) call.target += "&fieldSelector=" + PercentEncode(fields);
  if (metadata_only) {
    call.headers.emplace(
        "Accept", fmt::format("application/json;as=PartialObjectMetadata{};g=meta.k8s.io;v=v1,"
                              "application/json",
                              watch ? "" : "List"));
  }
  return call;
}

ApiResult<JsonDocument> KubeApi::Get(std::string path, const std::stop_token& stop) {
  return Send({.target = std::move(path)}, stop);
}

ApiResult<std::string> KubeApi::List(const Query& query, const std::function<void(Json)>& visit,
                                     const std::stop_token& stop) {
  std::unordered_set<std::string> visited;
  int retries = 0;
  int restarts = 0;
  const auto visit_once = [&](Json item) {
    const Json metadata = item["metadata"];
    const std::string key =
        fmt::format("{}/{}/{}", metadata["namespace"].Text(), metadata["name"].Text(),
                    metadata["resourceVersion"].Text());
    if (visited.insert(key).second || retries + restarts == 0) visit(item);
  };
  // The first page's. After a restart, a watch from it fails in turn, and the watcher lists afresh.
  std::string version;
  for (std::string token;;) {
    HttpCall call = query.ToCall(false);
    if (!token.empty()) call.target += "&continue=" + PercentEncode(token);
    ListSplitter page(visit_once);
    call.on_data = std::bind_front(&ListSplitter::Feed, &page);
    if (const auto sent = Send(std::move(call), stop); !sent) {
      if (sent.error().dropped && retries++ < kMostRetries && Sleep(stop, kRedialDelay)) continue;
      if (sent.error().status != 410 || token.empty() || restarts++ == kMostRestarts)
        return Propagate(sent);
      token.clear();
      continue;
    }
    const auto list = page.Finish();
    if (!list) return std::unexpected(ApiError{0, "the API server's answer is " + list.error()});
    if (version.empty()) version = (*list)["metadata"]["resourceVersion"].Text();
    token = (*list)["metadata"]["continue"].Text();
    if (token.empty()) return version;
  }
}

}  // namespace clustermark
