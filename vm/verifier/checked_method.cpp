#include "vm/verifier/checked_method.h"

#include <fmt/core.h>

#include "vm/classfile/attributes.h"
#include "vm/classfile/spelling.h"
#include "vm/classfile/versions.h"

namespace breve {

using enum Opcode;

CheckedMethod::CheckedMethod(const ClassFile& file, const MemberInfo& method, TypeSystem& types)
    : file_(file), info_(method), types_(types), code_(file.code(method)), marks_(length() + 1) {
  for (uint32_t next = 0; next < length(); next += measure(bci_)) {
    bci_ = next;
    marks_[bci_] = kStartsInstruction;
  }
  // These two checks come first, since a ClassFormatError takes precedence over a VerifyError.
  checkHandlers();
  if (types.rules() == Rules::kChecking) checkVariableScopes();
  for (bci_ = 0; bci_ < length(); bci_ = at(bci_).nextBci()) {
    checkOperands(at(bci_));
    at(bci_).forEachTarget([&](uint32_t target) {
      require(startsInstruction(target), "Illegal target of jump or branch");
      marks_[target] |= kIsTarget;
    });
  }
  bci_ = 0;
}

void CheckedMethod::fail(std::string_view reason, std::string_view errorClass) const {
  throw ClassFileError{
      errorClass, fmt::format("{} in method {}.{}{} at offset {}", reason, dottedName(file_.name()),
                              file_.utf8(info_.name), file_.utf8(info_.descriptor), bci_)};
}

void CheckedMethod::failType(std::string_view reason, SlotType found,
                             std::string_view expected) const {
  fail(fmt::format("{} (found {}, expected {})", reason, types_.describe(found), expected));
}

SlotType CheckedMethod::caughtType(const ExceptionHandler& handler) const {
  return handler.catchType == PoolIndex::kNone ? types_.throwable()
                                               : types_.ofClass(handler.catchType);
}

// The length of the instruction, which must exist and lie within the code.
uint32_t CheckedMethod::measure(uint32_t bci) const {
  const uint32_t room = length() - bci;
  require(code_.bytes[bci] < kOpcodeTable.size(), "Bad instruction");
  const Opcode opcode{code_.bytes[bci]};
  uint32_t size = infoOf(opcode).length;
  if (opcode == kWide) {
    const Opcode widened = room > 1 ? at(bci).opcode() : kNop;
    require(isBetween(widened, kIload, kAload) || isBetween(widened, kIstore, kAstore) ||
                widened == kIinc || widened == kRet,
            "Bad wide instruction");
    size = at(bci).nextBci() - bci;
  } else if (size == 0) {
    size = measureSwitch(bci);
  }
  require(size <= room, "Code stops in the middle of an instruction");
  return size;
}

uint32_t CheckedMethod::measureSwitch(uint32_t bci) const {
  const bool isDense = at(bci).opcode() == kTableswitch;
  const uint32_t words = (bci + 4) & ~3U;
  const uint32_t cases = words + (isDense ? 12 : 8);
  require(cases <= length(), "Code stops in the middle of an instruction");
  const int64_t first = readS32(&code_.bytes[words + 4]);
  const int64_t count = isDense ? readS32(&code_.bytes[words + 8]) - first + 1 : first;
  require(count >= (isDense ? 1 : 0) && count <= length(), "Bad number of cases in switch");
  return cases - bci + static_cast<uint32_t>(count) * (isDense ? 4 : 8);
}

void CheckedMethod::checkOperands(Instruction instruction) {
  if (const std::optional<LocalAccess> access = instruction.localAccess()) {
    checkLocal(access->slot, slotCount(access->kind));
    return;
  }
  switch (instruction.opcode()) {
    case kRet: checkLocal(instruction.localOperand(), 1); [[fallthrough]];
    case kJsr:
    case kJsrW: hasSubroutines_ = true; break;
    case kTableswitch:
    case kLookupswitch: checkSwitch(instruction); break;
    case kLdc:
    case kLdcW:
    case kLdc2W: checkConstant(instruction); break;
    case kGetstatic:
    case kPutstatic:
    case kGetfield:
    case kPutfield:
      require(file_.tag(instruction.poolIndex()) == ConstantTag::kField,
              "Illegal type of constant pool entry");
      break;
    case kInvokevirtual:
    case kInvokespecial:
    case kInvokestatic:
    case kInvokeinterface:
    case kInvokedynamic: checkInvoke(instruction); break;
    case kNew: require(!classOperand(instruction).isArray(), "Illegal new instruction"); break;
    case kNewarray:
      require(BasicType{instruction.u8(1)} >= BasicType::kBoolean &&
                  BasicType{instruction.u8(1)} <= BasicType::kLong,
              "Illegal primitive array type");
      break;
    case kAnewarray:
      require(classOperand(instruction).dimensions() < kMostArrayDimensions,
              "Array with too many dimensions");
      break;
    case kMultianewarray:
      require(instruction.u8(3) > 0 && instruction.u8(3) <= classOperand(instruction).dimensions(),
              "Illegal dimension in multianewarray instruction");
      break;
    case kCheckcast:
    case kInstanceof: classOperand(instruction); break;
    default: break;
  }
}

void CheckedMethod::checkLocal(uint32_t slot, uint32_t count) const {
  require(slot + count <= code_.maxLocals, "Illegal local variable number");
}

void CheckedMethod::checkSwitch(Instruction instruction) const {
  if (file_.majorVersion() < kJava7) {
    for (uint32_t padding = bci_ + 1; padding % 4 != 0; ++padding) {
      require(code_.bytes[padding] == 0, "Nonzero padding byte in lookupswitch or tableswitch");
    }
  }
  const SwitchTable table = instruction.switchTable();
  for (uint32_t i = 1; i < table.size(); ++i) {
    require(table.key(i - 1) < table.key(i), "Unsorted lookupswitch");
  }
}

void CheckedMethod::checkConstant(Instruction instruction) const {
  using enum ConstantTag;
  const PoolIndex index = instruction.poolIndex();
  uint32_t slots = 0;
  switch (file_.tag(index)) {
    case kInteger:
    case kFloat:
    case kString:
    case kMethodHandle:
    case kMethodType: slots = 1; break;
    case kClass: slots = file_.majorVersion() >= kJava5 ? 1 : 0; break;
    case kLong:
    case kDouble: slots = 2; break;
    case kDynamic: slots = slotCount(kindOf(file_.nameAndType(index).descriptor)); break;
    default: break;
  }
  require(slots == (instruction.opcode() == kLdc2W ? 2 : 1), "Invalid type in ldc");
}

void CheckedMethod::checkInvoke(Instruction instruction) const {
  using enum ConstantTag;
  const Opcode opcode = instruction.opcode();
  const PoolIndex index = instruction.poolIndex();
  const ConstantTag tag = file_.tag(index);
  bool fits = tag == kMethod;
  if (opcode == kInvokeinterface) {
    fits = tag == kInterfaceMethod;
  } else if (opcode == kInvokedynamic) {
    fits = tag == kInvokeDynamic;
  } else if (opcode != kInvokevirtual && file_.majorVersion() >= kJava8) {
    fits = fits || tag == kInterfaceMethod;
  }
  require(fits, "Illegal type of constant pool entry");

  const std::string_view name = file_.utf8(file_.nameIndex(index));
  require(!name.starts_with('<') || (opcode == kInvokespecial && name == "<init>"),
          "Illegal call to internal method");
  // Type inference never visits dead code, so this rule of JVMS 4.9.2 is checked here.
  if (opcode == kInvokespecial && name != "<init>" && types_.rules() == Rules::kInference) {
    const SlotType holder = types_.ofClass(file_.memberClass(index));
    require(holder == types_.thisClass() || types_.isDirectSuperclass(holder) ||
                types_.isThisOrSuperclass(holder),
            "Illegal use of nonvirtual function call");
  }
  if (opcode == kInvokeinterface) {
    require(instruction.u8(3) == types_.signature(file_.descriptorIndex(index)).parameterSlots + 1,
            "Inconsistent args count operand in invokeinterface");
    require(instruction.u8(4) == 0, "Fourth operand byte of invokeinterface must be zero");
  } else if (opcode == kInvokedynamic) {
    require(instruction.u16(3) == 0,
            "Third and fourth operand bytes of invokedynamic must be zero");
  }
}

SlotType CheckedMethod::classOperand(Instruction instruction) const {
  require(file_.tag(instruction.poolIndex()) == ConstantTag::kClass,
          "Illegal type of constant pool entry");
  return types_.ofClass(instruction.poolIndex());
}

// JVMS 4.7.13
void CheckedMethod::checkVariableScopes() {
  forEachAttribute(file_, code_.attributes, "LocalVariableTable", [&](Bytes body) {
    ByteReader reader(body);
    for (uint32_t count = reader.u16(); count > 0; --count) {
      const LocalVariable variable = LocalVariable::read(reader);
      bci_ = variable.start;
      requireFormat(
          startsInstruction(variable.start) && endsInstruction(variable.start + variable.length),
          "Illegal local variable table range");
    }
  });
}

void CheckedMethod::checkHandlers() {
  for (const ExceptionHandler& handler : code_.handlers) {
    bci_ = handler.handler;
    requireFormat(startsInstruction(handler.start) && endsInstruction(handler.end),
                  "Illegal exception table range");
    requireFormat(startsInstruction(handler.handler), "Illegal exception table handler");
    marks_[handler.start] |= kBoundsTryRange;
    marks_[handler.end] |= kBoundsTryRange;
    marks_[handler.handler] |= kIsTarget;
    require(types_.isAssignable(caughtType(handler), types_.throwable()),
            "Catch type is not a subclass of Throwable");
  }
}

}  // namespace breve
