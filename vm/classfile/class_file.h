// What a class file says (JVMS 4), checked for form and indexed.
//
// A ClassFile is one immutable block of memory: this header, its tables and the file's bytes,
// linked by offsets so that the block can be mapped from a file at any address. Text is the file's
// own modified UTF-8, without a terminating NUL.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vm/classfile/access_flags.h"

namespace breve {

class Arena;

using Bytes = std::span<const uint8_t>;

// An index into a constant pool.
enum class PoolIndex : uint16_t { kNone = 0 };

enum class ConstantTag : uint8_t {
  kUnusable = 0,
  kUtf8 = 1,
  kInteger = 3,
  kFloat,
  kLong,
  kDouble,
  kClass,
  kString,
  kField,
  kMethod,
  kInterfaceMethod,
  kNameAndType,
  kMethodHandle = 15,
  kMethodType,
  kDynamic,
  kInvokeDynamic,
  kModule,
  kPackage,
};

// JVMS 5.4.3.5
enum class ReferenceKind : uint8_t {
  kGetField = 1,
  kGetStatic,
  kPutField,
  kPutStatic,
  kInvokeVirtual,
  kInvokeStatic,
  kInvokeSpecial,
  kNewInvokeSpecial,
  kInvokeInterface,
};

// Thrown, as a C++ exception, by the parser and the verifier, which know nothing of the heap.
struct ClassFileError {
  std::string_view errorClass;  // such as "java/lang/ClassFormatError"
  std::string message;
};

struct NameAndType {
  std::string_view name;
  std::string_view descriptor;
};

struct MethodHandleConstant {
  ReferenceKind kind;
  PoolIndex member;
};

struct BootstrapMethod {
  PoolIndex handle;
  std::vector<PoolIndex> arguments;
};

// Where a table of attributes starts in the file.
enum class AttributeTable : uint32_t {};

// A field or a method.
struct MemberInfo {
  AccessFlags flags;
  Hints hints;
  PoolIndex name;
  PoolIndex descriptor;
  AttributeTable attributes;
};

struct ExceptionHandler {
  uint32_t start;
  uint32_t end;
  uint32_t handler;
  PoolIndex catchType;  // kNone catches everything

  bool covers(uint32_t bci) const { return start <= bci && bci < end; }
};

// A method's Code attribute.
struct Code {
  uint32_t maxStack = 0;
  uint32_t maxLocals = 0;
  Bytes bytes;
  std::vector<ExceptionHandler> handlers;
  AttributeTable attributes{};
};

struct InnerClassInfo {
  PoolIndex inner;
  PoolIndex outer;
  PoolIndex simpleName;
  AccessFlags flags;
};

struct EnclosingMethodInfo {
  PoolIndex enclosingClass;
  PoolIndex nameAndType;
};

struct ParameterInfo {
  PoolIndex name;
  AccessFlags flags;
};

struct ParseOptions {
  std::string_view expectedName;  // for messages; may be empty
  bool checkFormat = true;        // off for the JDK's own classes: bounds are still checked
  bool honourHints = false;
  bool previewFeatures = false;
  uint16_t newestVersion = 61;
};

class ClassFile {
 public:
  // Copies `bytes`. Throws ClassFileError, having taken nothing from the arena.
  static const ClassFile& parse(Bytes bytes, Arena& arena, const ParseOptions& options);

  Bytes bytes() const;
  uint16_t majorVersion() const;
  uint16_t minorVersion() const;
  AccessFlags flags() const;
  Hints hints() const;
  PoolIndex thisClass() const;
  PoolIndex superclass() const;
  std::string_view name() const { return className(thisClass()); }
  std::span<const PoolIndex> interfaces() const;
  std::span<const MemberInfo> fields() const;
  std::span<const MemberInfo> methods() const;
  AttributeTable attributes() const;

  // The constant pool. tag() takes any index; the others expect an entry of the right kind.
  uint32_t poolSize() const;
  ConstantTag tag(PoolIndex index) const;
  std::string_view utf8(PoolIndex index) const;
  uint32_t bits32(PoolIndex integerOrFloat) const;
  uint64_t bits64(PoolIndex longOrDouble) const;
  std::string_view className(PoolIndex classEntry) const;
  std::string_view text(PoolIndex stringOrMethodType) const;
  PoolIndex memberClass(PoolIndex member) const;
  PoolIndex nameAndTypeIndex(PoolIndex memberOrDynamic) const;
  // Takes a NameAndType entry, or any entry that refers to one.
  NameAndType nameAndType(PoolIndex index) const;
  MethodHandleConstant methodHandle(PoolIndex index) const;
  BootstrapMethod bootstrapMethod(PoolIndex dynamic) const;

  // The body of the first attribute of that name.
  std::optional<Bytes> attribute(AttributeTable table, std::string_view name) const;
  // An attribute that is one index, such as Signature, SourceFile, NestHost or ConstantValue.
  PoolIndex indexAttribute(AttributeTable table, std::string_view name) const;
  // One that is a list of indices: Exceptions, NestMembers or PermittedSubclasses.
  std::optional<std::vector<PoolIndex>> listAttribute(AttributeTable table,
                                                      std::string_view name) const;

  // Expects a method that is neither abstract nor native.
  Code code(const MemberInfo& method) const;
  // -1 if the file does not say.
  int32_t lineNumber(const MemberInfo& method, uint32_t bci) const;
  // Empty if the file does not say.
  std::string_view localName(const MemberInfo& method, uint32_t slot, uint32_t bci) const;
  std::optional<std::vector<ParameterInfo>> parameters(const MemberInfo& method) const;
  std::vector<InnerClassInfo> innerClasses() const;
  std::optional<EnclosingMethodInfo> enclosingMethod() const;
  std::optional<std::vector<MemberInfo>> recordComponents() const;
};

}  // namespace breve
