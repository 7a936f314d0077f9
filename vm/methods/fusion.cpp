#include "vm/methods/fusion.h"

#include <algorithm>

namespace breve::interpreter {
namespace {

// The opcode under which the sequences know the instruction at `bci`.
Opcode plainOpcodeAt(const MethodBody& body, uint32_t bci) {
  using enum Opcode;
  const Opcode opcode{std::atomic_ref(body.quickened.get()[bci]).load(std::memory_order_acquire)};
  if (opcode >= quick::kFirstFused) return kFusedSequences[opcode - quick::kFirstFused][0];
  if (opcode == kFload || opcode == kAload) return kIload;
  if (opcode == kFstore || opcode == kAstore) return kIstore;
  if (isBetween(opcode, kFload0, kFload3)) return kIload0 + (opcode - kFload0);
  if (isBetween(opcode, kAload0, kAload3)) return kIload0 + (opcode - kAload0);
  return opcode;
}

}  // namespace

void fuseSequences(MethodBody& body) {
  const uint32_t length = body.bytecode.size;
  for (uint32_t bci = 0; bci < length; bci = body.instructionAt(bci).nextBci()) {
    Sequence found{};
    for (uint32_t i = 0, at = bci; i < found.size() && at < length; ++i) {
      found[i] = plainOpcodeAt(body, at);
      at = body.instructionAt(at).nextBci();
    }
    const auto* match = std::ranges::find_if(kFusedSequences, [&](const Sequence& sequence) {
      return sequence[0] == found[0] && sequence[1] == found[1] &&
             (sequence[2] == Opcode::kNop || sequence[2] == found[2]);
    });
    if (match == kFusedSequences.end()) continue;
    const auto position = static_cast<int>(match - kFusedSequences.begin());
    writeOpcode(body.quickened.get() + bci, quick::kFirstFused + position);
  }
}

}  // namespace breve::interpreter
