#include "vm/methods/method_body.h"

#include <algorithm>
#include <new>
#include <vector>

#include "vm/base/arena.h"
#include "vm/base/no_safepoint.h"
#include "vm/classes/loader.h"
#include "vm/classfile/spelling.h"
#include "vm/methods/foresight.h"
#include "vm/methods/quick_opcodes.h"
#include "vm/methods/structured_locking.h"
#include "vm/methods/tuning.h"
#include "vm/verifier/subroutines.h"

namespace breve {
namespace {

std::span<Kind> parameterKinds(const Method& method, Arena& arena) {
  std::array<Kind, kMostArgumentSlots + 1> kinds;
  size_t count = 0;
  if (!method.flags.isStatic()) kinds[count++] = Kind::kReference;
  forEachParameter(method.descriptor(),
                   [&](std::string_view type) { kinds[count++] = kindOf(type); });
  return arena.copy(std::span<const Kind>(kinds.data(), count));
}

void adoptCode(MethodBody& body, const Method& method, Arena& arena) {
  const ClassFile& file = *method.source().file;
  const Code code = file.code(*method.info);
  body.maxLocals = code.maxLocals;
  body.maxStack = code.maxStack + 1;
  const auto expanded = expandSubroutines(file, *method.info);
  body.bytecode = expanded ? Bytes(arena.copy<uint8_t>(expanded->bytes)) : code.bytes;
  const auto& handlers = expanded ? expanded->handlers : code.handlers;
  if (!handlers.empty()) body.handlers = arena.copy<ExceptionHandler>(handlers);
  if (expanded) body.originalBci = arena.copy<uint32_t>(expanded->originalBci).data();
}

CallSite describeSite(const ClassFile& file, const Instruction& invoke) {
  const bool hasReceiver =
      invoke.opcode() != Opcode::kInvokestatic && invoke.opcode() != Opcode::kInvokedynamic;
  uint32_t slots = hasReceiver ? 1 : 0;
  const std::string_view result =
      forEachParameter(file.nameAndType(invoke.poolIndex()).descriptor,
                       [&](std::string_view type) { slots += slotCount(kindOf(type)); });
  return {
      .bci = invoke.bci(), .argumentSlots = static_cast<uint16_t>(slots), .result = kindOf(result)};
}

bool isMonitorInstruction(Opcode opcode) {
  return isBetween(opcode, Opcode::kMonitorenter, Opcode::kMonitorexit);
}

void prepareForInterpreter(MethodBody& body, const Method& method, Arena& arena) {
  const ClassFile& file = *method.source().file;
  std::vector<CallSite> sites;
  bool usesMonitors = false;
  for (uint32_t bci = 0; bci < body.bytecode.size;) {
    const Instruction instruction = body.instructionAt(bci);
    if (instruction.isInvoke()) {
      if (sites.size() > UINT16_MAX) throw std::bad_alloc();  // only after expanding subroutines
      sites.push_back(describeSite(file, instruction));
    }
    usesMonitors |= isMonitorInstruction(instruction.opcode());
    bci = instruction.nextBci();
  }
  if (!sites.empty()) body.sites = arena.copy<CallSite>(sites);
  body.quickened = arena.makeArray<uint8_t>(body.bytecode.size).data();
  resetQuickened(method, body);
  // The class library is trusted in this, as it is by the verifier.
  if (usesMonitors && !method.holder->loader->isBoot() &&
      !provesStructuredLocking(file, ControlFlow(file, body))) {
    body.hasStructuredLocking = false;
    ++body.maxLocals;
    resetQuickened(method, body);
  }
}

}  // namespace

void resetQuickened(const Method& method, MethodBody& body) {
  uint8_t* quickened = body.quickened;
  std::ranges::copy(body.bytecode.get(), quickened);
  for (uint32_t i = 0; i < body.sites.size; ++i)
    writeOperand(quickened + body.sites.get()[i].bci, static_cast<uint16_t>(i));
  const bool narrows = kindOf(method.result) == Kind::kInt && method.result != BasicType::kInt;
  if (!narrows && body.hasStructuredLocking) return;
  for (uint32_t bci = 0; bci < body.bytecode.size; bci = body.instructionAt(bci).nextBci()) {
    const Opcode opcode = body.instructionAt(bci).opcode();
    // These can break the rules of structured locking, which their slow paths check.
    const bool isChecked =
        isMonitorInstruction(opcode) || isBetween(opcode, Opcode::kIreturn, Opcode::kReturn);
    if (isChecked && !body.hasStructuredLocking) {
      writeOpcode(quickened + bci, quick::kSlow);
    } else if (opcode == Opcode::kIreturn && narrows) {
      writeOpcode(quickened + bci, quick::kNarrowReturn);
    }
  }
}

bool canBePlain(const Method& method, const MethodBody& body) {
  return method.kind == MethodKind::kBytecode && !method.flags.isSynchronized() &&
         body.hasStructuredLocking && !body.isWatched && !method.isSuperseded() &&
         !isObjectConstructor(method);
}

MethodBody& makeBody(Method& method) {
  const NoSafepoint noSafepoint;
  Arena& arena = *method.source().arena;
  MethodBody& body = *arena.make<MethodBody>();
  body.source = &method.source();
  body.parameters = parameterKinds(method, arena);
  body.maxLocals = method.argumentSlots;
  if (method.kind == MethodKind::kBytecode) {
    adoptCode(body, method, arena);
    prepareForInterpreter(body, method, arena);
  }
  body.isPlain.store(canBePlain(method, body), std::memory_order_relaxed);
  body.callLimit.set(settings.compileAtFirstCall ? 0 : tuning::kWarmCalls);
  body.loopLimit.set(tuning::kWarmLoops);
  if (foresight != nullptr && foresight->wasHot(method)) {
    body.isWarm.store(true, std::memory_order_relaxed);
    body.callLimit.set(tuning::kForeseenHotCalls);
    body.loopLimit.set(tuning::kForeseenHotLoops);
  }
  return *method.body.publishOnce(&body);
}

uint32_t classFileBci(const Method& method, uint32_t bci) {
  const MethodBody* body = method.body.acquire();
  return body != nullptr && body->originalBci != nullptr ? body->originalBci.get()[bci] : bci;
}

int32_t lineNumberAt(const Method& method, uint32_t bci) {
  if (method.flags.isNative()) return -2;
  if (method.kind != MethodKind::kBytecode) return -1;
  return method.source().file->lineNumber(*method.info, classFileBci(method, bci));
}

}  // namespace breve
