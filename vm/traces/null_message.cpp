#include "vm/traces/null_message.h"

#include <fmt/core.h>

#include <array>
#include <optional>

#include "vm/traces/operand_sources.h"

namespace breve {
namespace {

// An access path shows this many fields and arrays.
constexpr int kPathLength = 5;
// Indices can nest without end, and do not count towards the length of the path.
constexpr int kMostParts = 200;

// In the order of the array instructions.
constexpr std::array<std::string_view, 8> kElementNames = {
    "int", "long", "float", "double", "object", "byte/boolean", "char", "short"};

struct Failure {
  std::string action;
  uint32_t depth;  // of the null on the operand stack
};

std::string withoutJavaLang(const std::string& name) {
  return name.substr(std::string_view("java.lang.").size());
}

std::string holderName(const ClassFile& file, PoolIndex member) {
  const std::string name = dottedName(file.className(file.memberClass(member)));
  return name == "java.lang.Object" || name == "java.lang.String" ? withoutJavaLang(name) : name;
}

std::string methodName(const ClassFile& file, PoolIndex index) {
  const NameAndType method = file.nameAndType(index);
  std::string parameters;
  forEachParameter(method.descriptor, [&](std::string_view type) {
    const std::string name = sourceTypeName(type);
    if (!parameters.empty()) parameters += ", ";
    // For parameters HotSpot matches only a prefix, so StringBuffer is shortened too.
    const bool shortens =
        name.starts_with("java.lang.Object") || name.starts_with("java.lang.String");
    parameters += shortens ? withoutJavaLang(name) : name;
  });
  return fmt::format("{}.{}({})", holderName(file, index), method.name, parameters);
}

bool callsMethod(const Instruction& instruction) {
  return isBetween(instruction.opcode(), Opcode::kInvokevirtual, Opcode::kInvokeinterface);
}

std::optional<Failure> failureOf(const ClassFile& file, const Instruction& instruction) {
  using enum Opcode;
  const Opcode opcode = instruction.opcode();
  if (isBetween(opcode, kIaload, kSaload)) {
    return Failure{fmt::format("load from {} array", kElementNames[opcode - kIaload]), 1};
  }
  if (isBetween(opcode, kIastore, kSastore)) {
    return Failure{fmt::format("store to {} array", kElementNames[opcode - kIastore]),
                   opcode == kLastore || opcode == kDastore ? 3U : 2U};
  }
  switch (opcode) {
    case kArraylength: return Failure{"read the array length", 0};
    case kAthrow: return Failure{"throw exception", 0};
    case kMonitorenter: return Failure{"enter synchronized block", 0};
    case kMonitorexit: return Failure{"exit synchronized block", 0};
    case kGetfield:
    case kPutfield: {
      const NameAndType field = file.nameAndType(instruction.poolIndex());
      if (opcode == kGetfield) return Failure{fmt::format("read field \"{}\"", field.name), 0};
      return Failure{fmt::format("assign field \"{}\"", field.name),
                     slotCount(kindOf(field.descriptor))};
    }
    case kInvokevirtual:
    case kInvokespecial:
    case kInvokeinterface: {
      const NameAndType method = file.nameAndType(instruction.poolIndex());
      if (method.name == "<init>") return std::nullopt;
      return Failure{fmt::format("invoke \"{}\"", methodName(file, instruction.poolIndex())),
                     parameterSlots(method.descriptor)};
    }
    default: return std::nullopt;
  }
}

// Turns operands back into the expressions that gave them.
class Expressions {
 public:
  Expressions(const ClassFile& file, const MemberInfo& method, const Code& code, uint32_t bci)
      : file_(file), method_(method), code_(code), sources_(file, code, bci) {}

  bool isResultOfCall(uint32_t bci, uint32_t depth) const {
    const std::optional<uint32_t> source = sources_.sourceOf(bci, depth);
    return source && callsMethod(Instruction(code_.bytes, *source));
  }

  // For an operand of the instruction at `user`.
  std::optional<std::string> describe(uint32_t user, uint32_t depth, int length) {
    using enum Opcode;
    const std::optional<uint32_t> bci = sources_.sourceOf(user, depth);
    if (!bci || length == 0 || ++parts_ > kMostParts) return std::nullopt;
    const Instruction source(code_.bytes, *bci);
    const Opcode opcode = source.opcode();
    if (const std::optional<LocalAccess> local = source.localAccess()) {
      return localName(*bci, local->slot, !sources_.mayBeWritten(user, local->slot));
    }
    if (callsMethod(source)) return methodName(file_, source.poolIndex());
    if (isBetween(opcode, kIconstM1, kIconst5)) return std::to_string(opcode - kIconst0);
    switch (opcode) {
      case kAconstNull: return "null";
      case kBipush: return std::to_string(static_cast<int8_t>(source.u8(1)));
      case kSipush: return std::to_string(source.s16(1));
      case kIaload:
      case kAaload: {
        const std::string array = describe(*bci, 1, length - 1).value_or("...");
        return fmt::format("{}[{}]", array, describe(*bci, 0, length).value_or("..."));
      }
      case kGetstatic:
        return fmt::format("{}.{}", holderName(file_, source.poolIndex()), fieldName(source));
      case kGetfield: {
        const std::optional<std::string> object = describe(*bci, 0, length - 1);
        return object ? fmt::format("{}.{}", *object, fieldName(source)) : fieldName(source);
      }
      default: return std::nullopt;
    }
  }

 private:
  std::string fieldName(const Instruction& access) const {
    return std::string(file_.nameAndType(access.poolIndex()).name);
  }

  std::string localName(uint32_t bci, uint32_t slot, bool isUnchanged) const {
    const std::string_view declared = file_.localName(method_, slot, bci);
    if (!declared.empty()) return std::string(declared);
    uint32_t next = method_.flags.isStatic() ? 0 : 1;
    if (isUnchanged && slot < next) return "this";
    uint32_t number = 0;
    forEachParameter(file_.utf8(method_.descriptor), [&](std::string_view type) {
      if (next > slot) return;
      next += slotCount(kindOf(type));
      ++number;
    });
    if (isUnchanged && slot < next) return fmt::format("<parameter{}>", number);
    return fmt::format("<local{}>", slot);
  }

  const ClassFile& file_;
  const MemberInfo& method_;
  const Code& code_;
  OperandSources sources_;
  int parts_ = 0;
};

}  // namespace

std::string describeNullFailure(const ClassFile& file, const MemberInfo& method, uint32_t bci) {
  const Code code = file.code(method);
  const std::optional<Failure> failure = failureOf(file, Instruction(code.bytes, bci));
  if (!failure) return {};
  Expressions expressions(file, method, code, bci);
  const std::optional<std::string> cause = expressions.describe(bci, failure->depth, kPathLength);
  if (!cause) return fmt::format("Cannot {}", failure->action);
  return fmt::format("Cannot {} because {}\"{}\" is null", failure->action,
                     expressions.isResultOfCall(bci, failure->depth) ? "the return value of " : "",
                     *cause);
}

}  // namespace breve
