// An `emit` for each operation, in the order of ir/operations.h, over the same lowered operations
// as the template JIT's. One that needs more than its inputs in registers has a `demands` before
// it.
#include "jit/optimizer/backend/emitters.h"

#include <fmt/core.h>

#include "jit/assembler/vector_assembler.h"
#include "jit/lowering/dispatch.h"
#include "jit/lowering/division.h"
#include "jit/lowering/objects.h"
#include "jit/lowering/switches.h"
#include "jit/optimizer/backend/code_generator.h"
#include "jit/optimizer/backend/vector_emitters.h"
#include "vm/base/fatal.h"
#include "vm/objects/boxes.h"

namespace breve::jit {
namespace {

using enum Condition;

// For the masks of Demands.
constexpr uint8_t kFirst = 0b01;
constexpr uint8_t kSecond = 0b10;

template <typename Op>
Demands demands(const Op& /*operation*/, const Node& /*node*/) {
  return {};
}

// These are in no block's list of nodes by now.
template <typename Op>
  requires(Op::kTraits.effects.hasAny(kFloats) || std::is_same_v<Op, op::Phi> ||
           std::is_same_v<Op, op::RemovedObject> || std::is_same_v<Op, op::LoopEntry> ||
           std::is_same_v<Op, op::BoxVector> || std::is_same_v<Op, op::UnboxVector> ||
           std::is_same_v<Op, op::Rebox> || std::is_same_v<Op, op::SumInState> ||
           std::is_same_v<Op, op::Escape>)
void emit(const Op& /*operation*/, CodeGenerator& /*out*/) {
  fatal(fmt::format("the operation {} has no code", Op::kTraits.name));
}

// Values that come from elsewhere.

Demands demands(const op::Parameter& parameter, const Node& /*node*/) {
  return {.result = parameter.place.isOnStack() ? Register::kNone : parameter.place.reg()};
}
void emit(const op::Parameter& parameter, CodeGenerator& out) {
  if (parameter.place.isOnStack())
    out.code.load(frameTypeOf(parameter.result), out.result(), parameter.place.inCallee());
}

void emit(const op::InheritedSlot& inherited, CodeGenerator& out) {
  out.code.load(frameTypeOf(inherited.result), out.result(),
                Address::at(out.reg(0), inherited.slot * sizeof(Slot)));
}

void emit(const op::ThreadObject& object, CodeGenerator& out) {
  out.code.load(BasicType::kLong, out.result(), threadField(object.offset));
}

void emit(const op::SetThreadObject& object, CodeGenerator& out) {
  out.code.store(BasicType::kLong, threadField(object.offset), out.reg(0));
}

void emit(const op::Caught& /*caught*/, CodeGenerator& out) {
  emitTakeException(out.code, out.result());
}

// Arithmetic.

bool dividesByConstant(const Node& node) {
  return node.dividesIntegers() && node.inputs[1]->isConstant() && node.inputs[1]->bits() != 0;
}

Demands demands(const op::Binary& binary, const Node& node) {
  if (dividesByConstant(node))
    return {.immediateInputs = kSecond, .temporaries = 1, .keepsResultApart = true};
  const bool takesImmediate = !isFloat(node.kind) && !node.inputs[1]->isConstant(0);
  Demands wanted{.immediateInputs = takesImmediate ? kSecond : uint8_t{0}};
  if (takesMemory(binary.operation, node.kind) && !node.inputs[1]->isFloating())
    wanted.memoryInputs =
        commutes(binary.operation) && !isFloat(node.kind) ? kFirst | kSecond : kSecond;
  return wanted;
}
void emit(const op::Binary& binary, CodeGenerator& out) {
  const Node& node = out.node();
  if (const uint8_t input = out.placement().inMemory; input != Placement::kNoInput) {
    out.code.binary(binary.operation, node.kind, out.result(), out.reg(1 - input),
                    out.memoryInput());
    return;
  }
  if (!dividesByConstant(node)) {
    out.code.binary(binary.operation, node.kind, out.result(), out.reg(0), out.operand(1));
    return;
  }
  const bool wantsRemainder = binary.operation == BinaryOperation::kRemainder;
  emitDivisionByConstant(out.code, {node.kind, wantsRemainder, out.reg(0), node.inputs[1]->bits()},
                         out.result(), out.temporary());
}

Kind firstKind(const CodeGenerator& out) { return out.node().inputs[0]->kind; }

void emit(const op::Unary& unary, CodeGenerator& out) {
  out.code.unary(unary.operation, firstKind(out), out.result(), out.reg(0));
}

void emit(const op::MultiplyAdd& /*fused*/, CodeGenerator& out) {
  VectorAssembler(out.code).multiplyAdd(out.node().kind, out.result(), out.reg(0), out.reg(1),
                                        out.reg(2));
}

void emit(const op::Convert& convert, CodeGenerator& out) {
  out.code.convert(firstKind(out), convert.result, out.result(), out.reg(0));
}

void emit(const op::Narrow& narrow, CodeGenerator& out) {
  out.code.narrow(narrow.type, out.result(), out.reg(0));
}

void emit(const op::MoveBits& move, CodeGenerator& out) {
  out.code.move(move.result, out.result(), out.reg(0));
}

void emit(const op::Compare& compare, CodeGenerator& out) {
  out.code.compare(firstKind(out), out.result(), out.reg(0), out.reg(1), compare.ifUnordered);
}

// Tests.

Demands demandsOfTest(const Test& test, const Node& node) {
  const bool hasResult = node.kind != Kind::kVoid;
  if (test.isOfType()) {
    const bool searchesInterfaces = test.type == nullptr || test.type->isInterface();
    const uint8_t temporaries = searchesInterfaces ? 3 : 1;
    return {.compressedInputs = kFirst,
            .temporaries = test.kind == TestKind::kExact ? uint8_t{0} : temporaries,
            .keepsResultApart = hasResult};
  }
  const Kind kind = node.inputs[0]->kind;
  if (isFloat(kind)) return {};
  if (kind == Kind::kReference)
    return {.immediateInputs = kSecond,
            .compressedInputs = kFirst | kSecond,
            .comparesReferences = true};
  return {.immediateInputs = kSecond,
          .memoryInputs = static_cast<uint8_t>(hasResult ? 0 : kFirst | kSecond)};
}

Address classWordIn(CodeGenerator& out) { return out.placeIn(0, offsetof(Object, type)); }

void branchIf(const Test& test, Label target, CodeGenerator& out) {
  CodeBuilder& code = out.code;
  if (const uint8_t input = out.placement().inMemory; input != Placement::kNoInput) {
    code.branch(input == 0 ? test.condition : mirrored(test.condition), firstKind(out),
                out.memoryInput(), out.operand(1 - input), target);
  } else if (test.kind == TestKind::kExact) {
    code.branch(test.condition, Kind::kInt, classWordIn(out), code.constant(*test.type), target);
  } else if (test.kind == TestKind::kInstance) {
    const Label otherwise = code.newLabel();
    if (test.checksNull)
      code.branch(kEqual, Kind::kReference, out.reg(0), 0, test.otherwise ? target : otherwise);
    const ClassOperand wanted{test.type, test.type == nullptr ? out.reg(1) : Register::kNone};
    emitTypeCheck(code, classWordIn(out), wanted, out.placement().temporaries,
                  test.condition == kEqual ? otherwise : target);
    if (test.condition == kEqual) code.jump(target);
    code.bind(otherwise);
  } else if (isFloat(firstKind(out))) {
    code.branchFloat(test.condition, firstKind(out), out.reg(0), out.reg(1), test.otherwise,
                     target);
  } else {
    code.branch(test.condition, firstKind(out), out.reg(0), out.operand(1), target);
  }
}

Demands demands(const op::TestValue& value, const Node& node) {
  return demandsOfTest(value.test, node);
}
void emit(const op::TestValue& value, CodeGenerator& out) {
  if (!value.test.isOfType() && !isFloat(firstKind(out))) {
    out.code.setIf(value.test.condition, firstKind(out), out.result(), out.reg(0), out.operand(1));
    return;
  }
  const Label done = out.code.newLabel();
  out.code.move(Kind::kInt, out.result(), 0);
  branchIf(!value.test, done, out);
  out.code.move(Kind::kInt, out.result(), 1);
  out.code.bind(done);
}

Demands demands(const op::Select& /*select*/, const Node& /*node*/) {
  return {.immediateInputs = kSecond};
}
void emit(const op::Select& select, CodeGenerator& out) {
  out.code.select(select.test.condition, firstKind(out), out.reg(0), out.operand(1), out.result(),
                  out.reg(2), out.reg(3));
}

// Facts about an object that never change.

void loadAtOffset(size_t offset, CodeGenerator& out, BasicType type = BasicType::kInt) {
  out.load(type, out.placeIn(0, offset));
}

template <typename Op>
  requires(std::is_same_v<Op, op::ArrayLength> || std::is_same_v<Op, op::ClassOf>)
Demands demands(const Op& /*operation*/, const Node& /*node*/) {
  return {.compressedInputs = kFirst};
}

void emit(const op::ArrayLength& /*length*/, CodeGenerator& out) {
  loadAtOffset(kArrayLengthOffset, out);
}
void emit(const op::ClassOf& /*classOf*/, CodeGenerator& out) {
  loadAtOffset(offsetof(Object, type), out);
}
void emit(const op::MirroredClass& /*mirrored*/, CodeGenerator& out) {
  loadAtOffset(mirroredClassOffset, out);
}
void emit(const op::MirrorOf& /*mirrorOf*/, CodeGenerator& out) {
  loadAtOffset(offsetof(Class, mirror), out);
}
void emit(const op::ComponentOf& /*componentOf*/, CodeGenerator& out) {
  loadAtOffset(offsetof(Class, component), out);
}
void emit(const op::ClassByte& byte, CodeGenerator& out) {
  loadAtOffset(byte.offset, out, BasicType::kBoolean);
}

// Memory.

Address addressOf(const Place& place, CodeGenerator& out) {
  if (const Field* field = place.field) {
    out.code.comment(
        [&] { return fmt::format("{}.{}", field->holder->externalName(), field->name()); });
  }
  Address address = out.placeIn(0, place.offset);
  if (out.node().index() == nullptr) return address;
  address.index = out.reg(1);
  address.shift = place.shift;
  return address;
}

// An Address has room for a compressed base only in place of an index.
uint8_t compressedBaseOf(const Node& access) { return access.index() == nullptr ? kFirst : 0; }

Demands demands(const op::Load& load, const Node& node) {
  if (load.place.isVector()) return {};
  return {.immediateInputs = kFirst, .compressedInputs = compressedBaseOf(node)};
}
void emit(const op::Load& load, CodeGenerator& out) {
  const Address address = addressOf(load.place, out);
  if (load.place.isVector()) {
    out.vectors.load(out.result(), address, load.place.shape().bytes());
  } else {
    out.load(load.place.type, address, load.place.ordering);
  }
}

Demands demands(const op::Store& store, const Node& node) {
  if (store.place.isVector()) return {};
  const int value = 1 << (node.inputs.size() - 1);
  return {.immediateInputs = static_cast<uint8_t>(kFirst | value),
          .compressedInputs = static_cast<uint8_t>(
              compressedBaseOf(node) | (store.place.type == BasicType::kReference ? value : 0))};
}
void emit(const op::Store& store, CodeGenerator& out) {
  const Address address = addressOf(store.place, out);
  const size_t last = out.node().inputs.size() - 1;
  const Operand value = out.operand(last);
  if (store.place.isVector()) {
    out.vectors.store(address, value.reg(), store.place.shape().bytes());
  } else {
    out.code.store(out.isCompressed(last) ? BasicType::kInt : store.place.type, address, value,
                   store.place.ordering);
  }
  if (store.barrier == Barrier::kCard) emitWriteBarrier(out.code, address);
}

// A null base needs no register.
Demands demands(const op::Atomic& /*atomic*/, const Node& node) {
  return {.immediateInputs = node.inputs[0]->isConstant() ? kFirst : uint8_t{0},
          .keepsResultApart = true};
}
void emit(const op::Atomic& atomic, CodeGenerator& out) {
  using enum op::Atomic::Action;
  const Address address{out.reg(0), 0, out.reg(1)};
  const Register value = out.reg(2);
  switch (atomic.action) {
    case kCompareAndSet:
      out.code.compareAndSet(atomic.type, out.result(), address, out.reg(3), value);
      break;
    case kExchange: out.code.exchange(atomic.type, out.result(), address, value); break;
    case kFetchAndAdd: out.code.fetchAndAdd(atomic.type, out.result(), address, value); break;
  }
  if (atomic.type == BasicType::kReference) emitWriteBarrier(out.code, address);
}

Demands demands(const op::ShortCopy& /*copy*/, const Node& node) {
  const auto ifNumber = [&](size_t input) {
    return node.inputs[input]->isConstant() ? 1 << input : 0;
  };
  return {.immediateInputs = static_cast<uint8_t>(ifNumber(1) | ifNumber(3)), .temporaries = 1};
}
void emit(const op::ShortCopy& copy, CodeGenerator& out) {
  const auto shift = static_cast<uint8_t>(sizeShift(copy.type));
  const auto element = [&](size_t array) -> Address {
    const Operand index = out.operand(array + 1);
    if (index.isRegister()) return {out.reg(array), kArrayBaseOffset, index.reg(), shift};
    return Address::at(out.reg(array), kArrayBaseOffset + (index.value() << shift));
  };
  VectorAssembler(out.code).copyShort(element(2), element(0), out.reg(4), shift);
  if (copy.type != BasicType::kReference) return;
  out.code.loadAddress(out.temporary(), element(2));
  emitWriteBarrier(out.code, {out.temporary()});
  emitWriteBarrier(out.code, {out.temporary(), -(1 << shift), out.reg(4), shift});
}

void emit(const op::MemoryFence& fence, CodeGenerator& out) { out.code.fence(fence.fence); }

// Objects.

void allocate(const Class& type, Operand length, CodeGenerator& out,
              FunctionRef<void(Label)> inBuffer) {
  out.withSlowPath("allocate in the runtime",
                   {runtimeCalls().allocateOfClass, out.code.constant(type), length, out.result()},
                   inBuffer);
}

Demands demands(const op::New& /*instance*/, const Node& /*node*/) {
  return {.temporaries = 1, .keepsResultApart = true};
}
void emit(const op::New& instance, CodeGenerator& out) {
  allocate(*instance.type, 0, out, [&](Label slow) {
    emitNewInstance(out.code, out.result(), {instance.type}, out.temporary(), slow);
  });
}

Demands demands(const op::NewArray& /*array*/, const Node& /*node*/) {
  return {.immediateInputs = kFirst, .temporaries = 1, .keepsResultApart = true};
}
void emit(const op::NewArray& array, CodeGenerator& out) {
  allocate(*array.type, out.operand(0), out, [&](Label slow) {
    emitNewArray(out.code, out.result(), {array.type}, array.type->elementShift, out.operand(0),
                 out.temporary(), slow);
  });
}

Demands demands(const op::Box& /*box*/, const Node& /*node*/) {
  return {.temporaries = 1, .keepsResultApart = true};
}
void emit(const op::Box& box, CodeGenerator& out) {
  CodeBuilder& code = out.code;
  const Label fresh = code.newLabel();
  const Label done = code.newLabel();
  const Register index = out.temporary();
  code.binary(BinaryOperation::kSubtract, firstKind(out), index, out.reg(0),
              lowestSharedBox(box.primitive));
  code.branch(kAboveOrEqual, firstKind(out), index, box.cacheLength, fresh, Reach::kShort);
  code.load(BasicType::kReference, out.result(), {out.reg(1), kArrayBaseOffset, index, 2});
  code.jump(done);
  code.bind(fresh);
  emit(op::New{box.type}, out);
  code.store(box.primitive, Address::at(out.result(), kBoxedValueOffset), out.reg(0));
  code.fence(Fence::kStoreStore);
  code.bind(done);
}

Demands demands(const op::NewMultiArray& /*arrays*/, const Node& /*node*/) {
  return {.passing = Passing::kOnStack};
}
void emit(const op::NewMultiArray& /*arrays*/, CodeGenerator& out) {
  const Register result = out.result();
  out.beginCall();
  out.code.move(Kind::kLong, result, kStackPointer);
  out.code.recordSite(out.code.callRuntime(runtimeCalls().allocateMany, {result}, result), {});
}

// With the node's inputs, of which there are at most two.
void callStub(const void* stub, CodeGenerator& out) {
  const auto argument = [&](size_t i) {
    return i < out.node().inputs.size() ? std::optional(out.operand(i)) : std::nullopt;
  };
  out.beginCall();
  out.code.recordSite(emitRuntimeCall(out.code, {stub, argument(0), argument(1), out.result()}),
                      {});
}

Demands demands(const op::NewException& /*exception*/, const Node& /*node*/) {
  return {.immediateInputs = kFirst | kSecond};
}
void emit(const op::NewException& exception, CodeGenerator& out) { callStub(exception.stub, out); }

Demands demands(const op::MonitorEnter& /*enter*/, const Node& /*node*/) {
  return {.temporaries = 3};
}
void emit(const op::MonitorEnter& /*enter*/, CodeGenerator& out) {
  out.withSlowPath("contended monitor", {runtimeCalls().enterMonitor, out.reg(0)}, [&](Label slow) {
    emitMonitorEnter(out.code, out.reg(0), out.placement().temporaries, Biasing::kAllowed, slow);
  });
}

Demands demands(const op::MonitorExit& /*exit*/, const Node& /*node*/) {
  return {.temporaries = 3};
}
void emit(const op::MonitorExit& /*exit*/, CodeGenerator& out) {
  out.withSlowPath("contended monitor", {runtimeCalls().exitMonitor, out.reg(0)}, [&](Label slow) {
    emitMonitorExit(out.code, out.reg(0), out.placement().temporaries, slow);
  });
}

Demands demands(const op::KeepAlive& /*keep*/, const Node& /*node*/) {
  return {.passing = Passing::kAnywhere};
}
void emit(const op::KeepAlive& /*keep*/, CodeGenerator& /*out*/) {}

// Checks.

Demands demands(const op::Guard& guard, const Node& node) {
  return demandsOfTest(guard.test, node);
}
void emit(const op::Guard& guard, CodeGenerator& out) {
  out.code.comment([&] { return fmt::format("guard: {}", nameOf(guard.cause)); });
  branchIf(!guard.test, out.deoptimization(guard.cause), out);
}

void emit(const op::Poll& poll, CodeGenerator& out) {
  out.code.comment("stack check and safepoint poll");
  out.withSlowPath(
      "safepoint or stack overflow", {runtimeCalls().checkStack},
      [&](Label slow) {
        poll.alwaysCalls ? out.code.jump(slow) : out.code.branchIfStackExhausted(0, slow);
      },
      poll.site == op::Poll::Site::kEntry ? SiteKind::kPrologue : SiteKind::kCall);
}

void emit(const op::Stress& /*stress*/, CodeGenerator& out) {
  const Address countdown =
      Address::near(out.code.named(runtimeCalls().stressCountdown, [] { return "countdown"; }));
  out.withSlowPath("stress deoptimization", {runtimeCalls().stress}, [&](Label slow) {
    out.code.addToMemory(Kind::kInt, countdown, -1);
    out.code.branch(kLessOrEqual, Kind::kInt, countdown, 0, slow);
  });
}

// What counting code counts.

void increment(Address counter, CodeGenerator& out) {
  out.code.addToMemory(Kind::kInt, counter, 1);
}

void emit(const op::Count& count, CodeGenerator& out) {
  increment(Address::near(out.code.named(count.counter, [] { return "count"; })), out);
}

Demands demands(const op::CountClass& /*count*/, const Node& /*node*/) {
  return {.temporaries = 2};
}
void emit(const op::CountClass& count, CodeGenerator& out) {
  CodeBuilder& code = out.code;
  const Register type = out.placement().temporaries[0];
  const Register entry = out.placement().temporaries[1];
  const auto addressOf = [&](const void* part) {
    return Operand::pointer(code.named(part, [] { return "counts of classes"; }));
  };
  const Label found = code.newLabel();
  const Label done = code.newLabel();
  const Label isNull = code.defer("count null", [=, &out, nulls = addressOf(&count.site->nulls)] {
    increment(Address::from(nulls), out);
    out.code.jump(done);
  });
  const Label search =
      code.defer("search for the class", [=, &code, last = addressOf(&count.site->others)] {
        const Label next = code.newLabel();
        const Label isFree = code.newLabel();
        code.bind(next);
        code.branch(kEqual, Kind::kInt, Address{entry}, 0, isFree);
        code.binary(BinaryOperation::kAdd, Kind::kInt, entry, entry, sizeof(ClassCounts::Entry));
        code.branch(kEqual, Kind::kInt, entry, last, found);
        code.branch(kNotEqual, Kind::kInt, Address{entry}, type, next);
        code.jump(found);
        code.bind(isFree);
        code.store(BasicType::kInt, {entry}, type);
        code.jump(found);
      });
  code.branch(kEqual, firstKind(out), out.reg(0), 0, isNull);
  if (count.site->countsMethods)
    code.move(Kind::kInt, type, out.reg(0));
  else
    code.load(BasicType::kInt, type, classWordOf(out.reg(0)));
  code.move(Kind::kInt, entry, addressOf(count.site->entries.data()));
  code.branch(kNotEqual, Kind::kInt, Address{entry}, type, search);
  code.bind(found);
  increment(Address::at(entry, offsetof(ClassCounts::Entry, count)), out);
  code.bind(done);
}

// Calls.

Demands demands(const op::Call& /*call*/, const Node& /*node*/) {
  return {.passing = Passing::kAsArguments};
}
void emit(const op::Call& call, CodeGenerator& out) {
  out.beginCall();
  emitDirectCall(out.code, *call.method, {});
}

Demands demands(const op::VirtualCall& /*call*/, const Node& /*node*/) {
  return {.passing = Passing::kAsArguments};
}
void emit(const op::VirtualCall& call, CodeGenerator& out) {
  const bool isFixed = call.selection == op::VirtualCall::Selection::kFixed;
  out.beginCall();
  emitTableCall(out.code, {call.method, call.requiredInterface, isFixed}, {});
}

Demands demands(const op::HandleCall& call, const Node& /*node*/) {
  const bool takesMember = call.method->kind != MethodKind::kInvokeBasic;
  return {.passing = takesMember ? Passing::kAsArgumentsThenMember : Passing::kAsArguments};
}
void emit(const op::HandleCall& call, CodeGenerator& out) {
  out.beginCall();
  emitPrimitiveCall(out.code, call.method->kind, {});
}

Demands demands(const op::Throw& /*thrower*/, const Node& /*node*/) {
  return {.immediateInputs = kFirst | kSecond};
}
void emit(const op::Throw& thrower, CodeGenerator& out) { callStub(thrower.stub, out); }

Demands demands(const op::LeafCall& call, const Node& /*node*/) {
  return {.immediateInputs = isFloat(call.result) ? uint8_t{0} : uint8_t{UINT8_MAX},
          .preserved = kNativePreserved};
}
void emit(const op::LeafCall& call, CodeGenerator& out) {
  std::vector<Operand> arguments;
  arguments.reserve(out.node().inputs.size());
  for (size_t i = 0; i < out.node().inputs.size(); ++i) arguments.push_back(out.operand(i));
  out.code.callLeaf(out.code.refer(referent::RoutineAddress{call.routine}), arguments,
                    out.result());
}

// Vectors. Their emitters are in vector_emitters.cpp.

Demands demands(const op::VectorPayload& /*payload*/, const Node& /*node*/) {
  return {.temporaries = 1};
}

// The ends of blocks.

void emit(const op::Goto& /*jump*/, CodeGenerator& out) { out.jumpToSuccessor(0); }

Demands demands(const op::Branch& branch, const Node& node) {
  return demandsOfTest(branch.test, node);
}
void emit(const op::Branch& branch, CodeGenerator& out) {
  const auto& successors = out.node().block->successors;
  bool passesToFirst = out.fallsIntoSuccessor(0);
  if (!passesToFirst && !out.fallsIntoSuccessor(1))
    passesToFirst = successors[0]->frequency < successors[1]->frequency;
  // A test for instances falls through where it holds.
  if (branch.test.kind == TestKind::kInstance) passesToFirst = branch.test.condition == kEqual;
  branchIf(passesToFirst ? !branch.test : branch.test, out.labelOfSuccessor(passesToFirst ? 1 : 0),
           out);
  out.recordFault();
  out.jumpToSuccessor(passesToFirst ? 0 : 1);
}

Demands demands(const op::Switch& /*choice*/, const Node& /*node*/) { return {.temporaries = 1}; }
void emit(const op::Switch& choice, CodeGenerator& out) {
  std::vector<SwitchCase> cases;
  for (const auto [key, successor] : choice.cases->cases)
    cases.push_back({key, out.labelOfSuccessor(successor)});
  emitSwitch(out.code, out.reg(0), out.temporary(), cases, out.labelOfSuccessor(0));
}

void emit(const op::Try& /*attempt*/, CodeGenerator& out) { out.jumpToSuccessor(0); }

Demands demands(const op::Return& /*end*/, const Node& /*node*/) {
  return {.immediateInputs = kFirst};
}
void emit(const op::Return& /*end*/, CodeGenerator& out) {
  if (!out.node().inputs.empty())
    out.code.move(firstKind(out), resultRegister(firstKind(out)), out.operand(0));
  out.code.leaveFrameAndReturn();
}

void emit(const op::Deoptimize& deoptimize, CodeGenerator& out) {
  out.code.comment([&] { return fmt::format("deoptimize: {}", nameOf(deoptimize.cause)); });
  out.beginPoint(deoptimize.cause);
  out.code.recordSite(out.code.callRuntime(runtimeCalls().deoptimize, {}), {});
}

void emit(const op::Unreachable& /*end*/, CodeGenerator& out) { out.code.trap(); }

}  // namespace

Demands demandsOf(const Node& node) {
  return visitOperation([&](const auto& typed) { return demands(typed, node); }, node.operation);
}

void emitOperation(CodeGenerator& out) {
  visitOperation([&](const auto& typed) { emit(typed, out); }, out.node().operation);
}

}  // namespace breve::jit
