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

struct Downcall;
using Caller = Slot (*)(Thread& thread, const Downcall& downcall, const Slot* arguments);

struct Downcall {
  CallPlan plan;
  bool capturesErrno;
  // The thread does not leave the VM, so no collection can move an array that was passed.
  bool isCritical;
  Caller caller;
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

// Most C functions take and return only integers and pointers, and this calls them in half the
// time.
template <size_t... kIndex>
constexpr Caller integerCaller(std::index_sequence<kIndex...> /*arguments*/) {
  return [](Thread& thread, const Downcall& downcall, const Slot* arguments)
             __attribute__((flatten)) {
               const auto word = [&](size_t index) {
                 const Move move = downcall.plan.arguments[index];
                 return wordOf(move.kind, arguments[move.slot]);
               };
               const auto function =
                   reinterpret_cast<uint64_t (*)(decltype(word(kIndex))...)>(arguments[0].bits);
               const ProgramNativesRegion region(thread);
               return Slot{function(word(1 + kIndex)...)};
             };
}

// By the number of arguments.
constexpr auto kIntegerCallers = []<size_t... kCount>(std::index_sequence<kCount...>) {
  return std::array{integerCaller(std::make_index_sequence<kCount>())...};
}(std::make_index_sequence<std::tuple_size_v<decltype(kIntegerArgumentWords)> + 1>());

int64_t makeDowncall(Thread& /*thread*/, Handle type, Handle /*abi*/, Handle arguments,
                     Handle results, bool /*needsResultBuffer*/, int32_t capturedState,
                     bool needsTransition) {
  CallPlan plan(type.get(), arguments.array(), results.array());
  const bool isPlain = needsTransition && capturedState == 0 && plan.passesOnlyIntegers();
  const Caller caller = isPlain ? kIntegerCallers[plan.arguments.size() - 1] : callByWords;
  return reinterpret_cast<int64_t>(new Downcall{.plan = std::move(plan),
                                                .capturesErrno = capturedState != 0,
                                                .isCritical = !needsTransition,
                                                .caller = caller});
}

bool freeDowncall(Thread& /*thread*/, int64_t downcall) {
  delete reinterpret_cast<Downcall*>(downcall);
  return true;
}

// The last argument is the NativeEntryPoint, which keeps the Downcall from being freed.
Slot linkToNative(Thread& thread, Method& method, Slot* arguments) {
  const auto& downcall = *reinterpret_cast<const Downcall*>(
      library::entryPointDowncall.get(arguments[method.argumentSlots - 1].reference()));
  return downcall.caller(thread, downcall, arguments);
}

const Builtins entryPointBuiltins{
    "jdk/internal/foreign/abi/NativeEntryPoint",
    {noOperation("registerNatives"), builtin<makeDowncall>("makeDowncallStub"),
     builtin<freeDowncall>("freeDowncallStub0")}};

const Builtins methodHandleBuiltins{"java/lang/invoke/MethodHandle",
                                    {{"linkToNative", {}, linkToNative}}};

}  // namespace
}  // namespace breve::runtime
