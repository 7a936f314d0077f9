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
#include "vm/classfile/descriptor.h"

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

  // Rebuilds a ClassFile from its tables() and bytes(), without parsing.
  static const ClassFile& join(Bytes tables, Bytes bytes, Arena& arena);

  ClassFile(const ClassFile&) = delete;
  ClassFile& operator=(const ClassFile&) = delete;

  // The whole block of memory, which ends with the file's bytes.
  Bytes block() const { return {at(0), bytes_.offset + bytes_.count}; }
  // The block before the file's bytes: offsets, indices and flags, and none of its text or code.
  Bytes tables() const { return {at(0), bytes_.offset}; }
  Bytes bytes() const { return table<uint8_t>(bytes_); }
  uint16_t majorVersion() const { return majorVersion_; }
  uint16_t minorVersion() const { return minorVersion_; }
  AccessFlags flags() const { return flags_; }
  Hints hints() const { return hints_; }
  PoolIndex thisClass() const { return thisClass_; }
  PoolIndex superclass() const { return superclass_; }
  std::string_view name() const { return className(thisClass()); }
  std::span<const PoolIndex> interfaces() const { return table<PoolIndex>(interfaces_); }
  std::span<const MemberInfo> fields() const { return table<MemberInfo>(fields_); }
  std::span<const MemberInfo> methods() const { return table<MemberInfo>(methods_); }
  AttributeTable attributes() const { return attributes_; }

  // The constant pool. tag() takes any index; the others expect an entry of the right kind.
  uint32_t poolSize() const { return poolSize_; }
  Bytes poolBytes() const;
  ConstantTag tag(PoolIndex index) const {
    const auto position = static_cast<uint32_t>(index);
    return position < poolSize_ ? ConstantTag{*entry(index)} : ConstantTag::kUnusable;
  }
  std::string_view utf8(PoolIndex index) const {
    return {reinterpret_cast<const char*>(entry(index) + 3), u16(index, 1)};
  }
  uint32_t bits32(PoolIndex integerOrFloat) const { return u32(integerOrFloat, 1); }
  uint64_t bits64(PoolIndex longOrDouble) const {
    return uint64_t{u32(longOrDouble, 1)} << 32 | u32(longOrDouble, 5);
  }
  // The Utf8 entry of a Class, String or MethodType entry.
  PoolIndex textIndex(PoolIndex index) const { return link(index, 1); }
  std::string_view className(PoolIndex classEntry) const { return text(classEntry); }
  std::string_view text(PoolIndex stringOrMethodType) const {
    return utf8(textIndex(stringOrMethodType));
  }
  PoolIndex memberClass(PoolIndex member) const { return link(member, 1); }
  PoolIndex nameAndTypeIndex(PoolIndex memberOrDynamic) const { return link(memberOrDynamic, 3); }
  // These three take a NameAndType entry, or any entry that refers to one.
  PoolIndex nameIndex(PoolIndex index) const { return link(pairOf(index), 1); }
  PoolIndex descriptorIndex(PoolIndex index) const { return link(pairOf(index), 3); }
  NameAndType nameAndType(PoolIndex index) const {
    return {utf8(nameIndex(index)), utf8(descriptorIndex(index))};
  }
  MethodHandleConstant methodHandle(PoolIndex index) const {
    return {ReferenceKind{entry(index)[1]}, link(index, 2)};
  }
  BootstrapMethod bootstrapMethod(PoolIndex dynamic) const;
  BasicType typeOfConstant(PoolIndex loadable) const;

  // The body of the first attribute of that name, unless the file's version predates it.
  std::optional<Bytes> attribute(AttributeTable table, std::string_view name) const;
  // An attribute that is one index, such as Signature, SourceFile, NestHost or ConstantValue.
  PoolIndex indexAttribute(AttributeTable table, std::string_view name) const;
  // An attribute that is a list of indices: Exceptions, NestMembers or PermittedSubclasses.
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

 private:
  friend class ClassParser;

  // A table within the block. The first, which needs no Extent, holds each constant's offset.
  struct Extent {
    uint32_t offset = 0;
    uint32_t count = 0;
  };

  ClassFile() = default;

  const uint8_t* at(uint32_t offset) const {
    return reinterpret_cast<const uint8_t*>(this) + offset;
  }
  template <typename T>
  std::span<const T> table(Extent extent) const {
    return {reinterpret_cast<const T*>(at(extent.offset)), extent.count};
  }
  const uint8_t* entry(PoolIndex index) const {
    return at(reinterpret_cast<const uint32_t*>(this + 1)[static_cast<uint32_t>(index)]);
  }
  uint16_t u16(PoolIndex index, uint32_t offset) const {
    const uint8_t* bytes = entry(index) + offset;
    return static_cast<uint16_t>(bytes[0] << 8 | bytes[1]);
  }
  uint32_t u32(PoolIndex index, uint32_t offset) const {
    return uint32_t{u16(index, offset)} << 16 | u16(index, offset + 2);
  }
  PoolIndex link(PoolIndex index, uint32_t offset) const { return PoolIndex{u16(index, offset)}; }
  PoolIndex pairOf(PoolIndex index) const {
    return ConstantTag{*entry(index)} == ConstantTag::kNameAndType ? index
                                                                   : nameAndTypeIndex(index);
  }

  // At offset 0, where the unusable entries of the pool point.
  [[maybe_unused]] ConstantTag unusableEntry_ = ConstantTag::kUnusable;
  uint16_t majorVersion_ = 0;
  uint16_t minorVersion_ = 0;
  uint16_t poolSize_ = 0;
  AccessFlags flags_;
  Hints hints_;
  PoolIndex thisClass_{};
  PoolIndex superclass_{};
  AttributeTable attributes_{};
  Extent bootstrapMethods_;  // of offsets in the file
  Extent fields_;
  Extent methods_;
  Extent interfaces_;
  Extent bytes_;
};

}  // namespace breve
