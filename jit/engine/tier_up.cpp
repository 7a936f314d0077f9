#include "jit/engine/tier_up.h"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <thread>
#include <vector>

#include "jit/code/code_memory.h"
#include "jit/deopt/compiled_frames.h"
#include "jit/deopt/interventions.h"
#include "jit/engine/code_sweeper.h"
#include "jit/engine/compilation.h"
#include "jit/engine/crossings.h"
#include "jit/engine/studies.h"
#include "jit/optimizer/optimizer.h"
#include "vm/base/mutex.h"
#include "vm/heap/global_roots.h"
#include "vm/heap/machine_limits.h"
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

// A further thread is started once this many requests wait for each that there is.
constexpr size_t kBacklogPerThread = 8;
constexpr int32_t kProcessorsPerThread = 2;
constexpr int32_t kMostThreads = 4;

// The first of them also runs the studies.
class CompilerThreads {
 public:
  // False if no thread can be started.
  bool request(Method& method, std::optional<uint32_t> loopEntry) {
    const std::scoped_lock lock(mutex_);
    const auto isSame = [&](const Request& other) {
      return other.method == &method && other.loopEntry == loopEntry;
    };
    if (std::ranges::any_of(taken_, isSame)) return true;
    if (const auto known = std::ranges::find_if(waiting_, isSame); known != waiting_.end()) {
      ++known->urgency;
      return true;
    }
    if (waiting_.size() >= kBacklogPerThread * started_ &&
        (started_ == 0 || started_ < mostThreads()))
      start();
    if (started_ == 0) return false;
    waiting_.push_back({&method, loopEntry, newGlobalRoot(method.source().mirror)});
    if (waiting_.size() <= started_) hasWork_.notify_one();
    return true;
  }

 private:
  static size_t mostThreads() {
    static const size_t most = std::min(availableProcessors() / kProcessorsPerThread, kMostThreads);
    return most;
  }

  void start() {
    try {
      std::thread([this, number = started_] { run(number); }).detach();
      ++started_;
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the template code goes on
    }
  }

  // Into `taken`. False if no request has come by the deadline.
  bool takeNext(Thread& thread, Request& taken, Clock::time_point deadline) {
    const SafeRegion region(thread);
    const std::lock_guard lock(mutex_);
    taken = {};
    mutex_.await(hasWork_, deadline, [&] { return !waiting_.empty(); });
    if (waiting_.empty()) return false;
    const auto next = std::ranges::max_element(waiting_, {}, &Request::urgency);
    taken = *next;
    waiting_.erase(next);
    return true;
  }

  void run(size_t number) {
    pthread_setname_np(pthread_self(), "Breve optimizer");
    try {
      serve(Thread::attach(), taken_[number], number == 0 && tuning::studiesHotCode());
    } catch (const std::bad_alloc&) {
      const std::scoped_lock lock(mutex_);
      if (number + 1 == started_) --started_;  // a later request tries again
    }
  }

  [[noreturn]] void serve(Thread& thread, Request& taken, bool studies) noexcept {
    Clock::time_point nextTick = studies ? Clock::now() : Clock::time_point::max();
    lastRequest_ = uptime();
    while (true) {
      if (takeNext(thread, taken, nextTick)) {
        optimizeNow(thread, *taken.method, taken.loopEntry);
        freeGlobalRoot(taken.mirror);
        lastRequest_ = uptime();
      } else {
        const auto pause = advanceStudies(thread, lastRequest_);
        nextTick = Clock::now() + pause;
      }
      reclaimRetiredCode(thread);
    }
  }

  Mutex<LockRank::kOptimizerQueue> mutex_;
  std::condition_variable hasWork_;
  std::vector<Request> waiting_;
  std::array<Request, kMostThreads> taken_{};  // by each thread
  std::atomic<std::chrono::nanoseconds> lastRequest_{};
  size_t started_ = 0;
};

CompilerThreads compilerThreads;

void ask(Thread& thread, Method& method, std::optional<uint32_t> loopEntry) {
  if (isAwaitingRoom()) return;
  if (!settings.backgroundCompilation || tuning::isEager()) {
    optimizeNow(thread, method, loopEntry);
    reclaimRetiredCode(thread);
  } else if (!compilerThreads.request(method, loopEntry)) {
    postponeOptimizing(method);
  }
}

void tierUpAtEntry(Thread& thread, const CompiledFrame& frame, Profile& profile) {
  Method& method = frame.method();
  profile.callLimit =
      profile.isRefused ? UINT32_MAX : profile.calls().get() + tuning::callsBetweenRequests();
  if (method.isSuperseded()) return;
  if (!profile.isRefused && optimizedCode(method) == nullptr) ask(thread, method, std::nullopt);
  if (optimizedCode(method) != nullptr && !mustBeInterpreted(thread, frame))
    frame.finish(thread, [&] { return callCompiled(thread, method, frame.slots()); });
}

void tierUpInLoop(Thread& thread, const CompiledFrame& frame, Profile& profile) {
  Method& method = frame.method();
  const uint32_t bci = frame.site.bci;
  if (!profile.isRefused && ++profile.loopChecks >= profile.loopLimit) {
    // A method that is called often is optimized from its entry: on-stack replacement can wait.
    const bool isCalledOften =
        profile.calls().get() >= tuning::kFewestCallsWithoutLoopEntry && !method.isSuperseded();
    if (isCalledOften && optimizedCode(method) == nullptr) ask(thread, method, std::nullopt);
    const bool goesOn = profile.loopChecks >= profile.loopLimit + tuning::kLoopChecksBeforeEntry;
    if ((!isCalledOften || goesOn) && findLoopCode(method, bci) == nullptr)
      ask(thread, method, bci);
  }
  const CompiledMethod* code = findLoopCode(method, bci);
  if (code == nullptr || mustBeInterpreted(thread, frame)) return;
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
  const DeferredSuspension deferred(thread);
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
