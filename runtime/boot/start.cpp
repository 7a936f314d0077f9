#include "runtime/boot/start.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <tuple>

#include "runtime/agents/agents.h"
#include "runtime/attach/listener.h"
#include "runtime/binding/java_threads.h"
#include "runtime/boot/compilers.h"
#include "runtime/boot/fault_handler.h"
#include "runtime/boot_path/boot_classes.h"
#include "runtime/cache/cache.h"
#include "runtime/cache/module_graph.h"
#include "runtime/ending/shutdown.h"
#include "runtime/flight/commands.h"
#include "runtime/jni/native_methods.h"
#include "runtime/jvmti/life_cycle.h"
#include "runtime/jvmti/transformation.h"
#include "runtime/management/flag_actions.h"
#include "runtime/management/history.h"
#include "runtime/natives/signals.h"
#include "runtime/process/configuration.h"
#include "runtime/process/logging.h"
#include "runtime/report/crash_report.h"
#include "runtime/report/perf_map.h"
#include "runtime/report/recording.h"
#include "vm/base/address_space.h"
#include "vm/base/events.h"
#include "vm/base/fatal.h"
#include "vm/classes/loader.h"
#include "vm/heap/heap.h"
#include "vm/library/boot_names.h"
#include "vm/library/stack_names.h"
#include "vm/model/thread_events.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"
#include "vm/traces/stack_trace.h"

namespace breve::runtime {
namespace {

class RuntimeHost final : public Host {
 public:
  std::optional<BootClassFile> findBootClass(Thread& /*thread*/, std::string_view name) override {
    return bootClasses().find(name);
  }

  std::optional<TransformedClass> transformClass(Thread& thread, Loader& loader,
                                                 std::string_view name, Bytes bytes,
                                                 Handle protectionDomain) override {
    return jvmti::transformClass(thread, loader, name, bytes, protectionDomain);
  }

  void bindNative(Thread& thread, Method& method) override { bindNativeMethod(thread, method); }

  void runOutOfMemory(Thread& thread, std::string_view message) override {
    announce(thread, ResourceExhausted{message, message.starts_with("Java heap"), false});
    actOnOutOfMemory(thread, message);
  }
};

// If the system refuses, the program has the limit that it was started with.
void raiseDescriptorLimit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur == limit.rlim_max) return;
  limit.rlim_cur = limit.rlim_max;
  std::ignore = setrlimit(RLIMIT_NOFILE, &limit);
}

// UnsafeConstants's initializer stores zeros, which must be replaced before Unsafe copies them.
void describeMachine(Thread& thread) {
  library::unsafeConstants.initialized(thread);
  library::unsafeAddressSize.setStatic(sizeof(void*));
  library::unsafePageSize.setStatic(static_cast<int32_t>(pageSize()));
  library::unsafeUnalignedAccess.setStatic(true);
}

void startModules(Thread& thread) {
  constexpr bool kReportOnStandardError = true;
  constexpr bool kWithStackTrace = false;
  if (library::initPhase2.call<int32_t>(thread, kReportOnStandardError, kWithStackTrace) != 0) {
    halt(thread, 1);  // the module system has said why
  }
}

// The library's initializers depend on each other in cycles, and expect to be entered in this
// order.
void startLibrary(Thread& thread) {
  loadPrimordialClasses(thread);
  library::string.initialized(thread);
  library::system.initialized(thread);
  library::mirror.initialized(thread);
  describeMachine(thread);
  createMainThread(thread);
  reserveErrors(thread);
  library::module.initialized(thread);
  library::reflectionEntry.initialized(thread);
  library::finalizer.initialized(thread);
  library::initPhase1.call(thread);  // properties and streams

  for (const LibraryClass& type : library::invokeClasses) type.load(thread);
  library::enableReflection(thread);
  jvmti::beginEarlyStart(thread);
  startSignalDispatcher(thread);
  withSavedModuleGraph(thread, [&] { startModules(thread); });
  jvmti::beginStart(thread);
  library::initPhase3.call(thread);  // the security manager and the system class loader
}

// Runs no Java code, since System.err may not exist yet.
[[noreturn]] void refuseAfter(Object* failure) {
  std::string report = "the class library failed to start";
  for (Object* previous = nullptr; failure != nullptr && failure != previous;) {
    report += fmt::format("\n{}{}",
                          previous == nullptr ? "" : "Caused by: ", failure->type->externalName());
    if (Object* message = library::throwableMessage.get(failure)) {
      report += ": " + toModifiedUtf8(message);
    }
    for (const Frame& frame : recordedFrames(failure)) report += '\n' + frameLine(frame);
    previous = std::exchange(failure, library::throwableCause.get(failure));
  }
  refuseToStart(report);
}

}  // namespace

Thread& boot() {
  handleFaults();
  if (settings.raisesDescriptorLimit) raiseDescriptorLimit();
  spareScarceAddresses();
  initializeHeap();
  startFlagActions();
  for (const LogRequest& request : configuration().options.logs) startLog(request);
  startHistory();
  startRecollecting();
  host = new RuntimeHost;
  startCompilers(configuration().options);
  const ReportRequest& report = configuration().options.report;
  if (!report.file.empty()) startRecording(report);
  if (configuration().options.writesPerfMap) startPerfMap();
  loadAgents();
  Thread& thread = Thread::attach();
  const uint32_t hashSeed = thread.hashState;
  guarded(thread, [&] { startLibrary(thread); });
  // Reseeds, so that the program's identity hashes do not depend on how many the boot has drawn.
  thread.hashState = ~hashSeed;
  if (thread.pendingException != nullptr) refuseAfter(thread.pendingException);
  startAgents(thread);
  flight::startRecordings(thread);
  // Under -Xrs no signal can ask for the listener.
  if (settings.reduceSignals || configuration().options.listensFromStart)
    guarded(thread, [&] { startListening(thread); });
  takeException(thread);
  if (report.skipsProgram) halt(thread, 0);
  return thread;
}

}  // namespace breve::runtime
