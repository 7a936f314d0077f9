// The work that remains in tracing a graph. Each worker has a small stack, which spills into a
// pool that all share. A worker also gives half of its stack away when another has run out.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <span>
#include <vector>

#include "vm/base/mutex.h"
#include "vm/heap/time_limit.h"
#include "vm/threads/futex.h"

namespace breve {

template <typename T>
class WorkPool {
 public:
  bool isEmpty() const { return available_ == 0; }
  size_t packets() const { return available_; }
  bool isWanted() const {
    return waiting_.load(std::memory_order_relaxed) > available_.load(std::memory_order_relaxed);
  }

  void give(std::span<const T> items) {
    std::vector<T> packet(items.begin(), items.end());
    const std::lock_guard lock(mutex_);
    packets_.push_back(std::move(packet));
    ++available_;
    if (waiting_ != 0) changed_.notify_one();
  }

  // A worker that has joined may give more work, so the others wait for it.
  void join() {
    const std::lock_guard lock(mutex_);
    ++busy_;
  }
  void leave() {
    const std::lock_guard lock(mutex_);
    if (--busy_ == 0) changed_.notify_all();
  }

  // For a worker that has joined, and has run out. Empty if all have, and then it has left.
  std::vector<T> awaitPacket() {
    std::unique_lock lock(mutex_);
    const auto isOver = [this] { return available_ != 0 || busy_ == 0; };
    --busy_;
    if (!isOver()) {
      ++waiting_;
      lock.unlock();
      spinUntil(isOver);
      lock.lock();
      mutex_.await(changed_, isOver);
      --waiting_;
    }
    if (packets_.empty()) {
      changed_.notify_all();
      return {};
    }
    ++busy_;
    --available_;
    std::vector<T> packet = std::move(packets_.back());
    packets_.pop_back();
    return packet;
  }

 private:
  Mutex<LockRank::kWorkPool> mutex_;
  std::condition_variable changed_;
  std::vector<std::vector<T>> packets_;
  // These change under the mutex, but are also read without it.
  std::atomic<size_t> available_ = 0;
  std::atomic<size_t> busy_ = 0;
  std::atomic<size_t> waiting_ = 0;
};

template <typename T>
class WorkStack {
 public:
  // So many items below the bottom may be peeked at. They are value-initialized.
  static constexpr size_t kDeepestPeek = 16;

  explicit WorkStack(WorkPool<T>& pool) : pool_(pool) {
    std::fill_n(items_.data(), kDeepestPeek, T{});
  }
  WorkStack(const WorkStack&) = delete;
  WorkStack& operator=(const WorkStack&) = delete;
  ~WorkStack() { giveAway(size()); }

  bool isEmpty() const { return size() == 0; }
  [[gnu::always_inline]] void push(T item) {
    if (top_ == items_.data() + items_.size()) [[unlikely]] {
      giveAway(kCapacity / 2);
    }
    *top_++ = item;
  }
  T pop() { return *--top_; }
  T peek(size_t depth) const { return *(top_ - depth); }

  // Calls `work`, which takes some items, until no worker has any left or the time is up.
  template <typename Work>
  void drain(TimeIsUp timeIsUp, Work work) {
    pool_.join();
    while (!isEmpty() || refill()) {
      work();
      if (timeIsUp()) {
        giveAway(size());
        pool_.leave();
        return;
      }
      if (pool_.isWanted()) giveAway(size() / 2);
    }
  }

 private:
  static constexpr size_t kCapacity = 1024;

  T* bottom() { return items_.data() + kDeepestPeek; }
  size_t size() const { return top_ - items_.data() - kDeepestPeek; }

  // The oldest items go: in a search that is depth first, they lead to the most work.
  [[gnu::noinline]] void giveAway(size_t count) {
    if (count == 0) return;
    pool_.give({bottom(), count});
    top_ = std::copy(bottom() + count, top_, bottom());
  }

  bool refill() {
    top_ = std::ranges::copy(pool_.awaitPacket(), bottom()).out;
    return !isEmpty();
  }

  WorkPool<T>& pool_;
  std::array<T, kDeepestPeek + kCapacity> items_;
  T* top_ = bottom();
};

}  // namespace breve
