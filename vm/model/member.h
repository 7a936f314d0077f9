// Fields and methods of loaded classes. They lie in their class's arena and never move.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

#include "vm/base/near.h"
#include "vm/classfile/class_file.h"
#include "vm/classfile/descriptor.h"
#include "vm/model/slot.h"

namespace breve {

class Thread;
struct Class;
struct Method;
struct MethodBody;
enum class KnownMethod : uint16_t;

// There is no table of interned names: text stays in its class file, and is compared after a hash.
uint32_t memberKey(std::string_view name, std::string_view descriptor);

// What a member is looked up by, hashed once for a search through several classes.
struct Signature {
  std::string_view name;
  std::string_view descriptor;
  uint32_t key = memberKey(name, descriptor);
};

struct Member {
  Near<Class> holder;
  Near<const MemberInfo> info;  // null for a member that the VM made up
  Near<const char> nameText;
  Near<const char> descriptorText;
  uint16_t nameLength = 0;
  uint16_t descriptorLength = 0;
  uint32_t key = 0;  // memberKey(name(), descriptor())
  AccessFlags flags;
  Hints hints;

  // The texts are near, and live as long as `declarer`.
  void identify(Class& declarer, std::string_view name, std::string_view descriptor);

  std::string_view name() const { return {nameText.get(), nameLength}; }
  std::string_view descriptor() const { return {descriptorText.get(), descriptorLength}; }
  Signature signature() const { return {name(), descriptor(), key}; }
};

struct Field : Member {
  uint32_t offset = 0;  // in the object, or in the holder's mirror for a static field
  BasicType type = BasicType::kVoid;
  std::atomic<uint8_t> rewriting = 0;  // see fixed_fields.h

  // The VM added it to a library class, and reflection does not show it.
  bool isInjected() const { return info == nullptr; }
};

enum class MethodKind : uint8_t {
  kBytecode,
  kNative,
  // Calling one of these throws (see standInOrThrow). The last two stand only in dispatch tables.
  kAbstract,
  kConflictingDefaults,
  kNotPublic,
  // The method handle primitives. There is a Method for each erased descriptor in use.
  kInvokeBasic,
  kLinkToStatic,
  kLinkToSpecial,
  kLinkToVirtual,
  kLinkToInterface,
};

// `arguments` lies in a frame, so the collector updates its references. May throw.
using NativeFunction = Slot (*)(Thread& thread, Method& method, Slot* arguments);

// Where compiled code calls a method that has no code of its own. Null without a compiler.
inline constinit const void* interpreterEntry = nullptr;

struct Method : Member {
  static constexpr int32_t kNoSlot = -1;

  // The slot in the holder's vtable or, if that is an interface, in its interface table.
  // kNoSlot for what cannot be overridden and overrides nothing.
  int32_t slot = kNoSlot;
  // What compiled code calls.
  std::atomic<const void*> entry = interpreterEntry;
  std::atomic<NativeFunction> native = nullptr;
  Near<MethodBody> body;     // made at the first call
  Near<void> nativeBinding;  // the runtime layer's, for a JNI method
  // Redefining a class changes none of its Methods, so running frames go on in their old code. The
  // *canonical* Method, which tables and call sites name, forwards calls to one of the new version.
  Near<Class> version;  // null for a canonical Method
  Near<Method>
      counterpart;  // of a canonical Method its replacement, or null; else the canonical one
  uint16_t argumentSlots = 0;  // with the receiver
  KnownMethod known{};         // see vm/library/known_methods.h
  MethodKind kind = MethodKind::kBytecode;
  BasicType result = BasicType::kVoid;
  std::atomic<uint8_t> overriding = 0;  // see overrides.h
  bool isObsolete : 1 = false;          // a later version has other instructions
  bool isRemoved : 1 = false;           // a canonical Method that the newest version lacks

  // The version of the holder whose class file and constant pool this method's code uses.
  Class& source() const { return version != nullptr ? *version : *holder; }
  Method& canonical() const {
    return version != nullptr ? *counterpart : const_cast<Method&>(*this);
  }
  // The Method that a call of this one runs.
  Method& current() const {
    if (counterpart == nullptr) [[likely]] {
      return const_cast<Method&>(*this);
    }
    Method& first = canonical();
    return first.counterpart != nullptr ? *first.counterpart : first;
  }
  bool isSuperseded() const { return &current() != this; }
  // Has calls of the method reach `code`, unless it is superseded.
  void setEntry(const void* code);

  // Sets argumentSlots and result, once the descriptor and the flags are known.
  void readDescriptor();

  bool isConstructor() const { return name() == "<init>"; }
  bool isClassInitializer() const { return name() == "<clinit>"; }
  // Whether it takes part in overriding (JVMS 5.4.5).
  bool isVirtual() const {
    return !flags.hasAny(AccessFlags::kStatic | AccessFlags::kPrivate) && name()[0] != '<';
  }
  // As in linkage errors: "int a.B.size(long)".
  std::string sourceName() const;
  // As in logs and patterns: "java.lang.String::length".
  std::string qualifiedName() const;
};

}  // namespace breve
