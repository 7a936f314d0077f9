#include "vm/heap/crew.h"

#include <algorithm>

#include "vm/base/service_thread.h"
#include "vm/threads/futex.h"

namespace breve {

Crew::~Crew() {
  const std::lock_guard lock(mutex_);
  isDisbanded_ = true;
  wanted_.notify_all();
  mutex_.await(returned_, [this] { return helpers_ == 0; });
}

void Crew::run(size_t workers, FunctionRef<void(size_t)> task) {
  {
    const std::lock_guard lock(mutex_);
    const size_t wanted = std::min(workers, kMostWorkers) - 1;
    while (helpers_ < wanted && startServiceThread("Breve GC helper", [this] { serve(); })) {
      ++helpers_;
    }
    task_ = &task;
    vacancies_ = std::min(wanted, helpers_);
  }
  for (size_t i = 1; i < workers; ++i) wanted_.notify_one();
  task(0);
  std::unique_lock lock(mutex_);
  vacancies_ = 0;
  lock.unlock();
  const auto allAreBack = [this] { return working_ == 0; };
  spinUntil(allAreBack);
  lock.lock();
  mutex_.await(returned_, allAreBack);
}

void Crew::serve() {
  std::unique_lock lock(mutex_);
  for (;;) {
    mutex_.await(wanted_, [this] { return vacancies_ != 0 || isDisbanded_; });
    if (isDisbanded_) break;
    const size_t worker = vacancies_--;
    ++working_;
    lock.unlock();
    (*task_)(worker);
    lock.lock();
    vacancies_ = 0;  // there is no work left to hand out
    if (--working_ == 0) returned_.notify_all();
    lock.unlock();
    spinUntil([this] { return vacancies_ != 0; });  // a pause has several tasks
    lock.lock();
  }
  --helpers_;
  returned_.notify_all();
}

bool Staffing::share(TimeIsUp timeIsUp, FunctionRef<bool()> isDone,
                     FunctionRef<void(Shift)> task) const {
  if (!needsHelp()) task({0, false, [&] { return needsHelp() || timeIsUp(); }});
  if (isDone() || timeIsUp()) return isDone();
  const size_t count = workers();
  crew.run(count, [&](size_t worker) { task({worker, count > 1, timeIsUp}); });
  return isDone();
}

}  // namespace breve
