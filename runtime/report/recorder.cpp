#include "runtime/report/recorder.h"

#include <algorithm>
#include <array>
#include <ctime>
#include <tuple>

#include "jit/code/code_cache.h"
#include "jit/code/code_memory.h"
#include "jit/listing/listing.h"
#include "runtime/process/configuration.h"
#include "runtime/process/logging.h"
#include "runtime/report/class_details.h"
#include "runtime/report/method_details.h"
#include "runtime/report/subjects.h"
#include "vm/classes/loader.h"

namespace breve::runtime {
namespace {

// The source launcher's package. It has a main method of its own, which starts the program's.
constexpr std::string_view kSourceLauncher = "com/sun/tools/javac/launcher";

// The JDK's call sites are too many to keep. A site is kept if it has at least
// 1/kLibrarySiteFraction of the busiest site's calls.
constexpr uint64_t kLibrarySiteFraction = 200;

// A small method of the library is inlined in hundreds of places.
constexpr size_t kMostInliningCallers = 8;

// Optimized code can be huge, and decoding it is most of the work of a report. The hottest comes
// first, and the rest is left out once there is this much for each listing that was asked for.
constexpr size_t kCodeBytesPerListing = 512;

// Hot methods first, then the program's own, then the callers of hot methods.
auto interestOf(const MethodRecord* record) {
  const report::Method& method = record->described;
  return std::tuple(report::total(method.samples), !method.library, method.samplesWithCallees);
}

}  // namespace

Recorder::Recorder(const ReportRequest& request) : request_(request) {
  if (request.detail != ReportDetail::kTotals) jit::CodeMemory::keepAll();
}

void Recorder::note(const Event& event) {
  const std::scoped_lock lock(mutex_);
  if (phase_ != Phase::kReported) std::visit([this](const auto& each) { on(each); }, event);
}

bool Recorder::catchUp() {
  const std::scoped_lock lock(mutex_);
  takeInSamples();
  return isSampling();
}

void Recorder::takeInSamples() {
  if (isSampling()) takeSamples([this](const StackSample& sample) { profile_.add(sample); });
}

void Recorder::on(const ClassLoaded& event) {
  if (isSampling()) profile_.noteClass(*event.loaded);
  if (request_.detail == ReportDetail::kCode) methods_.noteOrigin(*event.loaded, event.source);
}

void Recorder::on(const ClassUnloaded& event) {
  takeInSamples();
  noteMain(*event.unloaded);
  const auto [first, last] = codeNaming_.equal_range(event.unloaded);
  for (auto each = first; each != last; ++each) {
    const auto [record, version] = each->second;
    if (record->method != nullptr) list(*record, version, false);
  }
  codeNaming_.erase(first, last);
  if (request_.detail == ReportDetail::kCode) {
    for (const Method& method : event.unloaded->methods) {
      if (isAskedFor(method)) {
        describe(methods_.of(method), true);
        listFormerVersions(methods_.of(method));
      } else if (MethodRecord* record = methods_.find(method)) {
        describe(*record, !record->sampledCode.empty() && request_.listings != 0);
        if (request_.listings != 0) listFormerVersions(*record);
      }
    }
  }
  methods_.forget(*event.unloaded);
}

void Recorder::on(const MethodCompiled& event) {
  if (phase_ == Phase::kRunning) compileTime_ += event.duration;
  if (request_.detail == ReportDetail::kTotals) return;
  profile_.addWork(report::kCompiler, event.duration);
  MethodRecord& record = methods_.of(*event.method);
  const jit::CompiledMethod& code = *jit::compiledMethodAt(event.code);
  const bool isForced = phase_ == Phase::kEnded && std::this_thread::get_id() == endingThread_;
  record.code.push_back(&code);
  record.described.compilations.push_back(
      {.tier = std::string(nameOf(event.tier)),
       .reason = std::string(nameOf(isForced ? CompileReason::kRequested : event.reason)),
       .time = microseconds(uptime()),
       .duration = microseconds(event.duration),
       .size = event.codeSize});
  if (code.optimized == nullptr || code.notes == nullptr) return;
  noteInlining(record, *code.notes);
  const size_t version = record.code.size() - 1;
  for (const Class* type : code.optimized->classes)
    codeNaming_.emplace(type, std::pair(&record, version));
  const auto mayBeUnloaded = [](const jit::InliningNote& note) {
    return !isPermanent(*note.target->holder);
  };
  if (std::ranges::any_of(code.notes->inlining, mayBeUnloaded))
    describeInlining(record, methods_, version);
}

void Recorder::noteInlining(const MethodRecord& caller, const jit::CodeNotes& notes) {
  for (const jit::InlinedScope& scope : std::span(notes.scopes).subspan(1)) {
    MethodRecord* callee =
        isAskedFor(*scope.method) ? &methods_.of(*scope.method) : methods_.find(*scope.method);
    if (callee == nullptr) continue;
    std::vector<report::MethodIndex>& callers = callee->described.inlinedInto;
    if (callers.size() < kMostInliningCallers && std::ranges::count(callers, caller.index) == 0) {
      callers.push_back(caller.index);
    }
  }
}

void Recorder::on(const Deoptimized& event) {
  if (request_.detail != ReportDetail::kTotals) addDeoptimization(event, methods_);
}

void Recorder::on(const CompileRefused& event) {
  if (wantsDetailsOf(*event.method)) methods_.of(*event.method).refusals[event.tier] = event.reason;
}

void Recorder::on(const CallSiteChanged& event) {
  if (!wantsDetailsOf(*event.caller)) return;
  methods_.of(*event.caller)
      .siteChanges.push_back({uptime(), event.site->bci, event.to, event.tier,
                              &methods_.nameOf(*event.receiver), &methods_.nameOf(*event.target)});
}

void Recorder::on(const GarbageCollected& event) {
  const uint64_t time = microseconds(uptime() - event.duration);
  const uint64_t duration = microseconds(event.duration);
  if (event.kind == CollectionKind::kCycle) {
    if (!isSampling()) return;
    run_.cycles.push_back(
        {time, duration, std::string(event.cause), event.usedBefore, event.usedAfter});
    return;
  }
  if (phase_ == Phase::kRunning) run_.collectTime += duration;
  if (!isSampling()) return;
  profile_.addWork(report::kCollector, event.duration);
  run_.collections.push_back({time, duration, event.kind == CollectionKind::kFull});
}

void Recorder::noteMain(const Class& type) {
  if (run_.reachedMain || type.file == nullptr || type.packageName() == kSourceLauncher) return;
  // The second form starts a program from JDK 21 on.
  static const std::array kMains{Signature{"main", "([Ljava/lang/String;)V"},
                                 Signature{"main", "()V"}};
  run_.reachedMain = std::ranges::any_of(kMains, [&](const Signature& signature) {
    const Method* main = type.findMethod(signature);
    return main != nullptr && main->body != nullptr;
  });
}

void Recorder::stopClock() {
  const std::scoped_lock lock(mutex_);
  if (isSampling()) stopSampling();
  takeInSamples();
  phase_ = Phase::kEnded;
  endingThread_ = std::this_thread::get_id();
  run_.wallTime = microseconds(uptime());
  run_.cpuTime = std::clock();  // POSIX has it in microseconds
  run_.compileTime = microseconds(compileTime_);
  forEachClass([this](const Class& type) { noteMain(type); });
}

bool Recorder::isAskedFor(const Method& method) const {
  return !request_.methods.empty() && jit::matchesPattern(method, request_.methods);
}

bool Recorder::wantsDetailsOf(const Method& method) const {
  return request_.detail == ReportDetail::kCode && (isBroad() || isAskedFor(method));
}

void Recorder::describe(MethodRecord& record, bool inDetail) {
  if (!inDetail && !isBroad()) return;
  const uint64_t fewestCalls = inDetail || !record.described.library ? 1 : fewestLibraryCalls_;
  describeSites(record, methods_, isAskedFor(*record.method) ? 0 : fewestCalls);
  if (!inDetail) return;
  describeBytecode(record, methods_);
  for (const report::Deoptimization& each : record.described.deoptimizations) {
    MethodRecord& place = methods_.records()[each.method];
    if (place.method != nullptr) describeBytecode(place, methods_);
  }
  if (!record.code.empty()) list(record, record.code.size() - 1, true);
}

void Recorder::listFormerVersions(MethodRecord& record) {
  for (size_t version = record.code.size(); version-- > 1;) list(record, version - 1, false);
}

void Recorder::list(MethodRecord& record, size_t version, bool isWanted) {
  const bool isAsked = isAskedFor(*record.method);
  if (!isWanted && !isAsked && !record.sampledCode.contains(record.code[version])) return;
  if (!isAsked && listedBytes_ >= request_.listings * kCodeBytesPerListing) return;
  listedBytes_ += record.code[version]->code.size();
  try {
    if (run_.listingFailure.empty()) describeCode(record, methods_, version, isAsked);
  } catch (const std::runtime_error& error) {
    run_.listingFailure = error.what();
  }
}

void Recorder::surveySites() {
  for (const MethodRecord& record : methods_.records()) {
    if (record.method == nullptr || record.siteChanges.empty()) continue;
    for (const CallSite& site : record.method->body->sites.get()) {
      if (site.state() == CacheState::kEmpty) continue;
      ++run_.siteStates[std::string(nameOf(site.state()))];
      fewestLibraryCalls_ =
          std::max(fewestLibraryCalls_, callsCountedAt(site) / kLibrarySiteFraction);
    }
  }
}

void Recorder::describeMethods() {
  surveySites();
  std::unordered_set<const MethodRecord*> detailed;
  if (!request_.methods.empty()) {
    for (const Method* method : methodsMatching(request_.methods)) {
      detailed.insert(&methods_.of(*method));
    }
    if (detailed.empty()) {
      for (const Method* method : methodsNear(request_.methods)) methods_.of(*method);
    }
  }
  std::vector<MethodRecord*> loaded;
  for (MethodRecord& record : methods_.records()) {
    if (record.method != nullptr) loaded.push_back(&record);
  }
  const auto hottest = std::span(loaded).first(std::min<size_t>(request_.listings, loaded.size()));
  std::ranges::partial_sort(loaded, loaded.begin() + std::ssize(hottest), std::greater{},
                            interestOf);
  for (const MethodRecord* record : hottest) {
    if (record->described.samplesWithCallees != 0 || !record->described.library) {
      detailed.insert(record);
    }
  }
  for (MethodRecord* record : loaded) describe(*record, detailed.contains(record));
  // A studied method has many large versions, which must not take the room of other methods' last.
  for (MethodRecord* record : loaded) {
    if (detailed.contains(record)) listFormerVersions(*record);
  }
}

void Recorder::describeClasses() {
  for (const Class* type : classesMatching(request_.classes)) {
    run_.classes.push_back(describeClass(*type));
    run_.classes.back().origin = methods_.originOf(*type);
  }
  std::ranges::sort(run_.classes, {}, &report::Class::name);
  if (!run_.classes.empty()) return;
  for (const Class* type : classesNear(request_.classes)) {
    run_.similarClasses.push_back(type->externalName());
  }
}

report::Run Recorder::finish() {
  const std::scoped_lock lock(mutex_);
  phase_ = Phase::kReported;
  run_.program = configuration().options.command();
  run_.jdk = configuration().jdk.root;
  run_.topTier = nameOf(settings.topTier);
  run_.inlineCaches = settings.inlineCaches;
  run_.usesCache = configuration().options.usesCache;
  run_.countedCalls = settings.topTier == Tier::kInterpreter ||
                      (settings.topTier == Tier::kTemplate && settings.countCompiledCalls);
  if (request_.detail != ReportDetail::kTotals) profile_.count(run_);
  if (request_.detail == ReportDetail::kCode) {
    describeMethods();
    if (isBroad()) run_.stacks = profile_.stacks();
  }
  if (!request_.classes.empty()) describeClasses();
  profile_.markInstructionsAndSites();
  for (MethodRecord& record : methods_.records()) {
    run_.methods.push_back(std::move(record.described));
  }
  return std::move(run_);
}

}  // namespace breve::runtime
