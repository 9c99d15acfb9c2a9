// The buffers in which reviews are read and parsed. Large reviews take turns with a few of them,
// which is what bounds the server's memory.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "model/json.h"

namespace clustermark {

struct Workspace {
  std::string body;
  JsonDocument document;
};

class WorkspacePool {
 public:
  // Goes back to the pool when it is dropped.
  using Lease = std::unique_ptr<Workspace, std::function<void(Workspace*)>>;

  explicit WorkspacePool(std::size_t most_in_use) : vacancies_(most_in_use) {}

  // Waits its turn, first come first served.
  Lease Take();

 private:
  void Return(std::unique_ptr<Workspace> workspace);

  std::mutex mutex_;
  std::size_t vacancies_;
  // One each, so that a return wakes one thread and not hundreds.
  std::deque<std::condition_variable*> waiting_;
  std::vector<std::unique_ptr<Workspace>> spare_;
};

}  // namespace clustermark
