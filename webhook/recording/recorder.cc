#include "recording/recorder.h"
#include <algorithm>
#include <cctype>
#include "base/text.h"
#include "model/names.h"
#include "recording/fixture.h"
#include "system/files.h"
#include "system/threads.h"

namespace clustermark {
namespace {

constexpr std::size_t kMostQueuedBytes = 8 << 20;

std::string FileName(std::size_t number, Phase phase, const Review& review) {
  std::string name = fmt::format("{:04}-{}-{}", number, ToString(phase), review.operation);
  if (review.request) {
    const Object& object = review.request->object;
    name += fmt::format("-{:.40}-{:.80}", object.kind_name(), object.Name());
  }
  // The uid keeps two servers that share a folder apart.
  name += fmt::format("-{:.8}", review.uid);
  std::ranges::replace_if(name, [](unsigned char c) { return !std::isalnum(c); }, '-');
  return Lowercase(name) + ".json";
}

// Only a dry run can leave itself out of a recording.
bool IsFromDoctor(const Review& review) {
  return review.request && review.request->dry_run &&
         review.request->object.metadata()["annotations"][kDoctorAnnotation].IsString();
}

}  // namespace

Result<std::unique_ptr<Recorder>> Recorder::Open(const std::filesystem::path& folder,
                                                 const Log& log) {
  if (const auto ready = EnsureFolder(folder); !ready) {
    return Fail("--record {}: {}", folder.string(), ready.error());
  }
  std::size_t files = 0;
  std::size_t bytes = 0;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (!entry.is_regular_file(ignored)) continue;
    ++files;
    bytes += entry.file_size(ignored);
  }
  return std::make_unique<Recorder>(folder, log, files, bytes);
}

Recorder::Recorder(std::filesystem::path folder, const Log& log, std::size_t files,
                   std::size_t bytes)
    : folder_(std::move(folder)),
      log_(log),
      files_(files),
      bytes_(bytes),
      saver_(StartJob("record", log, [this](const std::stop_token& stop) {
        while (notifier_.Wait(stop, std::chrono::hours(1))) SaveQueued();
        SaveQueued();
      })) {}

void Recorder::Offer(Phase phase, std::string_view body, std::shared_ptr<const Policy> policy,
                     const Response& response) {
  if (full_) return;
  if (const std::scoped_lock lock(mutex_);
      body.size() > kLargestReview || queued_bytes_ > kMostQueuedBytes) {
    ++dropped_;
  } else {
    queued_bytes_ += body.size();
    queue_.push_back({phase, std::string(body), std::move(policy), response});
  }
  notifier_.Notify();
}

void Recorder::SaveQueued() {
  std::deque<Pending> batch;
  {
    const std::scoped_lock lock(mutex_);
    batch.swap(queue_);
    queued_bytes_ = 0;
  }
  for (const Pending& pending : batch) {
    try {
      if (!full_) Save(pending);
    } catch (const std::exception& error) {
      log_.Warn("cannot record a review", {{"error", error.what()}});
    }
  }
  if (const std::size_t dropped = dropped_.exchange(0); dropped > 0) {
    log_.Warn("reviews were too large or too many to record", {{"count", std::to_string(dropped)}});
  }
}

void Recorder::Save(const Pending& pending) {
  JsonDocument document;
  const Review review = document.Parse(pending.body).and_then(DecodeReview).value();
  if (IsFromDoctor(review)) return;
  const std::string text =
      EncodeFixture(pending.phase, *pending.policy, document.root(), pending.response);
  if (files_ >= kMostFiles || bytes_ + text.size() > kMostBytes) {
    full_ = true;
    log_.Warn("recording has stopped, because its folder is full", {{"folder", folder_.native()}});
    return;
  }
  bytes_ += text.size();
  const auto path = folder_ / FileName(++files_, pending.phase, review);
  if (const auto written = WriteFile(path, text, kPrivateFile); !written) {
    log_.Warn("cannot record a review", {{"file", path.native()}, {"error", written.error()}});
  }
}

}  // namespace clustermark
