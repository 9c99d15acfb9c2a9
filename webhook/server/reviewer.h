// Answers `POST /mutate` and `POST /validate`, and logs, counts and records each answer.
#pragma once

#include <limits>

#include "http/listener.h"
#include "recording/recorder.h"
#include "server/live.h"
#include "server/metrics.h"
#include "server/workspaces.h"
#include "system/log.h"

namespace clustermark {

// The API server takes writes of up to 3 MiB, and an update's review holds two objects.
inline constexpr std::size_t kMaxReviewSize = 8 << 20;

class Reviewer {
 public:
  // The recorder may be null.
  Reviewer(const Live<Policy>& policy, Metrics& metrics, const Log& log, Recorder* recorder)
      : policy_(policy), metrics_(metrics), log_(log), recorder_(recorder) {}

  HttpReply Handle(const HttpRequest& request);
  void NoteRefusal(const HttpReply& reply);

 private:
  WorkspacePool::Lease ReadBody(const HttpRequest& request);
  HttpReply Refuse(int status, std::string_view cause);
  void LogAnswer(Phase phase, const Review& review, const Response& response) const;

  const Live<Policy>& policy_;
  Metrics& metrics_;
  const Log& log_;
  Recorder* recorder_;
  WorkspacePool small_{std::numeric_limits<std::size_t>::max()};
  // Enough to keep the cores of a pod busy. Each grows to about three times its largest review.
  WorkspacePool large_{4};
};

}  // namespace clustermark
