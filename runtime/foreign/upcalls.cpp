// Calls from C to Java: UpcallLinker and UpcallStubs.
#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <memory>

#include "runtime/binding/builtin.h"
#include "runtime/foreign/call_plan.h"
#include "runtime/jni/environment.h"
#include "vm/base/executable_memory.h"
#include "vm/base/fatal.h"
#include "vm/base/mutex.h"
#include "vm/base/system_calls.h"
#include "vm/heap/global_roots.h"
#include "vm/invoke/linkage.h"
#include "vm/library/foreign_names.h"

namespace breve::runtime {
namespace {

struct Upcall {
  CallPlan plan;
  Handle target;  // a global root
};

// A thread that C made stays attached, as a daemon, until it ends.
Thread& attachedThread() {
  if (Thread* known = Thread::current()) return *known;
  static const pthread_key_t detacher = [] {
    pthread_key_t key{};
    const auto detach = [](void* /*environment*/) { javaVm()->DetachCurrentThread(); };
    mustSucceed(pthread_key_create(&key, detach), "pthread_key_create");
    return key;
  }();
  void* environment = nullptr;
  if (javaVm()->AttachCurrentThreadAsDaemon(&environment, nullptr) != JNI_OK) {
    fatal("a thread could not be attached for an upcall");
  }
  mustSucceed(pthread_setspecific(detacher, environment), "pthread_setspecific");
  return *Thread::current();
}

Slot callTarget(Thread& thread, const Upcall& upcall, const uint64_t* registers,
                const uint64_t* stack) {
  std::array<Slot, kMostForeignArguments> slots;
  slots[0] = Slot::of(upcall.target.get());
  size_t count = 1;
  for (const auto [kind, slot, word] : upcall.plan.arguments) {
    slots[count] =
        slotOfWord(kind, word < kFirstStackWord ? registers[word] : stack[word - kFirstStackWord]);
    count += slotCount(kind);
  }
  return invoke(thread, targetOfHandle(upcall.target.get()), {slots.data(), count});
}

// The library catches what the target throws and exits. Only a failure on the way there gets here.
void handleUpcall(const void* context, uint64_t* registers, const uint64_t* stack) {
  const auto& upcall = *static_cast<const Upcall*>(context);
  const ResultMoves moves = upcall.plan.result;  // the target may free its own stub
  std::array<uint64_t, ResultMoves::kBufferWords> buffer{};
  registers[kResultBufferWord] = reinterpret_cast<uint64_t>(buffer.data());
  Thread& thread = attachedThread();
  const Slot result = enterVm(thread, [&] {
    try {
      return callTarget(thread, upcall, registers, stack);
    } catch (const PendingException&) {
      fatal("an upcall threw " + thread.pendingException->type->externalName());
    }
  });
  moves.fromJava(result, registers);
}

ThunkData& dataOf(std::byte* thunk) {
  return *reinterpret_cast<ThunkData*>(thunk + kThunkDataDistance);
}

// Thunks are all alike, so a block of them is written once and never again.
class Thunks {
 public:
  // Null if there is no memory.
  std::byte* take() {
    const std::scoped_lock lock(mutex_);
    if (free_.empty() && !addBlock()) return nullptr;
    std::byte* thunk = free_.back();
    free_.pop_back();
    return thunk;
  }

  void giveBack(std::byte* thunk) {
    const std::scoped_lock lock(mutex_);
    free_.push_back(thunk);
  }

 private:
  bool addBlock() {
    void* block = mmap(nullptr, 2 * kThunkDataDistance, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED) return false;
    auto* code = static_cast<std::byte*>(block);
    const std::unique_ptr memory = ExecutableMemory::over({code, kThunkDataDistance});
    if (memory == nullptr) {
      unmap({code, 2 * kThunkDataDistance});
      return false;
    }
    memory->write({code, kThunkDataDistance}, [](std::byte* writable) {
      for (size_t offset = 0; offset < kThunkDataDistance; offset += sizeof(kBreveThunk))
        std::ranges::copy(kBreveThunk, writable + offset);
    });
    __builtin___clear_cache(static_cast<char*>(block),
                            static_cast<char*>(block) + kThunkDataDistance);
    for (size_t offset = 0; offset < kThunkDataDistance; offset += sizeof(kBreveThunk))
      free_.push_back(code + offset);
    return true;
  }

  Mutex<LockRank::kUpcallThunks> mutex_;
  std::vector<std::byte*> free_;
};

Thunks& thunks() {
  static Thunks all;
  return all;
}

int64_t makeUpcall(Thread& /*thread*/, Handle target, Handle /*abi*/, Handle registers) {
  auto upcall = std::make_unique<Upcall>(
      CallPlan(library::handleType.get(target), library::upcallArguments.get(registers)->asArray(),
               library::upcallResults.get(registers)->asArray()));
  std::byte* thunk = thunks().take();
  if (thunk == nullptr) return 0;
  upcall->target = newGlobalRoot(target.get());
  dataOf(thunk) = {.entry = breveUpcallEntry, .handler = handleUpcall, .context = upcall.release()};
  return reinterpret_cast<int64_t>(thunk);
}

bool freeUpcall(Thread& /*thread*/, int64_t address) {
  auto* thunk = reinterpret_cast<std::byte*>(address);
  const std::unique_ptr<const Upcall> upcall(
      static_cast<const Upcall*>(std::exchange(dataOf(thunk), {}).context));
  freeGlobalRoot(upcall->target);
  thunks().giveBack(thunk);
  return true;
}

const Builtins linkerBuiltins{
    "jdk/internal/foreign/abi/UpcallLinker",
    {noOperation("registerNatives"), builtin<makeUpcall>("makeUpcallStub")}};

const Builtins stubBuiltins{
    "jdk/internal/foreign/abi/UpcallStubs",
    {noOperation("registerNatives"), builtin<freeUpcall>("freeUpcallStub0")}};

}  // namespace
}  // namespace breve::runtime
