#include "runtime/jni/native_signature.h"

#include <bit>
#include <utility>
#include <vector>

namespace breve::runtime {
namespace {

template <typename T, size_t>
using Each = T;

template <typename Result, size_t... kGeneral, size_t... kFloat, size_t... kStack>
Result spread(void* code, const uint64_t* general, [[maybe_unused]] const uint64_t* floats,
              [[maybe_unused]] const uint64_t* stack, std::index_sequence<kGeneral...> /*general*/,
              std::index_sequence<kFloat...> /*floats*/, std::index_sequence<kStack...> /*stack*/) {
  using Function =
      Result(Each<uint64_t, kGeneral>..., Each<double, kFloat>..., Each<uint64_t, kStack>...);
  return reinterpret_cast<Function*>(code)(
      general[kGeneral]..., std::bit_cast<double>(floats[kFloat])..., stack[kStack]...);
}

}  // namespace

template <typename Result, size_t kFloatCount, size_t kStackCount>
uint64_t NativeSignature::callWith(void* code, const Words& words) {
  return std::bit_cast<uint64_t>(spread<Result>(
      code, words.data(), &words[kGeneralWords], &words[kRegisterWords],
      std::make_index_sequence<kGeneralWords>(), std::make_index_sequence<kFloatCount>(),
      std::make_index_sequence<kStackCount>()));
}

template <typename Result>
NativeSignature::Caller NativeSignature::callerFor(size_t floatCount, size_t stackCount) {
  if (stackCount > kFewStackWords) return callWith<Result, kFloatWords, kMostArgumentSlots>;
  if (stackCount != 0) return callWith<Result, kFloatWords, kFewStackWords>;
  return floatCount != 0 ? callWith<Result, kFloatWords, 0> : callWith<Result, 0, 0>;
}

NativeSignature::NativeSignature(const Method& method, Arena& arena) {
  std::vector<Parameter> parameters;
  size_t generalCount = 2;  // the JNIEnv, and the receiver or class
  size_t floatCount = 0;
  size_t stackCount = 0;
  size_t slot = 0;
  const auto wordFor = [&](Kind kind) {
    if (jit::isFloat(kind) && floatCount < kFloatWords) return kGeneralWords + floatCount++;
    if (!jit::isFloat(kind) && generalCount < kGeneralWords) return generalCount++;
    return kRegisterWords + stackCount++;
  };
  forEachParameter(method.descriptor(), [&](std::string_view type) {
    const Kind kind = kindOf(type);
    parameters.push_back({static_cast<uint16_t>(wordFor(kind)), static_cast<uint8_t>(slot),
                          kind == Kind::kReference});
    slot += slotCount(kind);
  });
  parameters_ = arena.copy<Parameter>(parameters);
  caller_ = jit::isFloat(kindOf(method.result)) ? callerFor<double>(floatCount, stackCount)
                                                : callerFor<uint64_t>(floatCount, stackCount);
}

}  // namespace breve::runtime
