// Calls from Java to C: NativeEntryPoint and MethodHandle.linkToNative.
#include <array>
#include <cerrno>
#include <cstring>

#include "jit/code/code_cache.h"
#include "jit/code/stubs.h"
#include "runtime/binding/builtin.h"
#include "runtime/foreign/call_plan.h"
#include "runtime/jni/crossings.h"
#include "vm/base/settings.h"
#include "vm/library/foreign_names.h"

namespace breve::runtime {
namespace {

struct Downcall : jit::DowncallEntry {
  CallPlan plan;
  bool capturesErrno;
  // The thread does not leave the VM, so no collection can move an array that was passed.
  bool isCritical;
};

void callOut(const Downcall& downcall, uint64_t* words) {
  breveDowncall(words, downcall.plan.stackCount);
  if (downcall.capturesErrno)
    std::memcpy(reinterpret_cast<void*>(words[kErrnoWord]), &errno, sizeof(int));
}

[[gnu::flatten]] Slot callByWords(Thread& thread, const Downcall& downcall, const Slot* arguments) {
  std::array<uint64_t, kFirstStackWord + kMostForeignArguments> words;
  for (const Move move : downcall.plan.arguments)
    words[move.word] = wordOf(move.kind, arguments[move.slot]);
  if (downcall.plan.passesArrays) {
    for (const Move move : downcall.plan.arguments) {
      if (move.kind == Kind::kReference) words[move.word] += arguments[move.slot + 1].bits;
    }
  }
  if (downcall.isCritical) {
    const ProgramFloatMode floatMode;
    callOut(downcall, words.data());
  } else {
    const ProgramNativesRegion region(thread);
    callOut(downcall, words.data());
  }
  return downcall.plan.result.toJava(words.data());
}

[[gnu::flatten]] uint64_t callPlainly(uint64_t first, uint64_t second, uint64_t third,
                                      uint64_t fourth, uint64_t function, Thread& thread) {
  const ProgramNativesRegion region(thread);
  return reinterpret_cast<uint64_t (*)(uint64_t, uint64_t, uint64_t, uint64_t)>(function)(
      first, second, third, fourth);
}

// Null if there is no compiled code, or no room for more.
const void* plainStubFor(const CallPlan& plan) {
  if (settings.topTier == Tier::kInterpreter) return nullptr;
  try {
    static const std::array kStubs{jit::plainDowncallStub(callPlainly, false),
                                   jit::plainDowncallStub(callPlainly, true)};
    return kStubs[plan.result.kind() == Kind::kInt ? 1 : 0];
  } catch (const jit::CodeCacheFull&) {
    return nullptr;
  }
}

int64_t makeDowncall(Thread& /*thread*/, Handle type, Handle /*abi*/, Handle arguments,
                     Handle results, bool /*needsResultBuffer*/, int32_t capturedState,
                     bool needsTransition) {
  CallPlan plan(type.get(), arguments.array(), results.array());
  const bool isPlain = needsTransition && capturedState == 0 && plan.passesOnlyIntegers();
  return reinterpret_cast<int64_t>(new Downcall{{isPlain ? plainStubFor(plan) : nullptr},
                                                std::move(plan),
                                                capturedState != 0,
                                                !needsTransition});
}

bool freeDowncall(Thread& /*thread*/, int64_t downcall) {
  delete reinterpret_cast<Downcall*>(downcall);
  return true;
}

// The last argument is the NativeEntryPoint, which keeps the Downcall from being freed.
Slot linkToNative(Thread& thread, Method& method, Slot* arguments) {
  const auto& downcall = *reinterpret_cast<const Downcall*>(
      library::entryPointDowncall.get(arguments[method.argumentSlots - 1].reference()));
  return callByWords(thread, downcall, arguments);
}

const Builtins entryPointBuiltins{
    "jdk/internal/foreign/abi/NativeEntryPoint",
    {noOperation("registerNatives"), builtin<makeDowncall>("makeDowncallStub"),
     builtin<freeDowncall>("freeDowncallStub0")}};

const Builtins methodHandleBuiltins{"java/lang/invoke/MethodHandle",
                                    {{"linkToNative", {}, linkToNative}}};

}  // namespace
}  // namespace breve::runtime
