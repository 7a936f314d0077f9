#include "jit/lowering/dispatch.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "jit/code/calling_convention.h"
#include "jit/code/code_cache.h"
#include "jit/code/runtime_calls.h"
#include "jit/lowering/accessors.h"
#include "jit/lowering/objects.h"
#include "vm/classes/loader.h"
#include "vm/invoke/linkage.h"
#include "vm/methods/tuning.h"

namespace breve::jit {
namespace {

using enum BinaryOperation;
using enum Condition;

constexpr Register kReceiver = kGeneralArguments[0];
constexpr Register kSite = kCallTemporaries[0];
constexpr Register kReceiverClass = kCallTemporaries[1];

constexpr RegisterSet kSpareRegisters = [] {
  RegisterSet spare = kGeneralRegisters - RegisterSet{kMethodRegister, kSite, kReceiverClass};
  for (const Register argument : kGeneralArguments) spare.remove(argument);
  return spare;
}();
static_assert(kSpareRegisters.size() >= 2);
constexpr ProbeRegisters kProbe{kReceiverClass, kSpareRegisters.first(), kSpareRegisters.last()};

constexpr Address kSelectedEntry{kMethodRegister, offsetof(Method, entry)};

void loadNear(CodeBuilder& code, Register destination, Register base, size_t offset) {
  code.load(BasicType::kInt, destination, Address::at(base, offset));
}

void loadReceiverClass(CodeBuilder& code) {
  code.load(BasicType::kInt, kReceiverClass, classWordOf(kReceiver));
  code.recordNullCheck();
}

// Selects from the table whose address lies at `table`.
void selectSlot(CodeBuilder& code, Address table, Operand slot) {
  code.load(BasicType::kInt, kProbe.entry, table);
  const Address place = slot.isRegister() ? Address{kProbe.entry, 0, slot.reg(), 2}
                                          : Address::at(kProbe.entry, slot.value() * 4);
  code.load(BasicType::kInt, kMethodRegister, place);
}

constexpr Address kVtable{kReceiverClass, offsetof(Class, vtable)};
constexpr Address kInterfaceMethods{kProbe.entry, offsetof(InterfaceEntry, methods)};

// selectMethod, for the method in kMethodRegister.
void selectByMethod(CodeBuilder& code, Label notImplemented) {
  const Label selected = code.newLabel();
  const Label ofInterface = code.newLabel();
  const Register slot = kProbe.temporary;
  loadNear(code, slot, kMethodRegister, offsetof(Method, slot));
  code.branch(kEqual, Kind::kInt, slot, Method::kNoSlot, selected);
  loadNear(code, kSite, kMethodRegister, offsetof(Method, holder));
  code.load(BasicType::kChar, kProbe.entry, Address::at(kSite, offsetof(Class, flags)));
  code.branch(kAnyBitShared, Kind::kInt, kProbe.entry, AccessFlags::kInterface, ofInterface);
  selectSlot(code, kVtable, slot);
  code.jump(selected);
  code.bind(ofInterface);
  emitFindInterface(code, kProbe, {.reg = kSite}, notImplemented);
  loadNear(code, slot, kMethodRegister, offsetof(Method, slot));
  selectSlot(code, kInterfaceMethods, slot);
  code.bind(selected);
}

// Throws for the receiver's class and the interface, as the last thing that a path does.
Label deferNotImplemented(CodeBuilder& code, Operand interface) {
  return code.defer("the receiver lacks the interface", [=, &code] {
    code.recordSite(
        code.callRuntime(runtimeCalls().throwNotImplemented, {kReceiverClass, interface}), {});
  });
}

void callStub(CodeBuilder& code, const CallSite& site, RootSet roots) {
  loadReceiverClass(code);
  const auto name = [&] { return fmt::format("call site at {}", site.bci); };
  code.move(Kind::kInt, kSite, Operand::pointer(code.named(&site, name)));
  code.call(runtimeCalls().dispatch);
  code.recordSite(code.offset(), roots);
}

void callOrInline(CodeBuilder& code, const Method& target, RootSet roots) {
  const auto accessor = asAccessor(target);
  if (!accessor) {
    emitDirectCall(code, target, roots);
    return;
  }
  code.comment("inlined accessor");
  if (accessor->action == Accessor::Action::kConstant)
    code.move(Kind::kInt, kGeneralResult, accessor->constant);
  const Field* field = accessor->field;
  if (field == nullptr) return;
  code.commentOn(*field);
  const Address place = Address::at(kReceiver, field->offset);
  if (accessor->action == Accessor::Action::kGet) {
    code.load(field->type, resultRegister(kindOf(field->type)), place);
    return;
  }
  ArgumentPlacer placer;
  placer.next(Kind::kReference);
  emitHeapStore(code, field->type, place, placer.next(kindOf(field->type)).reg(), Ordering::kPlain,
                false);
}

struct Guard {
  CacheEntry entry;
  const uint64_t* count;
};

// The entries that code may hold, commonest first. Another class could take the address of one
// that is unloaded before the caller is.
size_t chooseGuards(const Method& caller, const InlineCache& cache, std::span<Guard> guards) {
  std::array<uint64_t, InlineCache::kCapacity> counts = {};  // other threads go on counting
  size_t size = 0;
  for (size_t i = 0; i < InlineCache::kCapacity; ++i) {
    const CacheEntry entry = cache.entries[i].load(std::memory_order_acquire);
    if (entry.receiver == nullptr || !outlives(*entry.receiver, caller.source())) continue;
    counts[i] = cache.callsAt(i);
    guards[size++] = {entry, &cache.counts[i]};
  }
  std::ranges::sort(guards.first(size), std::greater{},
                    [&](const Guard& guard) { return counts[guard.count - cache.counts.data()]; });
  return size;
}

void callThroughGuards(CodeBuilder& code, const CallSite& site, std::span<const Guard> guards,
                       RootSet roots) {
  const Label done = code.newLabel();
  const Label missed = code.defer("inline cache miss", [=, &code, &site] {
    callStub(code, site, roots);
    code.jump(done);
  });
  const bool counts =
      settings.countCompiledCalls || (guards.size() > 1 && settings.topTier == Tier::kOptimizer);
  code.comment(guards.size() == 1 ? "monomorphic guard" : "polymorphic guards");
  for (const Guard& guard : guards) {
    const bool isLast = &guard == &guards.back();
    const Label next = isLast ? missed : code.newLabel();
    code.branch(kNotEqual, Kind::kInt, classWordOf(kReceiver), code.constant(*guard.entry.receiver),
                next);
    if (&guard == guards.data()) code.recordNullCheck();
    if (counts) {
      code.addToMemory(Kind::kLong,
                       Address::near(code.named(guard.count, [] { return "call count"; })), 1);
    }
    callOrInline(code, *guard.entry.target, roots);
    if (isLast) break;
    code.jump(done);
    code.bind(next);
  }
  code.bind(done);
}

// Counts a call, and goes to `due` now and then so that the caller's code can be brought up to
// date.
void countInStub(CodeBuilder& code, Register cache, size_t index, Label due) {
  const Address count =
      Address::at(cache, offsetof(InlineCache, counts) + index * sizeof(uint64_t));
  code.addToMemory(Kind::kLong, count, 1);
  code.branch(kNoBitsShared, Kind::kInt, count, tuning::kHotStubCalls - 1, due);
}

// Notes the class in kReceiverClass. `samples` is a register or a near address.
void sampleReceiver(CodeBuilder& code, Operand samples) {
  const auto step =
      static_cast<int32_t>((1 << ReceiverSamples::kClockShift) / tuning::callsBetweenSamples());
  const Address clock = Address::from(samples, offsetof(ReceiverSamples, clock));
  Address place = Address::from(samples, offsetof(ReceiverSamples, classes));
  place.index = kProbe.temporary;
  place.shift = 2;
  code.comment("sample the receiver");
  code.load(BasicType::kInt, place.index, clock);
  code.binary(kAdd, Kind::kInt, place.index, place.index, step);
  code.store(BasicType::kInt, clock, place.index);
  code.binary(kShiftRightUnsigned, Kind::kInt, place.index, place.index,
              ReceiverSamples::kClockShift);
  code.store(BasicType::kInt, place, kReceiverClass);
}

// Falls through for a megamorphic site.
void searchCache(CodeBuilder& code, Label toRuntime) {
  const Register cache = kProbe.entry;
  const Label megamorphic = code.newLabel();
  code.load(BasicType::kInt, cache, Address::at(kSite, offsetof(CallSite, cache)),
            Ordering::kVolatile);
  code.branch(kEqual, Kind::kInt, cache, 0, toRuntime);
  code.load(BasicType::kByte, kMethodRegister, Address::at(cache, offsetof(InlineCache, state)));
  if (!settings.countCompiledCalls) {
    code.branch(kEqual, Kind::kInt, kMethodRegister, static_cast<int>(CacheState::kMegamorphic),
                megamorphic);
  }
  static_assert(offsetof(CacheEntry, target) == 4);
  for (size_t i = 0; i < InlineCache::kCapacity; ++i) {
    const Label next = code.newLabel();
    const size_t offset = offsetof(InlineCache, entries) + i * sizeof(CacheEntry);
    code.load(BasicType::kLong, kProbe.temporary, Address::at(cache, offset));
    code.branch(kNotEqual, Kind::kInt, kProbe.temporary, kReceiverClass, next);
    countInStub(code, cache, i, toRuntime);
    code.binary(kShiftRightUnsigned, Kind::kLong, kMethodRegister, kProbe.temporary, 32);
    code.jump(kSelectedEntry);
    code.bind(next);
  }
  code.branch(kNotEqual, Kind::kInt, kMethodRegister, static_cast<int>(CacheState::kMegamorphic),
              toRuntime);
  code.bind(megamorphic);
  const Label sampled = code.newLabel();
  loadNear(code, kMethodRegister, cache, offsetof(InlineCache, samples));
  code.branch(kEqual, Kind::kInt, kMethodRegister, 0, sampled);
  sampleReceiver(code, kMethodRegister);
  code.bind(sampled);
  countInStub(code, cache, InlineCache::kCapacity, toRuntime);
}

// Leaves to the runtime all but the two usual cases, and a receiver that lacks the interface.
void searchTables(CodeBuilder& code, Label toRuntime) {
  const Label ofInterface = code.newLabel();
  const Register slot = kProbe.temporary;
  const auto enterSlotOf = [&](Address table) {
    loadNear(code, slot, kSite, offsetof(CallSite, target));
    loadNear(code, slot, slot, offsetof(Method, slot));
    selectSlot(code, table, slot);
    code.jump(kSelectedEntry);
  };
  code.load(BasicType::kByte, slot, Address::at(kSite, offsetof(CallSite, dispatch)));
  loadNear(code, kMethodRegister, kSite, offsetof(CallSite, requiredInterface));
  code.branch(kNotEqual, Kind::kInt, kMethodRegister, 0, ofInterface);
  code.branch(kNotEqual, Kind::kInt, slot, static_cast<int>(Dispatch::kVtable), toRuntime);
  enterSlotOf(kVtable);

  code.bind(ofInterface);
  code.branch(kNotEqual, Kind::kInt, slot, static_cast<int>(Dispatch::kInterfaceTable), toRuntime);
  emitFindInterface(code, kProbe, {.reg = kMethodRegister}, toRuntime);
  loadNear(code, kMethodRegister, kSite, offsetof(CallSite, target));
  loadNear(code, kMethodRegister, kMethodRegister, offsetof(Method, holder));
  emitFindInterface(code, kProbe, {.reg = kMethodRegister}, toRuntime);
  enterSlotOf(kInterfaceMethods);
}

void selectInRuntime(CodeBuilder& code, TargetSelector select) {
  constexpr uint32_t kSaved = kGeneralArguments.size() + kFloatArgumentCount;
  const auto forEachArgument = [](auto visit) {
    for (uint32_t i = 0; i < kSaved; ++i) {
      const bool isGeneral = i >= kFloatArgumentCount;
      const ArgumentPlace place{
          isGeneral ? ArgumentPlace::Area::kGeneral : ArgumentPlace::Area::kFloat,
          isGeneral ? i - kFloatArgumentCount : i};
      visit(isGeneral ? BasicType::kLong : BasicType::kDouble, place.reg(),
            Address::at(kStackPointer, size_t{8} * i));
    }
  };
  code.enterFrame((kSaved + 1) / 2 * 16);
  forEachArgument(
      [&](BasicType type, Register reg, Address place) { code.store(type, place, reg); });
  code.callLeaf(reinterpret_cast<const void*>(select), {kFramePointer, kSite, kReceiverClass},
                kMethodRegister);
  forEachArgument(
      [&](BasicType type, Register reg, Address place) { code.load(type, reg, place); });
  code.leaveFrame();
  const Label rejected = code.newLabel();
  code.branch(kEqual, Kind::kLong, kMethodRegister, 0, rejected);
  code.jump(kSelectedEntry);
  code.bind(rejected);
  code.jump(runtimeCalls().throwRejectedReceiver);
}

}  // namespace

void emitCallOfSelected(CodeBuilder& code, RootSet roots) {
  code.call(kSelectedEntry);
  code.recordSite(code.offset(), roots);
}

void emitDirectCall(CodeBuilder& code, const Method& target, RootSet roots) {
  code.move(Kind::kInt, kMethodRegister, code.constant(target));
  emitCallOfSelected(code, roots);
}

void emitTableCall(CodeBuilder& code, const TableCall& call, RootSet roots) {
  const Method& target = *call.resolved;
  const Class* required = call.requiredInterface;
  const bool usesInterfaceTable = !call.isFixed && target.holder->isInterface();
  const auto find = [&](const Class& interface) {
    emitFindInterface(code, kProbe, {&interface},
                      deferNotImplemented(code, code.constant(interface)));
  };
  code.comment(usesInterfaceTable ? "look in the interface table" : "look in the vtable");
  loadReceiverClass(code);
  const bool tableChecksIt = usesInterfaceTable && required == target.holder;
  if (required != nullptr && !tableChecksIt) find(*required);
  if (call.isFixed) {
    emitDirectCall(code, target, roots);
    return;
  }
  if (usesInterfaceTable) find(*target.holder);
  selectSlot(code, usesInterfaceTable ? kInterfaceMethods : kVtable, target.slot);
  emitCallOfSelected(code, roots);
}

void emitInstanceCall(CodeBuilder& code, const Method& caller, const CallSite& site,
                      RootSet roots) {
  const bool isLinked = site.target.acquire() != nullptr && site.dispatch != Dispatch::kDirect;
  const bool isMegamorphic =
      site.state() == CacheState::kMegamorphic && !settings.countCompiledCalls;
  if (isLinked && (isMegamorphic || !settings.inlineCaches)) {
    if (const ReceiverSamples* samples = isMegamorphic ? site.cache->samples.acquire() : nullptr) {
      loadReceiverClass(code);
      sampleReceiver(code, Operand::pointer(code.named(samples, [] { return "samples"; })));
    }
    emitTableCall(code,
                  {site.target, site.requiredInterface, site.dispatch == Dispatch::kCheckedDirect},
                  roots);
    return;
  }
  std::array<Guard, InlineCache::kCapacity> guards;
  const InlineCache* cache = isLinked ? site.cache.acquire() : nullptr;
  const size_t count = cache == nullptr ? 0 : chooseGuards(caller, *cache, guards);
  if (count == 0) {
    callStub(code, site, roots);
  } else {
    callThroughGuards(code, site, {guards.data(), count}, roots);
  }
}

void emitPrimitiveCall(CodeBuilder& code, MethodKind primitive, RootSet roots) {
  const InvokeOffsets offsets = invokeOffsets();
  if (primitive == MethodKind::kInvokeBasic) {
    code.load(BasicType::kReference, kMethodRegister, Address::at(kReceiver, offsets.handleForm));
    code.recordNullCheck();
    code.load(BasicType::kReference, kMethodRegister,
              Address::at(kMethodRegister, offsets.formEntry));
  } else if (primitive != MethodKind::kLinkToStatic) {
    loadReceiverClass(code);
  }
  loadNear(code, kMethodRegister, kMethodRegister, offsets.memberTarget);
  if (primitive == MethodKind::kLinkToVirtual || primitive == MethodKind::kLinkToInterface) {
    selectByMethod(code, deferNotImplemented(code, kSite));
  }
  emitCallOfSelected(code, roots);
}

const void* generateDispatchStub(TargetSelector select) {
  CodeBuilder code;
  const Label dispatched = code.newLabel();
  const Label toRuntime = code.newLabel();
  code.load(BasicType::kByte, kProbe.entry, Address::at(kSite, offsetof(CallSite, dispatch)));
  code.branch(kNotEqual, Kind::kInt, kProbe.entry, static_cast<int>(Dispatch::kDirect), dispatched);
  loadNear(code, kMethodRegister, kSite, offsetof(CallSite, target));
  code.jump(kSelectedEntry);
  code.bind(dispatched);
  if (settings.inlineCaches) searchCache(code, toRuntime);
  searchTables(code, toRuntime);
  code.bind(toRuntime);
  selectInRuntime(code, select);
  code.emitDeferred();
  return installStub(code, "dispatch");
}

}  // namespace breve::jit
