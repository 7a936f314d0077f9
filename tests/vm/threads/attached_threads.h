// Real threads for tests that boot no VM.
#pragma once

#include <functional>
#include <latch>
#include <thread>
#include <vector>

#include "vm/concurrency/thread_life.h"
#include "vm/threads/thread.h"

namespace breve {

// Starts `body` on that many attached threads at once, each with its number, and waits for them.
inline void onThreads(int count, const std::function<void(Thread&, int)>& body) {
  std::latch started(count);
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int id = 0; id < count; ++id) {
    threads.emplace_back([&, id] {
      started.arrive_and_wait();
      Thread& thread = Thread::attach();
      body(thread, id);
      endThread(thread);
    });
  }
}

}  // namespace breve
