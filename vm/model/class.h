// A loaded class, interface, array class or primitive type: what a run makes of a ClassFile.
// It lies in its loader's arena, and lives for as long as its mirror is reachable.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "vm/base/digest.h"
#include "vm/base/near.h"
#include "vm/model/handle.h"
#include "vm/model/member.h"

namespace breve {

class Arena;
class Loader;
class Thread;
struct InitializationFailure;
struct Module;
struct Outcome;

enum class ClassState : uint8_t { kLoaded, kLinked, kInitializing, kInitialized, kFailed };

// How the collector finds an instance's size and references.
enum class Shape : uint8_t {
  kPlain,
  kPrimitiveArray,
  kReferenceArray,
  kMirror,  // followed by the static fields of the class that it mirrors
  kSoftReference,
  kWeakReference,
  kFinalReference,
  kPhantomReference,
};

// Whether a method other than the initializer writes a static final field.
enum class StaticFinals : uint8_t { kUnknown, kKept, kRewritten };

// Consecutive reference fields.
struct ReferenceRun {
  uint32_t offset;
  uint32_t count;
};

// An itable: one interface that a class implements, with the methods that the class selects for the
// interface's slots.
struct InterfaceEntry {
  Near<Class> interface;
  Near<Near<Method>> methods;  // set when the class is linked
};

struct AddedMethod {
  Method method;  // canonical, with no code of its own
  Near<AddedMethod> next;
};

// What agents have done to a class, or to one version of it.
struct ClassHistory {
  // The file before the agents that can retransform changed it. Empty if they did not.
  Bytes untransformed;
  Near<Class> newestVersion;           // null until the class is redefined
  Near<const Reference> newestMirror;  // the kept place that keeps that version loaded
  Near<AddedMethod> addedMethods;      // the newest first
};

struct Class {
  static constexpr uint32_t kDisplaySize = 8;

  // The supertype display, for subtype tests: display[d] is the supertype at depth d. A class too
  // deep for it, an interface and an array of either have depth kDisplaySize, where the display
  // always holds null. The supertypes of String[] are Object, Object[] and itself.
  std::array<Near<Class>, kDisplaySize + 1> display;
  uint32_t depth = 0;

  // A hash table of all superinterfaces, and for an interface itself too, with at least one empty
  // entry. Probing is linear, from entry `interface.interfaceHash & interfaceMask`.
  Near<InterfaceEntry> interfaceTable;
  uint32_t interfaceMask = 0;
  uint32_t interfaceHash = 0;

  Near<Near<Method>> vtable;  // set when the class is linked
  uint32_t vtableLength = 0;  // for an interface, the slots in an implementation's table

  uint32_t instanceSize = 0;  // aligned, with the header
  uint32_t fieldsEnd = 0;     // instanceSize before it is aligned
  Shape shape = Shape::kPlain;
  std::atomic<ClassState> state = ClassState::kLoaded;
  BasicType basicType = BasicType::kReference;  // anything else for a primitive type
  uint8_t elementShift = 0;                     // of an array class
  AccessFlags flags;
  bool isHidden = false;
  bool hasFinalizer = false;

  Near<Object> mirror;         // pinned
  Near<Class> superclass;      // Object for an interface or an array class
  Near<Class> component;       // of an array class
  Near<Class> arrayClass;      // once it exists
  Near<const ClassFile> file;  // null for an array class or a primitive type

  // An instance's reference fields, inherited ones too, without java.lang.ref.Reference's referent.
  std::span<const ReferenceRun> references;
  ReferenceRun staticReferences{};  // in the mirror
  uint32_t mirrorSize = 0;

  // "java/lang/String", "[I" or "int". A hidden class's ends in "+0x" and a unique number.
  std::string_view name;
  Loader* loader = nullptr;
  Arena* arena = nullptr;  // the loader's, or its own for a hidden class that can unload alone
  std::span<Near<Class>> interfaces;  // the direct ones
  std::span<Field> fields;            // in the file's order, then the injected ones
  std::span<Method> methods;          // in the file's order

  Digest content;  // of the class file's bytes, after any agent
  // A digest that is the same in every run in which the class and all its supertypes have the same
  // bytes, so it also stands for the layout and the dispatch tables. Two loaders' classes may share
  // it.
  Digest identity;

  // For each pool entry, what it has resolved to (see resolution.h). Made when the class is linked.
  Near<Near<void>> resolved;

  // Set in a later *version* of a redefined class. That has a file, a constant pool, methods and a
  // private mirror, and is unloaded like a hidden class. It is no type: nothing is an instance of
  // it.
  Near<Class> original;
  Near<ClassHistory> history;  // null unless an agent has changed the class

  // The rest of the data is for vm/classes.
  Near<Near<Outcome>> outcomes;  // what `resolved` cannot say, made at the first need
  // Hash tables over `fields` and `methods`, whose entries are indices plus one. Null where there
  // are so few members that a scan is faster.
  Near<uint16_t> fieldIndex;
  Near<uint16_t> methodIndex;
  Near<Class> nestHost;  // once it is known
  Near<const InitializationFailure> initializationFailure;
  Near<const char> brokenConstraint;  // the message, if that is why it cannot be linked
  std::atomic<Thread*> initializer = nullptr;
  Module* definingModule = nullptr;
  std::array<uint32_t, 3> holes{};  // offsets of 1, 2 and 4 unused bytes in an instance, or zero
  std::atomic<uint32_t> biasRevocations = 0;  // see vm/threads/lock_bias.h
  uint16_t keptCount = 0;                     // elements in use in the newest chunk of kept objects
  std::atomic<StaticFinals> staticFinals = StaticFinals::kUnknown;
  bool hasTables = false;
  bool hasRebuiltTables = false;  // since it or a supertype has gained or lost methods
  bool addsInterfaces = false;    // to those of its superclass
  bool declaresDefaults = false;
  bool declaresFinalMethods = false;
  bool isEvent = false;               // see vm/classes/event_classes.h
  bool isReflectionAccessor = false;  // neither verified nor subject to access control

  bool isLaterVersion() const { return original != nullptr; }
  bool isRedefined() const { return history != nullptr && history->newestVersion != nullptr; }
  // The class of which this is a version, the first one included.
  Class& self() const { return isLaterVersion() ? *original : const_cast<Class&>(*this); }
  Class& newestVersion() const {
    return isRedefined() ? *history->newestVersion : const_cast<Class&>(*this);
  }
  // The canonical methods, with those that later versions have added or removed.
  template <typename Visitor>
  void forEachMethod(Visitor visit) const {
    for (Method& method : methods) visit(method);
    if (history == nullptr) return;
    for (AddedMethod* added = history->addedMethods; added != nullptr; added = added->next)
      visit(added->method);
  }

  bool isInterface() const { return flags.isInterface(); }
  bool isArray() const { return component != nullptr; }
  bool isPrimitive() const { return basicType != BasicType::kReference; }
  bool isLinked() const { return state.load(std::memory_order_acquire) != ClassState::kLoaded; }
  bool isInitialized() const {
    return state.load(std::memory_order_acquire) == ClassState::kInitialized;
  }

  // Null if this class does not implement `interface`.
  const InterfaceEntry* findInterface(const Class& interface) const {
    for (uint32_t i = interface.interfaceHash;; ++i) {
      const InterfaceEntry& entry = interfaceTable.get()[i & interfaceMask];
      if (entry.interface == &interface) return &entry;
      if (entry.interface == nullptr) return nullptr;
    }
  }

  // Visits each entry of the interface table that is in use.
  template <typename Visitor>
  void forEachInterface(Visitor visit) const {
    for (const InterfaceEntry& entry : std::span(interfaceTable.acquire(), interfaceMask + 1)) {
      if (entry.interface != nullptr) visit(*entry.interface.get());
    }
  }

  // The rule of checkcast.
  bool isSubtypeOf(const Class& other) const {
    if (this == &other || display[other.depth] == &other) return true;
    return other.depth == kDisplaySize && isSubtypeBeyondDisplay(other);
  }
  bool isSubtypeBeyondDisplay(const Class& other) const;

  // Among the members that this class itself declares.
  Field* findField(std::string_view fieldName, std::string_view descriptor) const;
  Method* findMethod(std::string_view methodName, std::string_view descriptor) const;
  Field* findField(const Signature& signature) const;
  Method* findMethod(const Signature& signature) const;
  // Builds the hash tables of findField and findMethod, once the members are made.
  void indexMembers();

  // The innermost element type of an array class, and otherwise the class itself.
  const Class& element() const;
  std::string externalName() const;  // as Class.getName gives it
  std::string descriptor() const;
  std::string_view packageName() const;  // "java/lang"; of the element, for an array class
  Module& module() const { return *definingModule; }
};

// The offset of the injected field Class.vmClass. Set before the first mirror is made.
inline constinit uint32_t mirroredClassOffset = 0;

// The class that a java.lang.Class stands for.
inline Class& classOfMirror(Object* mirror) {
  return *mirror->get<Near<Class>>(mirroredClassOffset).get();
}

// The classes of the primitive types, by BasicType. Set early in the boot.
inline constinit std::array<Class*, static_cast<size_t>(BasicType::kVoid) + 1> primitiveClasses{};

inline Class& primitiveClass(BasicType type) {
  return *primitiveClasses[static_cast<size_t>(type)];
}
inline Class& primitiveArrayClass(BasicType type) { return *primitiveClass(type).arrayClass.get(); }

}  // namespace breve
