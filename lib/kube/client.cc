#include "kube/client.h"
#include <algorithm>
#include <charconv>
#include "base/text.h"
#include "system/threads.h"

namespace clustermark {
namespace {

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

}  // namespace clustermark
