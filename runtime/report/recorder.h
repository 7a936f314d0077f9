// Gathers a run's events and samples, and turns them into a report. Any thread may call it.
//
// As little as possible is done while the program runs. Metadata is described at the end, or when
// its class is unloaded.
#pragma once

#include <thread>

#include "runtime/options/options.h"
#include "runtime/report/profile.h"
#include "vm/base/mutex.h"

namespace breve::runtime {

class Recorder {
 public:
  explicit Recorder(const ReportRequest& request);

  // Whether the report needs the notes and call sites of this method. Takes no lock.
  bool wantsDetailsOf(const Method& method) const;

  void note(const Event& event);
  // Takes in the newest samples. False when there will be no more.
  bool catchUp();
  // The program has ended. What the VM does from here on is for the report's sake.
  void stopClock();
  // With the world stopped.
  report::Run finish();

 private:
  enum class Phase : uint8_t { kRunning, kEnded, kReported };

  void on(const ClassLoaded& event);
  void on(const ClassUnloaded& event);
  void on(const MethodCompiled& event);
  void on(const CompileRefused& event);
  void on(const Deoptimized& event);
  void on(const CallSiteChanged& event);
  void on(const GarbageCollected& event);
  void on(const auto& /*event*/) {}

  bool isSampling() const {
    return request_.detail != ReportDetail::kTotals && phase_ == Phase::kRunning;
  }
  // Whether more methods are of interest than those that were asked for by name.
  bool isBroad() const { return request_.listings != 0 || settings.countCompiledCalls; }
  void takeInSamples();
  void noteInlining(const MethodRecord& caller, const jit::CodeNotes& notes);
  void noteMain(const Class& type);
  bool isAskedFor(const Method& method) const;
  void describe(MethodRecord& record, bool inDetail);
  // Lists one version of a method's code if `isWanted`, or if it was sampled or asked for.
  void list(MethodRecord& record, size_t version, bool isWanted);
  void listFormerVersions(MethodRecord& record);
  void surveySites();
  void describeMethods();
  void describeClasses();

  const ReportRequest& request_;
  Mutex<LockRank::kRecorder> mutex_;
  Phase phase_ = Phase::kRunning;
  std::thread::id endingThread_;
  report::Run run_;
  std::chrono::nanoseconds compileTime_{};
  size_t listedBytes_ = 0;
  uint64_t fewestLibraryCalls_ = 1;
  MethodTable methods_;
  RunProfile profile_{methods_};
  // For each class, the optimized code that names it, and so is freed with it: the method, and
  // which version of its code.
  std::unordered_multimap<const Class*, std::pair<MethodRecord*, size_t>> codeNaming_;
};

}  // namespace breve::runtime
