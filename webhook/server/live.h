// What can change while the server runs. A review or a connection takes one snapshot and keeps it.
#pragma once

#include <memory>
#include <mutex>

namespace clustermark {

template <typename T>
class Live {
 public:
  std::shared_ptr<const T> Get() const {
    const std::scoped_lock lock(mutex_);
    return value_;
  }

  void Set(std::shared_ptr<const T> value) {
    const std::scoped_lock lock(mutex_);
    value_.swap(value);
  }

  template <typename Part>
  void Replace(Part T::* member, Part part) {
    const std::scoped_lock lock(mutex_);
    const auto changed = std::make_shared<T>(*value_);
    (*changed).*member = std::move(part);
    value_ = changed;
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const T> value_;
};

}  // namespace clustermark
