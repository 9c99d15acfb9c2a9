// Answers `POST /mutate` and `POST /validate`, and logs, counts and records each answer.
#pragma once

#include <limits>
#include <memory>
#include <string>
#include <string_view>

#include "http/listener.h"
#include "recording/recorder.h"
#include "server/buffer_pool.h"
#include "server/live.h"
#include "server/metrics.h"
#include "system/log.h"

namespace clustermark {

// The API server takes writes of up to 3 MiB, and an update's review holds two objects.
inline constexpr std::size_t kMaxReviewSize = 8 << 20;

class Reviewer {
 public:
  // The recorder may be null.
  Reviewer(Live<Policy>& policy, Metrics& metrics, const Log& log, Recorder* recorder)
      : policy_(policy), metrics_(metrics), log_(log), recorder_(recorder) {}

  HttpReply Handle(const HttpRequest& request);
  void NoteRefusal(const HttpReply& reply);

 private:
  BufferPool<std::string>::Lease ReadBody(const HttpRequest& request);
  std::shared_ptr<const Policy> CurrentPolicy();
  HttpReply Refuse(int status, std::string_view cause);
  void LogAnswer(Phase phase, const Review& review, const Response& response) const;

  Live<Policy>& policy_;
  Metrics& metrics_;
  const Log& log_;
  Recorder* recorder_;
  // Four of the largest, and room for others beside them. A small review is not counted.
  BufferPool<std::string> bodies_{4 * kMaxReviewSize + (1 << 20), 6 << 20};
  // A parsed review can take twelve times its size, so only one of the largest is parsed at a time.
  BufferPool<JsonDocument> parsers_{kMaxReviewSize + (1 << 20), 3 << 20};
};

}  // namespace clustermark
