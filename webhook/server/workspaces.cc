#include "server/workspaces.h"

namespace clustermark {
namespace {

// More are in use at once only while clients are slow.
constexpr std::size_t kMostSpare = 16;

}  // namespace

WorkspacePool::Lease WorkspacePool::Take() {
  std::unique_lock lock(mutex_);
  if (vacancies_ == 0 || !waiting_.empty()) {
    std::condition_variable turn;
    waiting_.push_back(&turn);
    turn.wait(lock, [&] { return vacancies_ > 0 && waiting_.front() == &turn; });
    waiting_.pop_front();
    if (vacancies_ > 1 && !waiting_.empty()) waiting_.front()->notify_one();
  }
  if (spare_.empty()) spare_.push_back(std::make_unique<Workspace>());
  Lease lease(spare_.back().release(),
              [this](Workspace* used) { Return(std::unique_ptr<Workspace>(used)); });
  spare_.pop_back();
  --vacancies_;
  return lease;
}

void WorkspacePool::Return(std::unique_ptr<Workspace> workspace) {
  const std::scoped_lock lock(mutex_);
  if (spare_.size() < kMostSpare) spare_.push_back(std::move(workspace));
  ++vacancies_;
  if (!waiting_.empty()) waiting_.front()->notify_one();
}

}  // namespace clustermark
