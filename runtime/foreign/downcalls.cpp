// Calls from Java to C: NativeEntryPoint and MethodHandle.linkToNative.
#include <array>
#include <cerrno>
#include <cstring>

#include "runtime/binding/builtin.h"
#include "runtime/foreign/call_plan.h"
#include "runtime/jni/crossings.h"
#include "vm/library/foreign_names.h"

namespace breve::runtime {
namespace {

struct Downcall {
  CallPlan plan;
  bool capturesErrno;
  // The thread does not leave the VM, so no collection can move an array that was passed.
  bool isCritical;
};

int64_t makeDowncall(Thread& /*thread*/, Handle type, Handle /*abi*/, Handle arguments,
                     Handle results, bool /*needsResultBuffer*/, int32_t capturedState,
                     bool needsTransition) {
  return reinterpret_cast<int64_t>(
      new Downcall{.plan = {type.get(), arguments.array(), results.array()},
                   .capturesErrno = capturedState != 0,
                   .isCritical = !needsTransition});
}

bool freeDowncall(Thread& /*thread*/, int64_t downcall) {
  delete reinterpret_cast<Downcall*>(downcall);
  return true;
}

void callOut(const Downcall& downcall, uint64_t* words) {
  breveDowncall(words, downcall.plan.stackCount);
  if (downcall.capturesErrno)
    std::memcpy(reinterpret_cast<void*>(words[kErrnoWord]), &errno, sizeof(int));
}

// The last argument is the NativeEntryPoint, which keeps the Downcall from being freed.
[[gnu::flatten]] Slot linkToNative(Thread& thread, Method& method, Slot* arguments) {
  const auto& downcall = *reinterpret_cast<const Downcall*>(
      library::entryPointDowncall.get(arguments[method.argumentSlots - 1].reference()));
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

const Builtins entryPointBuiltins{
    "jdk/internal/foreign/abi/NativeEntryPoint",
    {noOperation("registerNatives"), builtin<makeDowncall>("makeDowncallStub"),
     builtin<freeDowncall>("freeDowncallStub0")}};

const Builtins methodHandleBuiltins{"java/lang/invoke/MethodHandle",
                                    {{"linkToNative", {}, linkToNative}}};

}  // namespace
}  // namespace breve::runtime
