#include "jit/engine/studies.h"

#include <algorithm>
#include <ctime>
#include <utility>
#include <vector>

#include "jit/deopt/compiled_frames.h"
#include "jit/engine/tier_up.h"
#include "vm/base/events.h"
#include "vm/heap/machine_limits.h"
#include "vm/methods/tuning.h"

namespace breve::jit {
namespace {

using std::chrono::nanoseconds;
using namespace std::chrono_literals;

// Sampling starts once first compilations have paused, or else when a short run would have ended.
constexpr nanoseconds kQuietBeforeSampling = 200ms;
constexpr nanoseconds kLatestFirstSample = 1500ms;
// Samples come further apart while they find nothing new.
constexpr nanoseconds kShortestInterval = 1ms;
constexpr nanoseconds kLongestInterval = 32ms;
constexpr uint32_t kTicksBeforeSlowing = 128;

// Studies may take this long at once. Beyond that they get the time of a processor that is idle, or
// else the small share, and samples are rare until they are within it again.
constexpr nanoseconds kLargestAllowance = 1500ms;
constexpr double kShareWhenBusy = 0.015;
constexpr double kLeastIdleProcessors = 0.6;
constexpr nanoseconds kAccountingPeriod = 250ms;

// The last two grow eightfold with each study of the same method.
constexpr uint32_t kSamplesInFirstCode = 4;
constexpr uint32_t kSamplesInSpell = 8;
constexpr uint32_t kSamplesInDeepCode = 32;
// What the first spell learns of receivers lets the second count in the methods that they select.
constexpr uint32_t kSpells = 2;

// Counting lasts for a share of the program's age, so that it sees more phases of an older one.
constexpr int kAgePerSpell = 12;
constexpr nanoseconds kLongestSpell = 1s;
// How long an ended study's profile is kept, and counting code is given to run at all.
constexpr nanoseconds kPatience = 8s;
// Between two studies of one method.
constexpr nanoseconds kRest = 2s;
constexpr int kMostExtensions = 32;
constexpr float kLeastWork = 20'000;
// A frame that goes on in retired code for this many samples is moved to the new code.
constexpr uint32_t kSamplesInRetiredCode = 8;

struct Study {
  enum class Stage : uint8_t { kWanted, kCompiling, kCounting, kEnded };

  Method* method;
  std::optional<uint32_t> loopEntry;
  Stage stage = Stage::kWanted;
  nanoseconds due{};
  uint32_t generation = 0;
  uint32_t spells = 0;
  int extensions = kMostExtensions;              // that are left
  std::shared_ptr<ContextProfile> profile = {};  // the newest
};

// The time that studies may still take from the program.
class Allowance {
 public:
  bool isSpent() const { return left_ < 0ns; }
  void spend(nanoseconds time) { left_ -= time; }

  void accrue(nanoseconds now) {
    if (now - since_ < kAccountingPeriod) return;
    const nanoseconds used = std::chrono::microseconds(std::clock());
    const std::chrono::duration<double> elapsed = now - std::exchange(since_, now);
    const double idle = processors_ - (used - std::exchange(usedBefore_, used)) / elapsed;
    const double share = std::clamp(idle - kLeastIdleProcessors, kShareWhenBusy, 1.0);
    left_ = std::min(left_ + duration_cast<nanoseconds>(share * elapsed), kLargestAllowance);
  }

 private:
  const int32_t processors_ = availableProcessors();
  nanoseconds left_ = kLargestAllowance;
  nanoseconds since_{};
  nanoseconds usedBefore_{};  // by the whole process
};

// Guards the variables that follow.
Mutex<LockRank::kStudies> mutex;
std::vector<Study> studies;
std::atomic<nanoseconds> interval = kShortestInterval;  // also read without it
uint32_t quietTicks = 0;

Study* find(const Method& method, std::optional<uint32_t> loopEntry) {
  mutex.assertHeld();
  const auto found = std::ranges::find_if(studies, [&](const Study& study) {
    return study.method == &method && study.loopEntry == loopEntry;
  });
  return found == studies.end() ? nullptr : &*found;
}

// Of first or deep code, before it is studied. Of counting code, before its spell ends early.
uint32_t samplesUntilDue(const OptimizedCode& code) {
  constexpr uint32_t kMostGenerations = 7;
  if (settings.stressStudies)
    return code.counts != nullptr ? 60 : code.generation == 0 ? 2 : UINT32_MAX;
  const uint32_t growth = 1U << (3 * std::min(code.generation, kMostGenerations));
  if (code.counts != nullptr) return kSamplesInSpell * growth;
  return code.generation == 0 ? kSamplesInFirstCode : kSamplesInDeepCode * growth;
}

bool mayBeStudied(const Method& method) {
  const Profile& profile = *method.body->profile;
  return !profile.isRefused && profile.studyFailures < tuning::kMostStudyFailures;
}

bool hasRested(const Study& study) {
  return study.stage == Study::Stage::kEnded && uptime() >= study.due - kPatience + kRest;
}

void noteDue(const CompiledMethod& code) {
  const OptimizedCode& optimized = *code.optimized;
  const std::scoped_lock lock(mutex);
  Study* study = find(*code.method, optimized.loopEntry);
  if (optimized.counts != nullptr) {
    if (study != nullptr && study->stage == Study::Stage::kCounting) study->due = {};
  } else if ((study == nullptr || hasRested(*study)) && mayBeStudied(*code.method)) {
    if (study == nullptr) study = &studies.emplace_back(code.method, optimized.loopEntry);
    *study = {.method = code.method,
              .loopEntry = optimized.loopEntry,
              .generation = optimized.generation,
              .profile = study->profile};
    interval = std::max(interval.load() / 2, kShortestInterval);
    quietTicks = 0;
  }
}

// Whether its code has become due.
bool sample(const CompiledFrame& frame) {
  OptimizedCode* code = frame.code.optimized;
  if (code == nullptr) return false;
  // A spell is not to last longer because samples are rare.
  const auto weight =
      static_cast<uint32_t>(code->counts == nullptr ? 1 : interval.load() / kShortestInterval);
  const uint32_t samples = code->samples += weight;
  if (code->isRetired) {
    const bool loops = !frame.point().awaitsResult && frame.site.kind != SiteKind::kPrologue;
    if (loops && samples >= kSamplesInRetiredCode) frame.deoptimizeOnReturn();
    return false;
  }
  if (samples % samplesUntilDue(*code) >= weight) return false;
  try {
    noteDue(frame.code);
  } catch (const std::bad_alloc&) {
    return false;  // later samples try again
  }
  return true;
}

// A copy of it, whose class stays loaded through `mirror`.
std::optional<Study> takeDueStudy(Rooted& mirror) {
  const nanoseconds now = settings.stressStudies ? 0ns : uptime();
  const std::scoped_lock lock(mutex);
  std::erase_if(studies, [&](const Study& study) {
    return study.stage == Study::Stage::kEnded && study.due <= now;
  });
  for (Study& study : studies) {
    if (study.stage == Study::Stage::kCompiling || study.due > now) continue;
    if (study.stage == Study::Stage::kCounting && study.due != 0ns && study.extensions != 0 &&
        study.profile->root()->work() < kLeastWork) {
      study.due = now + kPatience / kMostExtensions;
      --study.extensions;
      continue;
    }
    study.stage = Study::Stage::kCompiling;
    mirror.set(study.method->source().mirror);
    return study;
  }
  return std::nullopt;
}

// Null without memory.
std::shared_ptr<ContextProfile> newProfile(uint32_t generation) try {
  return std::make_shared<ContextProfile>(generation);
} catch (const std::bad_alloc&) {
  return nullptr;
}

void takeStep(Thread& thread, Study study) {
  const bool counts = study.spells < kSpells;
  OptimizeRequest request{
      .method = study.method, .loopEntry = study.loopEntry, .guide = study.profile};
  if (counts) request.counts = study.profile = newProfile(study.generation);
  const bool isInUse = study.profile != nullptr && optimizeNow(thread, request);
  // Counting code must not stay.
  if (!isInUse && study.spells != 0) {
    if (const CompiledMethod* code = study.loopEntry ? findLoopCode(*study.method, *study.loopEntry)
                                                     : optimizedCode(*study.method))
      abandon(*code);
  }
  const nanoseconds now = uptime();
  const bool goesOn = isInUse && counts;
  ++study.spells;
  study.stage = goesOn ? Study::Stage::kCounting : Study::Stage::kEnded;
  study.due = now + (goesOn ? std::min(now / kAgePerSpell, kLongestSpell) : kPatience);
  if (!isInUse) study.profile = nullptr;
  const std::scoped_lock lock(mutex);
  *find(*study.method, study.loopEntry) = study;
}

// False if none is due.
bool takeNextStep(Thread& thread) {
  Rooted mirror(thread);
  const std::optional<Study> study = takeDueStudy(mirror);
  if (study) takeStep(thread, *study);
  return study.has_value();
}

}  // namespace

nanoseconds advanceStudies(Thread& thread, nanoseconds lastRequest) {
  static bool hasStarted = false;
  const nanoseconds start = std::min(lastRequest + kQuietBeforeSampling, kLatestFirstSample);
  const nanoseconds now = uptime();
  if (!hasStarted && now < start) return start - now;
  hasStarted = true;
  static Allowance allowance;
  allowance.accrue(now);
  const bool hasStepped = takeNextStep(thread);
  if (!hasStepped) Thread::requestPolls();
  allowance.spend(uptime() - now);
  if (hasStepped) return {};
  const std::scoped_lock lock(mutex);
  if (++quietTicks % kTicksBeforeSlowing == 0)
    interval = std::min(2 * interval.load(), kLongestInterval);
  if (allowance.isSpent()) interval = kLongestInterval;
  return interval;
}

// The time since the last poll was the caller's, if this one is at a method's entry.
void takeSample(Thread& thread) {
  if (!tuning::studiesHotCode()) return;
  const CompiledFrame frame(thread.compiledExit);
  bool isDue = sample(frame);
  const ExitFrame* own = frame.callee->caller;
  if (frame.site.kind == SiteKind::kPrologue && compiledMethodAt(own->returnAddress) != nullptr)
    isDue |= sample(CompiledFrame(frame.callee->caller));
  while (isDue && settings.stressStudies && takeNextStep(thread)) continue;
}

std::shared_ptr<const ContextProfile> recentProfile(const Method& method,
                                                    std::optional<uint32_t> loopEntry) {
  const std::scoped_lock lock(mutex);
  const Study* study = find(method, loopEntry);
  const bool isOfUse =
      study != nullptr && study->stage == Study::Stage::kEnded && mayBeStudied(method);
  return isOfUse ? study->profile : nullptr;
}

void forgetStudies(FunctionRef<bool(const Class&)> isDying) {
  ContextProfile::forget(isDying);
  const std::scoped_lock lock(mutex);
  std::erase_if(studies, [&](const Study& study) { return isDying(study.method->source()); });
}

}  // namespace breve::jit
