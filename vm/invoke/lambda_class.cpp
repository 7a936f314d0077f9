#include "vm/invoke/lambda_class.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "vm/base/no_safepoint.h"
#include "vm/classfile/class_writer.h"
#include "vm/invoke/shortcuts.h"
#include "vm/library/bootstrap_names.h"
#include "vm/objects/boxes.h"

namespace breve {
namespace {

Kind kindOf(const Class* type) { return kindOf(type->basicType); }

bool isVoid(const Class* type) { return type->basicType == BasicType::kVoid; }

bool isAssignable(const Class* from, const Class* to) {
  return from == to || (!from->isPrimitive() && !to->isPrimitive() && from->isSubtypeOf(*to));
}

// By assignment, boxing or unboxing. Neither type is void.
bool isConvertible(const Class* from, const Class* to) {
  if (from->isPrimitive() == to->isPrimitive()) return isAssignable(from, to);
  if (to->isPrimitive()) return from == boxClassOf(to->basicType).ifLoaded();
  const Class* box = boxClassOf(from->basicType).ifLoaded();
  return box != nullptr ? isAssignable(box, to) : to == library::object.ifLoaded();
}

bool parametersFit(const Lambda& lambda) {
  const auto& captured = lambda.factory.parameters;
  const auto& passed = lambda.dynamic.parameters;
  const auto& taken = lambda.implementation.parameters;
  if (!std::ranges::equal(passed, lambda.declared.parameters, isAssignable) ||
      captured.size() + passed.size() != taken.size()) {
    return false;
  }
  const bool hasReceiver = lambda.opcode != Opcode::kInvokestatic && lambda.opcode != Opcode::kNew;
  for (size_t i = 0; i < taken.size(); ++i) {
    const bool isCaptured = i < captured.size();
    const Class* given = isCaptured ? captured[i] : passed[i - captured.size()];
    const bool fits = hasReceiver && i == 0 ? isAssignable(given, taken[i])
                      : isCaptured          ? given == taken[i]
                                            : isConvertible(given, taken[i]);
    if (!fits) return false;
  }
  return true;
}

bool resultFits(const Lambda& lambda) {
  const Class* given = lambda.implementation.result;
  const Class* wanted = lambda.dynamic.result;
  if (!isAssignable(wanted, lambda.declared.result)) return false;
  if (isVoid(wanted) || isVoid(given)) return isVoid(wanted);
  return (!given->isPrimitive() && !wanted->isPrimitive()) || isConvertible(given, wanted);
}

class LambdaWriter {
 public:
  LambdaWriter(const Lambda& lambda, std::string_view name)
      : lambda_(lambda), name_(name), writer_(name) {
    for (const Class* type : lambda.factory.parameters) {
      captured_.push_back({type, fmt::format("arg${}", captured_.size() + 1), type->descriptor()});
      capturedDescriptors_ += captured_.back().descriptor;
    }
  }

  std::vector<uint8_t> write() {
    const Class& interface = *lambda_.factory.result;
    writer_.addInterface(interface.name);
    if (lambda_.isSerializable && !interface.isSubtypeOf(*library::serializable.ifLoaded())) {
      writer_.addInterface(library::serializable.name());
    }
    for (const Capture& value : captured_) {
      writer_.addField(AccessFlags::kPrivate | AccessFlags::kFinal, value.field());
    }
    addConstructor();
    addInterfaceMethod();
    if (lambda_.isSerializable) addWriteReplace();
    if (!captured_.empty()) addFactory();
    return writer_.finish();
  }

 private:
  struct Capture {
    const Class* type;
    std::string name;
    std::string descriptor;

    NameAndType field() const { return {name, descriptor}; }
  };

  // A new object twice, or a receiver and a wide value, beside the arguments.
  static constexpr uint32_t kSpareStack = 3;

  std::string constructorDescriptor() const { return '(' + capturedDescriptors_ + ")V"; }

  // Returns the next local.
  uint32_t load(const Class* type, uint32_t local) {
    writer_.load(kindOf(type), local);
    return local + slotCount(kindOf(type));
  }

  void loadCaptured(const Capture& value) {
    writer_.emit(Opcode::kAload0);
    writer_.useOwnField(Opcode::kGetfield, value.field());
  }

  void convert(const Class* from, const Class* to) {
    if (isAssignable(from, to)) return;
    if (from->isPrimitive()) {
      const std::string_view box = boxClassOf(from->basicType).name();
      writer_.invoke(Opcode::kInvokestatic, box,
                     {"valueOf", fmt::format("({})L{};", from->descriptor(), box)});
    } else if (to->isPrimitive()) {
      writer_.invoke(Opcode::kInvokevirtual, from->name,
                     {fmt::format("{}Value", to->name), "()" + to->descriptor()});
    } else {
      writer_.useClass(Opcode::kCheckcast, to->name);
    }
  }

  void addConstructor() {
    writer_.emit(Opcode::kAload0);
    writer_.invoke(Opcode::kInvokespecial, library::object.name(), {"<init>", "()V"});
    uint32_t local = 1;
    for (const Capture& value : captured_) {
      writer_.emit(Opcode::kAload0);
      local = load(value.type, local);
      writer_.useOwnField(Opcode::kPutfield, value.field());
    }
    writer_.returnValue(Kind::kVoid);
    writer_.addMethod(AccessFlags::kPrivate, {"<init>", constructorDescriptor()}, kSpareStack,
                      local);
  }

  void addInterfaceMethod() {
    const bool constructs = lambda_.opcode == Opcode::kNew;
    if (constructs) {
      writer_.useClass(Opcode::kNew, lambda_.holder->name);
      writer_.emit(Opcode::kDup);
    }
    for (const Capture& value : captured_) loadCaptured(value);
    uint32_t local = 1;
    for (size_t i = 0; const Class* declared : lambda_.declared.parameters) {
      local = load(declared, local);
      convert(declared, lambda_.dynamic.parameters[i]);
      convert(lambda_.dynamic.parameters[i],
              lambda_.implementation.parameters[captured_.size() + i]);
      ++i;
    }
    writer_.invoke(constructs ? Opcode::kInvokespecial : lambda_.opcode, lambda_.holder->name,
                   lambda_.member, lambda_.holder->isInterface());
    const Class* result = lambda_.declared.result;
    if (!isVoid(result)) convert(lambda_.implementation.result, result);
    writer_.returnValue(kindOf(result));
    writer_.addMethod(AccessFlags::kPublic, {lambda_.methodName, lambda_.declared.descriptor},
                      parameterSlots(lambda_.member.descriptor) + kSpareStack, local);
  }

  // The implementation is a static method of `holder` itself.
  void addWriteReplace() {
    constexpr uint32_t kMaxStack = 16;
    const auto& [serialized, constructor] = library::bootstrap::kNewSerializedLambda;
    writer_.useClass(Opcode::kNew, serialized);
    writer_.emit(Opcode::kDup);
    writer_.useClass(Opcode::kLdcW, lambda_.caller.name);
    for (const std::string_view text :
         {lambda_.factory.result->name, lambda_.methodName, lambda_.declared.descriptor}) {
      writer_.pushString(text);
    }
    writer_.pushInt(static_cast<int16_t>(ReferenceKind::kInvokeStatic));
    for (const std::string_view text : {lambda_.holder->name, lambda_.member.name,
                                        lambda_.member.descriptor, lambda_.dynamic.descriptor}) {
      writer_.pushString(text);
    }
    writer_.pushInt(static_cast<int16_t>(captured_.size()));
    writer_.useClass(Opcode::kAnewarray, library::object.name());
    for (int16_t index = 0; const Capture& value : captured_) {
      writer_.emit(Opcode::kDup);
      writer_.pushInt(index++);
      loadCaptured(value);
      convert(value.type, library::object.ifLoaded());
      writer_.emit(Opcode::kAastore);
    }
    writer_.invoke(Opcode::kInvokespecial, serialized, constructor);
    writer_.returnValue(Kind::kReference);
    writer_.addMethod(AccessFlags::kPrivate | AccessFlags::kFinal,
                      {"writeReplace", "()Ljava/lang/Object;"}, kMaxStack, 1);
  }

  // It takes the call site's appendix too, and ignores it.
  void addFactory() {
    writer_.useClass(Opcode::kNew, name_);
    writer_.emit(Opcode::kDup);
    uint32_t local = 0;
    for (const Capture& value : captured_) local = load(value.type, local);
    writer_.invoke(Opcode::kInvokespecial, name_, {"<init>", constructorDescriptor()});
    writer_.returnValue(Kind::kReference);
    writer_.addMethod(
        AccessFlags::kPrivate | AccessFlags::kStatic | AccessFlags::kSynthetic,
        {kLambdaFactory, '(' + capturedDescriptors_ + "Ljava/lang/Object;)Ljava/lang/Object;"},
        local + kSpareStack, local + 1);
  }

  const Lambda& lambda_;
  std::string_view name_;
  ClassWriter writer_;
  std::vector<Capture> captured_;
  std::string capturedDescriptors_;
};

}  // namespace

std::optional<std::vector<uint8_t>> writeLambdaClass(const Lambda& lambda, std::string_view name) {
  const NoSafepoint noSafepoint;
  if (!lambda.factory.result->isInterface() || !parametersFit(lambda) || !resultFits(lambda)) {
    return std::nullopt;
  }
  return LambdaWriter(lambda, name).write();
}

}  // namespace breve
