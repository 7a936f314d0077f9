// The threads that help with a pause or with marking. Each starts when it is first wanted.
#pragma once

#include <atomic>
#include <condition_variable>

#include "vm/base/mutex.h"
#include "vm/heap/time_limit.h"

namespace breve {

// One worker's part in a task.
struct Shift {
  size_t worker;  // zero for the thread that set the task
  bool isShared;  // whether others may be working too, so that writes must be atomic
  TimeIsUp timeIsUp;
};

class Crew {
 public:
  static constexpr size_t kMostWorkers = 64;

  Crew() = default;
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  // Runs `task` on the caller, and on up to `workers - 1` helpers. A helper that has not woken by
  // the time that the caller is done takes no part, so a busy machine delays nothing.
  void run(size_t workers, FunctionRef<void(size_t worker)> task);

 private:
  void serve();

  Mutex<LockRank::kCrew> mutex_;
  std::condition_variable wanted_;
  std::condition_variable returned_;
  const FunctionRef<void(size_t)>* task_ = nullptr;
  // These change under the mutex, but a thread that expects a change spins on them first.
  std::atomic<size_t> vacancies_ = 0;
  std::atomic<size_t> working_ = 0;
  size_t helpers_ = 0;
  bool isDisbanded_ = false;
};

// Who does a piece of work.
struct Staffing {
  // Runs `task` until `isDone`, or until the time is up. Returns whether it is done.
  bool share(TimeIsUp timeIsUp, FunctionRef<bool()> isDone, FunctionRef<void(Shift)> task) const;

  Crew& crew;
  // Asked only if helpers are called, since the answer takes time to find.
  FunctionRef<size_t()> workers;
  // The caller works alone until this says yes. Most work is done sooner than a helper wakes.
  TimeIsUp needsHelp;
};

}  // namespace breve
