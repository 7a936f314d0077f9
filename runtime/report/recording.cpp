#include "runtime/report/recording.h"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "jit/code/routine_tracing.h"
#include "jit/deopt/compiled_frames.h"
#include "jit/engine/compilation.h"
#include "jit/engine/tier_up.h"
#include "jit/listing/pattern.h"
#include "runtime/process/helper_threads.h"
#include "runtime/report/format/json.h"
#include "runtime/report/format/output.h"
#include "runtime/report/recorder.h"
#include "runtime/report/subjects.h"
#include "vm/base/fatal.h"
#include "vm/base/mutex.h"
#include "vm/execution/engine.h"
#include "vm/heap/global_roots.h"
#include "vm/heap/heap.h"
#include "vm/objects/exceptions.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/thread.h"

namespace breve::runtime {
namespace {

struct Recording {
  const ReportRequest& request;
  report::Output output;
  Recorder recorder{request};
  pid_t process = getpid();
  // A second thread that ends the VM waits here until the report is written.
  Mutex<LockRank::kReportWriting> finishing{};
  std::atomic<const Thread*> finisher = nullptr;
};

constinit std::atomic<Recording*> current = nullptr;

void takeSamplesForEver(Recorder& recorder) {
  sigset_t others;
  sigfillset(&others);
  sigdelset(&others, SIGPROF);  // or this thread's time would be charged to another
  pthread_sigmask(SIG_BLOCK, &others, nullptr);
  do {
    std::this_thread::sleep_for(kSampleTakingPeriod);
  } while (recorder.catchUp());
}

void force(Thread& thread, Method& method, Tier tier) {
  if (engine == nullptr || !jit::compile(method, CompileReason::kRequested)) return;
  if (tier == Tier::kOptimizer && settings.topTier == tier &&
      jit::optimizedCode(method) == nullptr) {
    jit::optimizeNow(thread, method);
  }
}

// A method that never ran has no body from which to show its bytecode.
void prepareMethods(Thread& thread, const ReportRequest& request) {
  const std::vector<Method*> methods = methodsMatching(request.methods);
  // Optimizing is a safepoint, at which a class could be unloaded. These roots are never freed,
  // since the VM is about to end.
  for (const Method* method : methods) newGlobalRoot(method->holder->mirror);
  for (Method* method : methods) {
    if (method->kind != MethodKind::kBytecode) continue;
    bodyOf(*method);
    if (request.forcedTier) force(thread, *method, *request.forcedTier);
  }
}

void save(const Recording& recording, report::Run run) {
  try {
    recording.output.write(report::toJson({.run = std::move(run)}) + '\n');
  } catch (const std::runtime_error& error) {
    fmt::print(stderr, "breve: {}\n", error.what());
  }
}

// Returns why a class that was asked for could not be loaded.
std::string prepareSubjects(Thread& thread, const ReportRequest& request) {
  std::string classFailure;
  thread.pendingException = nullptr;
  guarded(thread, [&] {
    if (!request.classes.empty()) classFailure = prepareClasses(thread, request.classes);
    if (request.methods.empty()) return;
    prepareClasses(thread, jit::classInPattern(request.methods));
    prepareMethods(thread, request);
  });
  return classFailure;
}

void finish(Thread& thread, bool preparesSubjects) {
  Recording* recording = current;
  if (recording == nullptr || recording->finisher == &thread) return;
  const SafepointLock lock(thread, recording->finishing);
  if (current == nullptr) return;
  recording->finisher = &thread;
  recording->recorder.stopClock();
  const std::string classFailure =
      preparesSubjects ? prepareSubjects(thread, recording->request) : "";
  const StoppedWorld stopped(thread);
  report::Run run = recording->recorder.finish();
  run.classFailure = classFailure;
  save(*recording, std::move(run));
  current = nullptr;
}

// The process can exit without shutting the VM down: native code may call exit, and on a full heap
// the launcher cannot attach the thread with which it would.
void finishAtExit() {
  const Recording* recording = current;
  if (recording == nullptr || recording->process != getpid()) return;
  Thread* known = Thread::current();
  if (known != nullptr) known->leaveSafeRegion();
  Thread& thread = known != nullptr ? *known : Thread::attach();
  finishRecording(thread);
  thread.enterSafeRegion();
}

}  // namespace

void startRecording(const ReportRequest& request) {
  try {
    current = new Recording{request, {request.file, {report::Subject::kRun, report::Form::kJson}}};
  } catch (const std::runtime_error& error) {
    refuseToStart(error.what());
  }
  std::atexit(finishAtExit);
  Recorder& recorder = current.load()->recorder;
  subscribe([&recorder](const Event& event) { recorder.note(event); });
  if (request.detail == ReportDetail::kCode) {
    jit::observeCode({.wants =
                          [&recorder](const Method& method) {
                            // Any method that is being optimized may inline one that is wanted.
                            return recorder.wantsDetailsOf(method) ||
                                   jit::currentCode(method) != nullptr;
                          },
                      .receive = [](const jit::CompiledMethod&) {}});
  }
  if (request.detail == ReportDetail::kTotals) return;
  if (engine != nullptr) jit::traceRoutines();
  startSampling();
  startHelperThread([&recorder] { takeSamplesForEver(recorder); });
}

void finishRecording(Thread& thread) { finish(thread, /*preparesSubjects=*/true); }

void cutRecordingShort(Thread& thread) { finish(thread, /*preparesSubjects=*/false); }

}  // namespace breve::runtime
