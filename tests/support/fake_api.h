// An API server in plain HTTP, for the faults and races that a real one will not produce on demand.
#pragma once

#include <mutex>

#include "http/listener.h"
#include "tests/support/process.h"

namespace clustermark::test {

class FakeApi {
 public:
  using Answer = std::function<HttpReply(std::string_view path)>;

  explicit FakeApi(Answer answer) : answer_(std::move(answer)) {}

  std::string Kubeconfig() const {
    return folder_.Write(
        "kubeconfig",
        fmt::format("{{current-context: a, contexts: [{{name: a, context: {{cluster: a}}}}], "
                    "clusters: [{{name: a, cluster: {{server: 'http://{}'}}}}]}}",
                    listener_->address().ToString()));
  }

  // `METHOD path body` for each so far.
  Arguments Calls() const {
    const std::scoped_lock lock(mutex_);
    return calls_;
  }

 private:
  HttpReply Handle(const HttpRequest& request) {
    std::string body(request.body_size, '\0');
    request.read_body(body, nullptr);
    const std::scoped_lock lock(mutex_);
    calls_.push_back(fmt::format("{} {} {}", request.method, request.path, body));
    return answer_(request.path);
  }

  Scratch folder_;
  Answer answer_;
  mutable std::mutex mutex_;
  Arguments calls_;
  std::unique_ptr<Listener> listener_ =
      Must(Listener::Start({.address = {"127.0.0.1", 0},
                            .max_connections = 32,
                            .max_body_size = 1 << 16,
                            .handle = std::bind_front(&FakeApi::Handle, this)}));
};

}  // namespace clustermark::test
