#include "jit/engine/tier_up.h"

#include <pthread.h>

#include <algorithm>
#include <condition_variable>
#include <thread>
#include <vector>

#include "jit/code/code_memory.h"
#include "jit/deopt/compiled_frames.h"
#include "jit/engine/code_sweeper.h"
#include "jit/engine/compilation.h"
#include "jit/engine/crossings.h"
#include "jit/engine/studies.h"
#include "jit/optimizer/optimizer.h"
#include "vm/base/mutex.h"
#include "vm/heap/global_roots.h"
#include "vm/methods/control_flow.h"
#include "vm/methods/tuning.h"
#include "vm/objects/exceptions.h"

namespace breve::jit {
namespace {

using Clock = std::chrono::steady_clock;

struct Request {
  Method* method;
  std::optional<uint32_t> loopEntry;
  Handle mirror;         // keeps the class loaded
  uint32_t urgency = 0;  // how often it has been asked for again
};

class CompilerThread {
 public:
  // False if the thread cannot be started.
  bool request(Method& method, std::optional<uint32_t> loopEntry) {
    const std::scoped_lock lock(mutex_);
    const auto isSame = [&](const Request& other) {
      return other.method == &method && other.loopEntry == loopEntry;
    };
    if (isSame(current_)) return true;
    if (const auto known = std::ranges::find_if(waiting_, isSame); known != waiting_.end()) {
      ++known->urgency;
      return true;
    }
    if (!isStarted_ && !start()) return false;
    waiting_.push_back({&method, loopEntry, newGlobalRoot(method.holder->mirror)});
    if (waiting_.size() == 1) hasWork_.notify_one();
    return true;
  }

 private:
  bool start() {
    try {
      std::thread([this] { run(); }).detach();
      isStarted_ = true;
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the template code goes on
    }
    return isStarted_;
  }

  // False if no request has come by the deadline.
  bool takeNext(Thread& thread, Clock::time_point deadline) {
    const SafeRegion region(thread);
    const std::lock_guard lock(mutex_);
    current_ = {};
    mutex_.await(hasWork_, deadline, [&] { return !waiting_.empty(); });
    if (waiting_.empty()) return false;
    const auto next = std::ranges::max_element(waiting_, {}, &Request::urgency);
    current_ = *next;
    waiting_.erase(next);
    return true;
  }

  void run() {
    pthread_setname_np(pthread_self(), "Breve optimizer");
    try {
      serve(Thread::attach());
    } catch (const std::bad_alloc&) {
      const std::scoped_lock lock(mutex_);
      isStarted_ = false;  // a later request tries again
    }
  }

  [[noreturn]] void serve(Thread& thread) noexcept {
    Clock::time_point nextTick = tuning::studiesHotCode() ? Clock::now() : Clock::time_point::max();
    auto lastRequest = uptime();
    while (true) {
      if (takeNext(thread, nextTick)) {
        optimizeNow(thread, *current_.method, current_.loopEntry);
        freeGlobalRoot(current_.mirror);
        lastRequest = uptime();
      } else {
        const auto pause = advanceStudies(thread, lastRequest);
        nextTick = Clock::now() + pause;
      }
      reclaimRetiredCode(thread);
    }
  }

  Mutex<LockRank::kOptimizerQueue> mutex_;
  std::condition_variable hasWork_;
  std::vector<Request> waiting_;
  Request current_{};
  bool isStarted_ = false;
};

CompilerThread compilerThread;

void ask(Thread& thread, Method& method, std::optional<uint32_t> loopEntry) {
  if (isAwaitingRoom()) return;
  if (!settings.backgroundCompilation || tuning::isEager()) {
    optimizeNow(thread, method, loopEntry);
    reclaimRetiredCode(thread);
  } else if (!compilerThread.request(method, loopEntry)) {
    postponeOptimizing(method);
  }
}

void tierUpAtEntry(Thread& thread, const CompiledFrame& frame, Profile& profile) {
  Method& method = frame.method();
  profile.callLimit =
      profile.isRefused ? UINT32_MAX : profile.calls().get() + tuning::callsBetweenRequests();
  if (!profile.isRefused && optimizedCode(method) == nullptr) ask(thread, method, std::nullopt);
  if (optimizedCode(method) != nullptr)
    frame.finish(thread, [&] { return callCompiled(thread, method, frame.slots()); });
}

void tierUpInLoop(Thread& thread, const CompiledFrame& frame, Profile& profile) {
  Method& method = frame.method();
  const uint32_t bci = frame.site.bci;
  if (!profile.isRefused && ++profile.loopChecks >= profile.loopLimit) {
    // A method that is called often is optimized from its entry: on-stack replacement can wait.
    const bool isCalledOften = profile.calls().get() >= tuning::kFewestCallsWithoutLoopEntry;
    if (isCalledOften && optimizedCode(method) == nullptr) ask(thread, method, std::nullopt);
    const bool goesOn = profile.loopChecks >= profile.loopLimit + tuning::kLoopChecksBeforeEntry;
    if ((!isCalledOften || goesOn) && findLoopCode(method, bci) == nullptr)
      ask(thread, method, bci);
  }
  const CompiledMethod* code = findLoopCode(method, bci);
  if (code == nullptr) return;
  const Arguments arguments{.general = {reinterpret_cast<uint64_t>(frame.slots())}};
  frame.finish(thread, [&] { return enterCompiled(thread, method, code->code.data(), arguments); });
}

// A method that cannot be studied can still have its first optimized code.
void refuseForGood(const OptimizeRequest& request, Profile& profile) {
  if (request.isOfStudy()) {
    profile.studyFailures = tuning::kMostStudyFailures;
  } else {
    profile.isRefused = true;
  }
}

CompileReason reasonFor(const OptimizeRequest& request) {
  if (request.counts != nullptr) return CompileReason::kCounting;
  if (request.guide != nullptr) return CompileReason::kDeep;
  return request.loopEntry ? CompileReason::kLoop : CompileReason::kCalls;
}

}  // namespace

void tierUp(Thread& thread) {
  const CompiledFrame frame(thread.compiledExit);
  (frame.site.kind == SiteKind::kPrologue ? tierUpAtEntry : tierUpInLoop)(
      thread, frame, *frame.method().body->profile);
}

bool optimizeNow(Thread& thread, Method& method, std::optional<uint32_t> loopEntry) {
  return optimizeNow(
      thread,
      {.method = &method, .loopEntry = loopEntry, .guide = recentProfile(method, loopEntry)});
}

bool optimizeNow(Thread& thread, OptimizeRequest request) {
  Method& method = *request.method;
  request.keepsNotes = wantsNotes(method);
  // A request may have waited while the cache filled, or while the method's code was evicted.
  if (isAwaitingRoom() || currentCode(method) == nullptr) return false;
  Profile& profile = profileOf(method);
  const auto start = uptime();
  bool isInUse = false;
  CodeMemory memory(method);
  const auto use = [&](CompiledMethod& code, const Assumptions& assumptions, size_t bytecodeSize) {
    memory.giveTo(code);
    isInUse = putToUse(thread, code, assumptions);
    if (!isInUse) return false;
    if (!request.loopEntry) profile.loopChecks = 0;
    announce(code, bytecodeSize == 0 ? CompileReason::kSaved : reasonFor(request), uptime() - start,
             bytecodeSize);
    return true;
  };
  std::optional<CodeCacheFull> lackOfRoom;
  ++profile.optimizationsUnderWay;
  const OptimizeResult result = guarded(thread, [&] {
    try {
      return optimize(thread, request, use);
    } catch (const CodeCacheFull& failure) {
      lackOfRoom = failure;
      return OptimizeResult{};
    }
  });
  --profile.optimizationsUnderWay;
  if (isInUse) return true;
  if (lackOfRoom) {
    // The method is not to blame, so this does not count as an attempt.
    const bool mayFit = reportLackOfRoom(method, Tier::kOptimizer, *lackOfRoom);
    if (!mayFit || request.isOfStudy()) refuseForGood(request, profile);
    method.body->hasLackedRoom = true;
    return false;
  }
  // Running out of stack or memory here is not the program's error. One that was sent to it is.
  if (library::stackOverflowError.isInstance(thread.pendingException) ||
      library::outOfMemoryError.isInstance(thread.pendingException)) {
    takeException(thread);
  }
  if (!result.refusal.empty()) publish(CompileRefused{&method, result.refusal, Tier::kOptimizer});
  if (!result.refusal.empty() && !result.mayTryAgain) refuseForGood(request, profile);
  (request.isOfStudy() ? postponeAfterStudy : postponeOptimizing)(method);
  return false;
}

}  // namespace breve::jit
