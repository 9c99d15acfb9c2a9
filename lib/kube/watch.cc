#include "kube/watch.h"
#include <algorithm>
#include <random>
#include "base/text.h"
#include "system/files.h"
#include "system/threads.h"

namespace clustermark {
namespace {

using namespace std::chrono_literals;

Duration Jittered(Duration most) {
  std::random_device source;
  return Duration(std::uniform_int_distribution(most.count() / 2, most.count())(source));
}

// One watch request. It moves `version` on with each event.
ApiResult<> WatchOnce(KubeApi& client, const Query& query, const Watcher& watcher,
                      std::string& version, const std::stop_token& stop) {
  const auto length = std::chrono::duration_cast<std::chrono::seconds>(Jittered(10min));
  HttpCall call = query.ToCall(true);
  call.target += fmt::format("&allowWatchBookmarks=true&timeoutSeconds={}&resourceVersion={}",
                             length.count(), PercentEncode(version));
  call.silence_limit = length + 30s;

  ApiResult<> outcome;
  JsonDocument document;
  const auto on_event = [&](const std::string& line) {
    const Json event = document.Parse(line).value_or(Json());
    const std::string_view type = event["type"].Text();
    const Json object = event["object"];
    if (type.empty() || type == "ERROR") {
      outcome = std::unexpected(ApiError{static_cast<int>(object["code"].Integer().value_or(0)),
                                         "the watch failed: " + object["message"].Describe()});
      return;
    }
    version = object["metadata"]["resourceVersion"].Text();
    if (type != "BOOKMARK") watcher.on_change(object, type == "DELETED");
  };
  std::string line;
  call.on_data = [&](std::string_view data) {
    for (auto end = data.find('\n'); outcome && end != std::string_view::npos;
         end = data.find('\n')) {
      on_event(line.append(data.substr(0, end)));
      line.clear();
      data.remove_prefix(end + 1);
    }
    return outcome && line.append(data).size() < kMaxFileSize;
  };
  if (const auto sent = client.Send(std::move(call), stop); !sent) return Propagate(sent);
  return outcome;
}

}  // namespace

Duration Backoff::Next() {
  failures_ = std::min(failures_ + 1, 8);
  return Jittered(std::min<Duration>(125ms * (1 << failures_), 30s));
}

void ListAndWatch(KubeApi& client, const Query& query, const Watcher& watcher,
                  const std::stop_token& stop) {
  Backoff backoff;
  std::string version;
  do {
    const auto started = std::chrono::steady_clock::now();
    ApiResult<> outcome;
    if (version.empty()) {
      watcher.on_relist();
      outcome = client.List(
                          query, [&](Json item) { watcher.on_change(item, false); }, stop)
                    .transform([&](std::string listed) { version = std::move(listed); });
    }
    if (outcome) outcome = WatchOnce(client, query, watcher, version, stop);
    if (!outcome) version.clear();
    if (!outcome && !stop.stop_requested()) watcher.on_error(outcome.error());
    if (!outcome && outcome.error().NotFound() && watcher.ends_when_not_served) return;
    // A server that ends every watch at once is backed off from like one that fails.
    if (std::chrono::steady_clock::now() - started > 10s) backoff.Reset();
  } while (Sleep(stop, backoff.Next()));
}

}  // namespace clustermark
