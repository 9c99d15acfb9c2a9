#include "system/threads.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <utility>
#include <vector>

namespace clustermark {

void Notifier::Notify() {
  const std::scoped_lock lock(mutex_);
  notified_ = true;
  changed_.notify_all();
}

bool Notifier::Wait(const std::stop_token& stop, Duration at_most) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, stop, at_most, [&] { return std::exchange(notified_, false); });
  return !stop.stop_requested();
}

bool Sleep(const std::stop_token& stop, Duration duration) {
  return Notifier().Wait(stop, duration);
}

void ParallelFor(std::size_t count, std::size_t threads,
                 const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    for (std::size_t index = next++; index < count; index = next++) work(index);
  };
  std::vector<std::future<void>> helpers;
  for (std::size_t i = 1; i < std::min(count, threads); ++i) {
    // At the limit on threads, a deferred helper finds the work done by the others.
    helpers.push_back(std::async(std::launch::async | std::launch::deferred, drain));
  }
  drain();
  for (std::future<void>& helper : helpers) helper.get();
}

void ParallelFor(std::size_t count, const std::function<void(std::size_t)>& work) {
  // Beyond eight, more threads add memory and no speed.
  static const unsigned kThreads = std::min(std::thread::hardware_concurrency(), 8U);
  ParallelFor(count, kThreads, work);
}

std::jthread StartJob(std::string name, const Log& log,
                      std::function<void(const std::stop_token&)> work) {
  return std::jthread(
      [name = std::move(name), &log, work = std::move(work)](const std::stop_token& stop) {
        do {
          try {
            work(stop);
            return;
          } catch (const std::exception& error) {
            log.Write(Log::Level::kError, "a job failed, and will start again",
                      {{"job", name}, {"error", error.what()}});
          }
        } while (Sleep(stop, std::chrono::seconds(1)));
      });
}

}  // namespace clustermark
