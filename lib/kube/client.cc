#include "kube/client.h"

#include <algorithm>
#include <charconv>
#include <unordered_set>

#include "base/text.h"
#include "kube/list_splitter.h"
#include "system/threads.h"

namespace clustermark {
namespace {

// As in client-go.
constexpr int kMostRetries = 10;
constexpr Duration kRedialDelay{250};
// The API server compacts every five minutes, so a list that expires this often will never finish.
constexpr int kMostRestarts = 3;
constexpr int kPageSize = 500;
// Metadata is a tenth of an object, and each page costs the API server a read of etcd.
constexpr int kMetadataPageSize = 5000;

ApiError ErrorFrom(const HttpAnswer& answer) {
  if (answer.status == 401) {
    return {401, "the API server refused the credentials, which may have expired; log in again"};
  }
  JsonDocument status;
  std::string_view message = status.Parse(answer.body).value_or(Json())["message"].Text();
  if (!message.empty()) return {answer.status, std::string(message)};
  return {answer.status, fmt::format("the API server answered {}: {}", answer.status,
                                     Trim(answer.body).substr(0, 200))};
}

Duration RetryDelay(const HttpAnswer& answer) {
  int seconds = 1;
  std::from_chars(answer.retry_after.data(), answer.retry_after.data() + answer.retry_after.size(),
                  seconds);
  return std::chrono::seconds(std::clamp(seconds, 0, 60));
}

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

Result<std::shared_ptr<KubeClient>> KubeClient::Connect(const KubeFlags& flags) {
  return FindKubeAccess(flags).transform(
      [](const KubeAccess& access) { return std::make_shared<KubeClient>(access); });
}

KubeClient::KubeClient(const KubeAccess& access) : access_(access), credentials_(access) {}

ApiResult<HttpAnswer> KubeClient::Attempt(HttpCall call, const std::stop_token& stop) {
  const auto credential = credentials_.Current();
  if (!credential) return std::unexpected(ApiError{0, credential.error()});
  if (!credential->token.empty()) {
    call.headers.emplace("Authorization", "Bearer " + credential->token);
  }
  Pooled connection;
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    connection = std::move(idle_.back());
    idle_.pop_back();
  }
  if (!connection.http || connection.certificate != credential->identity.certificate) {
    Endpoint endpoint = access_.endpoint;
    endpoint.tls.identity = credential->identity;
    auto created = HttpClient::Create(std::move(endpoint));
    if (!created) return std::unexpected(ApiError{0, "the kubeconfig: " + created.error()});
    connection = {std::move(*created), credential->identity.certificate};
  }
  auto answer = connection.http->Send(call, stop);
  if (!answer) {
    const auto& [cause, dropped] = answer.error();
    return std::unexpected(ApiError{
        0, fmt::format("cannot reach the API server at {}: {}", server(), cause), dropped});
  }
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(connection));
  return std::move(*answer);
}

ApiResult<JsonDocument> KubeClient::Send(HttpCall call, const std::stop_token& stop) {
  call.headers.insert(access_.headers.begin(), access_.headers.end());
  call.headers.emplace("User-Agent", "clustermark");
  if (!call.headers.contains("Accept")) call.headers.emplace("Accept", "application/json");
  if (!call.body.empty() && !call.headers.contains("Content-Type")) {
    call.headers.emplace("Content-Type", "application/json");
  }
  bool renewed = false;
  for (int retries = 0;; ++retries) {
    auto answer = Attempt(call, stop);
    if (!answer) {
      // Whoever takes a body as it arrives knows where to resume, so the retry is theirs.
      const bool may_repeat = answer.error().dropped && call.method == "GET" && !call.on_data;
      if (may_repeat && retries < kMostRetries && Sleep(stop, kRedialDelay)) continue;
      return Propagate(answer);
    }
    if (answer->status / 100 == 2) {
      JsonDocument document;
      const auto parsed = document.Parse(answer->body);
      if (parsed || call.on_data) return document;
      return std::unexpected(ApiError{0, "the API server's answer is " + parsed.error()});
    }
    if (answer->status == 401 && !std::exchange(renewed, true) && credentials_.Expire()) continue;
    const bool may_retry =
        answer->status == 429 || (answer->status >= 500 && !answer->retry_after.empty());
    if (!may_retry || retries >= kMostRetries || !Sleep(stop, RetryDelay(*answer))) {
      return std::unexpected(ErrorFrom(*answer));
    }
  }
}

ApiResult<JsonDocument> KubeClient::Get(std::string path, const std::stop_token& stop) {
  return Send({.target = std::move(path)}, stop);
}

ApiResult<std::string> KubeClient::List(const Query& query, const std::function<void(Json)>& visit,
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
