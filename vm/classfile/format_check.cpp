#include "vm/classfile/format_check.h"

#include <algorithm>
#include <functional>
#include <tuple>

#include "vm/classfile/attribute_check.h"
#include "vm/classfile/modifiers.h"
#include "vm/classfile/pool_texts.h"
#include "vm/classfile/spelling.h"

namespace breve {
namespace {

class FormatCheck {
 public:
  FormatCheck(const ClassFile& file, const FormatFaults& faults)
      : file_(file),
        faults_(faults),
        version_(file.majorVersion()),
        texts_(file, faults),
        attributes_(file, faults, texts_) {}

  void run() {
    for (uint32_t i = 1; i < file_.poolSize(); ++i) checkConstant(static_cast<PoolIndex>(i));
    checkClass();
    for (const MemberInfo& field : file_.fields()) checkField(field);
    checkDistinct(file_.fields(), "field");
    for (const MemberInfo& method : file_.methods()) checkMethod(method);
    checkDistinct(file_.methods(), "method");
    attributes_.checkClass();
  }

 private:
  using enum ConstantTag;

  void checkConstant(PoolIndex index) {
    switch (file_.tag(index)) {
      case kUtf8:
        faults_.require(isModifiedUtf8(file_.utf8(index), version_),
                        "Illegal UTF8 string in constant pool");
        break;
      case kClass: texts_.checkClassName(file_.textIndex(index)); break;
      case kNameAndType:
        checkPair(index, file_.nameAndType(index).descriptor.starts_with('('));
        break;
      case kField:
      case kDynamic: checkPair(index, false); break;
      case kMethod:
        faults_.require(file_.nameAndType(index).name != "<clinit>",
                        "Bad method name at constant pool index {}",
                        numberOf(file_.nameIndex(index)));
        [[fallthrough]];
      case kInterfaceMethod:
      case kInvokeDynamic: checkPair(index, true); break;
      case kMethodType: texts_.checkMethodDescriptor("", file_.textIndex(index)); break;
      case kMethodHandle: checkHandle(file_.methodHandle(index)); break;
      default: break;
    }
  }

  void checkPair(PoolIndex index, bool isMethod) {
    if (isMethod) {
      texts_.checkMethod(file_.nameIndex(index), file_.descriptorIndex(index));
    } else {
      texts_.checkField(file_.nameIndex(index), file_.descriptorIndex(index));
    }
  }

  void checkHandle(MethodHandleConstant handle) const {
    if (handle.kind < ReferenceKind::kInvokeVirtual ||
        handle.kind == ReferenceKind::kInvokeInterface)
      return;
    const bool constructs = handle.kind == ReferenceKind::kNewInvokeSpecial;
    faults_.require((file_.nameAndType(handle.member).name == "<init>") == constructs,
                    "Bad {} name at constant pool index {}", constructs ? "constructor" : "method",
                    numberOf(file_.nameIndex(handle.member)));
  }

  void checkClass() {
    attributes_.checkClassFlags(file_.flags());
    faults_.require(!file_.name().starts_with('['), "Bad class name");
    if (file_.superclass() != PoolIndex::kNone) {
      const std::string_view superclass = file_.className(file_.superclass());
      faults_.require(!superclass.starts_with('['), "Bad superclass name");
      faults_.require(!file_.flags().isInterface() || superclass == "java/lang/Object",
                      "Interfaces must have java.lang.Object as superclass");
    }
    std::vector<MemberInfo> interfaces;
    for (const PoolIndex each : file_.interfaces()) {
      faults_.require(!file_.className(each).starts_with('['), "Bad interface name");
      interfaces.push_back({.name = file_.textIndex(each), .descriptor = file_.textIndex(each)});
    }
    if (const MemberInfo* twin = findTwin(interfaces)) {
      faults_.fail(R"(Duplicate interface name "{}")", file_.utf8(twin->name));
    }
  }

  void checkField(const MemberInfo& field) {
    if (!areLegalForField(field.flags, file_.flags(), version_)) {
      throwFormatError("Illegal field modifiers in class {}: 0x{:X}", faults_.className(),
                       field.flags.bits);
    }
    texts_.checkField(field.name, field.descriptor);
    attributes_.checkField(field);
  }

  void checkMethod(const MemberInfo& method) {
    texts_.checkMethod(method.name, method.descriptor);
    const std::string_view name = file_.utf8(method.name);
    faults_.require(name != "<clinit>" || method.flags.isStatic(), "Method <clinit> is not static");
    if (!areLegalForMethod(method.flags, name, file_.flags(), version_)) {
      throwFormatError("Method {} in class {} has illegal modifiers: 0x{:X}", name,
                       faults_.className(), method.flags.bits);
    }
    faults_.require(name != "<init>" || !file_.flags().isInterface(),
                    "Interface cannot have a method named <init>");
    const uint32_t argumentSlots =
        texts_.parameterSlotsOf(method.descriptor) + (method.flags.isStatic() ? 0 : 1);
    faults_.require(argumentSlots <= kMostArgumentSlots, "Too many arguments in method signature");
    attributes_.checkMethod(method, argumentSlots);
  }

  void checkDistinct(std::span<const MemberInfo> members, std::string_view noun) {
    if (const MemberInfo* twin = findTwin(members)) {
      faults_.fail(R"(Duplicate {} name "{}" with signature "{}")", noun, file_.utf8(twin->name),
                   file_.utf8(twin->descriptor));
    }
  }

  // A member whose name and descriptor another has too. Texts are compared only if hashes tie.
  const MemberInfo* findTwin(std::span<const MemberInfo> members) {
    if (members.size() < 2) return nullptr;
    struct Key {
      std::pair<size_t, size_t> hashes;
      const MemberInfo* member;
    };
    const auto textsOf = [&](const Key& key) {
      return std::tuple(file_.utf8(key.member->name), file_.utf8(key.member->descriptor));
    };
    const auto precedes = [&](const Key& a, const Key& b) {
      return a.hashes != b.hashes ? a.hashes < b.hashes : textsOf(a) < textsOf(b);
    };
    std::vector<Key> keys;
    keys.reserve(members.size());
    for (const MemberInfo& member : members) {
      keys.push_back({{texts_.hashOf(member.name), texts_.hashOf(member.descriptor)}, &member});
    }
    std::ranges::sort(keys, precedes);
    const auto twin = std::ranges::adjacent_find(keys, std::not_fn(precedes));
    return twin == keys.end() ? nullptr : twin->member;
  }

  const ClassFile& file_;
  const FormatFaults& faults_;
  uint16_t version_;
  PoolTexts texts_;
  AttributeCheck attributes_;
};

}  // namespace

void checkFormat(const ClassFile& file, const FormatFaults& faults) {
  FormatCheck(file, faults).run();
}

}  // namespace breve
