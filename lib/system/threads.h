// Waiting that can be interrupted, parallel loops and supervised background jobs.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>
#include "base/time.h"
#include "system/log.h"

namespace clustermark {

// Lets one thread sleep until another has news for it. A notice is kept until Wait takes it.
class Notifier {
 public:
  void Notify();
  // False when stopped.
  bool Wait(const std::stop_token& stop, Duration at_most);

 private:
  std::mutex mutex_;
  std::condition_variable_any changed_;
  bool notified_ = false;
};

// False when stopped.
bool Sleep(const std::stop_token& stop, Duration duration);

// Calls `work` with each index below `count`, on at most `threads` threads, and waits for all.
void ParallelFor(std::size_t count, std::size_t threads,
                 const std::function<void(std::size_t)>& work);

// The same, on as many threads as the machine's cores can use.
void ParallelFor(std::size_t count, const std::function<void(std::size_t)>& work);

// Runs `work` until it returns. If it throws, that is logged, and it runs again a second later.
std::jthread StartJob(std::string name, const Log& log,
                      std::function<void(const std::stop_token&)> work);

}  // namespace clustermark
