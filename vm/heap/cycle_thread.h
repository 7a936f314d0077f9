// The thread that does a cycle's concurrent work. It starts with the first cycle.
#pragma once

#include <atomic>
#include <functional>

#include "vm/threads/futex.h"

namespace breve {

class Thread;

class CycleThread {
 public:
  // `body` never returns.
  explicit CycleThread(std::function<void(Thread&)> body) : body_(std::move(body)) {}

  // Starts the thread if need be. If the system refuses, the next call tries again.
  void wake();
  bool exists() const { return exists_; }

  // For the thread itself. Returns at once if it was woken since it last slept. False if nobody
  // woke it.
  bool sleep(Thread& thread, Timeout timeout);

 private:
  std::function<void(Thread&)> body_;
  std::atomic<bool> exists_ = false;
  std::atomic<uint32_t> isWoken_ = 0;
};

}  // namespace breve
