#include "system/job.h"

#include "system/threads.h"

namespace clustermark {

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
