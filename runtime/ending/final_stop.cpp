#include "runtime/ending/final_stop.h"

#include <chrono>
#include <thread>

#include "vm/threads/safepoint.h"
#include "vm/threads/thread.h"

namespace breve::runtime {
namespace {

using namespace std::chrono_literals;

// How long to wait for native calls, which may be blocked for ever. HotSpot waits as long, but also
// for the class library's natives, which have no destructors to fear.
constexpr auto kLongestWait = 300ms;
constexpr auto kTimeBetweenLooks = 1ms;

bool anyRunsProgramNatives(Thread& caller) {
  bool found = false;
  StoppedWorld(caller).forEachThread([&](Thread& thread) { found |= thread.runsProgramNatives; });
  return found;
}

}  // namespace

void stopOtherThreads(Thread& thread) {
  StoppedWorld::stopForGood(thread);
  const auto deadline = std::chrono::steady_clock::now() + kLongestWait;
  while (anyRunsProgramNatives(thread) && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(kTimeBetweenLooks);
  }
}

}  // namespace breve::runtime
