// Saves reviews as fixtures on a thread of its own. It drops a review rather than delay it, and
// never deletes or overwrites a file.
#pragma once

#include <atomic>
#include <deque>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include "admission/response.h"
#include "system/log.h"
#include "system/threads.h"

namespace clustermark {

class Recorder {
 public:
  // Enough for days of Machine writes, and small enough for a pod's scratch volume.
  static constexpr std::size_t kMostFiles = 1000;
  static constexpr std::size_t kMostBytes = 64 << 20;
  // Twenty times a large real review.
  static constexpr std::size_t kLargestReview = 256 << 10;

  // Files already in the folder count towards the bounds.
  static Result<std::unique_ptr<Recorder>> Open(const std::filesystem::path& folder,
                                                const Log& log);
  Recorder(std::filesystem::path folder, const Log& log, std::size_t files, std::size_t bytes);

  void Offer(Phase phase, std::string_view body, std::shared_ptr<const Policy> policy,
             const Response& response);

 private:
  struct Pending {
    Phase phase;
    std::string body;
    std::shared_ptr<const Policy> policy;
    Response response;
  };

  void SaveQueued();
  void Save(const Pending& pending);

  const std::filesystem::path folder_;
  const Log& log_;
  // Used by the saving thread alone.
  std::size_t files_;
  std::size_t bytes_;

  std::atomic<bool> full_ = false;
  std::atomic<std::size_t> dropped_ = 0;
  std::mutex mutex_;
  std::deque<Pending> queue_;
  std::size_t queued_bytes_ = 0;
  Notifier notifier_;
  // Last, so that it stops, and saves what is queued, while the rest still exists.
  std::jthread saver_;
};

}  // namespace clustermark
