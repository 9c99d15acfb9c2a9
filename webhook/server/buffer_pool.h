// Lends buffers by the byte, which is what bounds the server's memory, and keeps a few for reuse.
#pragma once

#include <algorithm>
#include <bit>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

namespace clustermark {

// An ordinary update is about 11 KB.
inline constexpr std::size_t kSmallReview = 16 << 10;

template <typename Buffer>
class BufferPool {
 public:
  using Clock = std::chrono::steady_clock;
  // Goes back to the pool when it is dropped.
  using Lease = std::unique_ptr<Buffer, std::function<void(Buffer*)>>;

  // Both in bytes of review: how much may be on loan, and how much may lie spare.
  BufferPool(std::size_t capacity, std::size_t spare_capacity)
      : available_(capacity), spare_capacity_(spare_capacity) {}

  // Waits until `size` bytes are available. Null at the deadline.
  Lease Take(std::size_t size, Clock::time_point deadline) {
    std::unique_lock lock(mutex_);
    if (size <= available_) {
      available_ -= size;
    } else {
      Waiter waiter{size};
      // Small reviews go first, but a large one gets its turn as it ages.
      const auto place = waiters_.emplace(Clock::now() + size * kDelayPerByte, &waiter);
      if (!waiter.turn.wait_until(lock, deadline, [&] { return waiter.granted; })) {
        waiters_.erase(place);
        return nullptr;
      }
    }
    // A review too large to leave a spare needs their memory too.
    if (SizeClass(size) > spare_capacity_) {
      spares_.clear();
      spare_size_ = 0;
    }
    std::unique_ptr<Buffer> buffer;
    const auto spare = std::ranges::find(spares_, SizeClass(size), &Spare::size_class);
    if (spare == spares_.end()) {
      buffer = std::make_unique<Buffer>();
    } else {
      buffer = std::move(spare->buffer);
      spare_size_ -= spare->size_class;
      spares_.erase(spare);
    }
    return {buffer.release(), [this, size](Buffer* used) {
              Return({SizeClass(size), std::unique_ptr<Buffer>(used)}, size);
            }};
  }

  bool HasWaiters() const {
    const std::scoped_lock lock(mutex_);
    return !waiters_.empty();
  }

 private:
  // Half a second for each MiB, which is more than it takes to clear 40 stalled uploads of any
  // size.
  static constexpr std::chrono::nanoseconds kDelayPerByte{500};

  struct Waiter {
    std::size_t size;
    bool granted = false;
    // One each, so that a return wakes few threads and not hundreds.
    std::condition_variable turn;
  };
  struct Spare {
    std::size_t size_class;
    std::unique_ptr<Buffer> buffer;
  };

  // A buffer keeps the memory of its largest use, so it is lent again only for a like size.
  static std::size_t SizeClass(std::size_t size) {
    return std::bit_ceil(std::max(size, kSmallReview));
  }

  void Return(Spare spare, std::size_t size) {
    if (spare.size_class > spare_capacity_) spare.buffer.reset();
    const std::scoped_lock lock(mutex_);
    if (spare.buffer) {
      spare_size_ += spare.size_class;
      spares_.push_front(std::move(spare));
    }
    for (; spare_size_ > spare_capacity_; spares_.pop_back())
      spare_size_ -= spares_.back().size_class;
    available_ += size;
    std::erase_if(waiters_, [this](const auto& entry) {
      Waiter& waiter = *entry.second;
      if (waiter.size > available_) return false;
      available_ -= waiter.size;
      waiter.granted = true;
      waiter.turn.notify_one();
      return true;
    });
  }

  mutable std::mutex mutex_;
  std::size_t available_;
  std::multimap<Clock::time_point, Waiter*> waiters_;
  const std::size_t spare_capacity_;
  std::size_t spare_size_ = 0;
  // The most recently used is first.
  std::deque<Spare> spares_;
};

}  // namespace clustermark
