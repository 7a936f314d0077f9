// Parses a class file, and then asks it all that loading, reflection and stack traces would.
#include <string>

#include "tests/fuzz/readers/fuzz_target.h"
#include "tests/fuzz/readers/parsed_copy.h"
#include "vm/classfile/modifiers.h"

namespace breve::test {
namespace {

class Questioner {
 public:
  explicit Questioner(const ClassFile& file) : file_(file) {}

  void askAll() {
    for (uint32_t i = 0; i < file_.poolSize(); ++i) readConstant(static_cast<PoolIndex>(i));
    readClass(file_.superclass());
    for (const PoolIndex interface : file_.interfaces()) readClass(interface);
    for (const MemberInfo& field : file_.fields()) readMember(field);
    for (const MemberInfo& method : file_.methods()) readMethod(method);
    readAttributes();
  }

 private:
  void readText(PoolIndex index) {
    if (index != PoolIndex::kNone) text_ = file_.utf8(index);
  }
  void readClass(PoolIndex index) {
    if (index != PoolIndex::kNone) text_ = file_.className(index);
  }
  void readPair(PoolIndex index) {
    if (index == PoolIndex::kNone) return;
    readText(file_.nameIndex(index));
    readText(file_.descriptorIndex(index));
  }
  void readClasses(AttributeTable table, std::string_view name) {
    for (const PoolIndex each : file_.listAttribute(table, name).value_or(std::vector<PoolIndex>()))
      readClass(each);
  }

  void readConstant(PoolIndex index) {
    using enum ConstantTag;
    switch (file_.tag(index)) {
      case kUtf8: return readText(index);
      case kClass:
      case kString:
      case kMethodType: return readText(file_.textIndex(index));
      case kField:
      case kMethod:
      case kInterfaceMethod: readClass(file_.memberClass(index)); return readPair(index);
      case kMethodHandle: return readPair(file_.methodHandle(index).member);
      case kDynamic:
      case kInvokeDynamic:
        readPair(file_.methodHandle(file_.bootstrapMethod(index).handle).member);
        return readPair(index);
      default: return;
    }
  }

  void readMember(const MemberInfo& member) {
    readText(member.name);
    readText(member.descriptor);
    readText(file_.indexAttribute(member.attributes, "Signature"));
  }

  void readMethod(const MemberInfo& method) {
    readMember(method);
    readClasses(method.attributes, "Exceptions");
    file_.parameters(method);
    if (!hasCode(method.flags)) return;
    const auto last = static_cast<uint32_t>(file_.code(method).bytes.size() - 1);
    file_.lineNumber(method, last);
    text_ = file_.localName(method, 0, last);
  }

  void readAttributes() {
    const AttributeTable table = file_.attributes();
    readText(file_.indexAttribute(table, "SourceFile"));
    readText(file_.indexAttribute(table, "Signature"));
    readClass(file_.indexAttribute(table, "NestHost"));
    readClasses(table, "NestMembers");
    readClasses(table, "PermittedSubclasses");
    for (const InnerClassInfo& nested : file_.innerClasses()) {
      readClass(nested.inner);
      readClass(nested.outer);
      readText(nested.simpleName);
    }
    if (const auto enclosing = file_.enclosingMethod()) {
      readClass(enclosing->enclosingClass);
      readPair(enclosing->nameAndType);
    }
    for (const MemberInfo& component : file_.recordComponents().value_or(std::vector<MemberInfo>()))
      readMember(component);
  }

  const ClassFile& file_;
  std::string text_;  // copying a text reads all of it
};

}  // namespace

void readInput(Bytes input) {
  try {
    Questioner(ParsedCopy(input).file()).askAll();
  } catch (const ClassFileError&) {
    return;
  }
}

}  // namespace breve::test
