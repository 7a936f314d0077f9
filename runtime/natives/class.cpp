// The natives of java.lang.Class and jdk.internal.reflect.Reflection that describe a class.
#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "runtime/binding/builtin.h"
#include "runtime/reflection/attributes.h"
#include "runtime/reflection/nesting.h"
#include "runtime/reflection/reflected.h"
#include "vm/classes/linking.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolution.h"
#include "vm/classfile/spelling.h"
#include "vm/classfile/versions.h"
#include "vm/heap/heap.h"
#include "vm/invoke/method_type.h"
#include "vm/invoke/shortcuts.h"
#include "vm/library/reflection_names.h"
#include "vm/model/trusted_finals.h"
#include "vm/objects/finalization.h"
#include "vm/objects/strings.h"

namespace breve::runtime {
namespace {

Object* forName(Thread& thread, Handle binaryName, bool initializes, Handle loader, Handle caller) {
  if (!binaryName) throwNullPointer(thread);
  std::string name = toModifiedUtf8(binaryName.get());
  Class* type = nullptr;
  if (name.find('/') == std::string::npos) {
    std::ranges::replace(name, '.', '/');
    if (isClassName(name, kJava17)) type = tryLoadClass(thread, Loader::of(loader.get()), name);
  }
  if (type == nullptr) raise(thread, library::classNotFoundException, name);
  if (caller && loader) {
    const Rooted domain(thread, library::mirrorProtectionDomain.get(caller));
    checkPackageAccess(thread, Loader::of(loader.get()), domain, *type);
  }
  if (initializes) initialize(thread, *type);
  return type->mirror;
}

Object* getPrimitiveClass(Thread& thread, Handle name) {
  if (!name) throwNullPointer(thread);
  const std::string wanted = toModifiedUtf8(name.get());
  for (const char letter : std::string_view("ZCFDBSIJV")) {
    const Class& type = primitiveClass(basicTypeOf(letter));
    if (type.name == wanted) return type.mirror;
  }
  raise(thread, library::classNotFoundException, wanted);
}

bool isInstance(Thread& /*thread*/, Class& self, Handle object) {
  return object && !self.isPrimitive() && object->type->isSubtypeOf(self);
}

bool isAssignableFrom(Thread& /*thread*/, Class& self, Class& other) {
  return self.isPrimitive() || other.isPrimitive() ? &self == &other : other.isSubtypeOf(self);
}

bool isInterface(Thread& /*thread*/, Class& self) { return self.isInterface(); }
bool isArray(Thread& /*thread*/, Class& self) { return self.isArray(); }
bool isPrimitive(Thread& /*thread*/, Class& self) { return self.isPrimitive(); }
bool isHidden(Thread& /*thread*/, Class& self) { return self.isHidden; }
bool isRecordClass(Thread& /*thread*/, Class& self) { return isRecord(self); }
int32_t getModifiers(Thread& /*thread*/, Class& self) {
  return library::mirrorModifiers.get(self.mirror.get());
}

// Those of the class file, by which the VM checks access.
int32_t getClassAccessFlags(Thread& /*thread*/, Class& type) { return type.flags.bits; }

// The minor version lies above the major one.
int32_t getClassFileVersion(Thread& /*thread*/, Class& self) {
  if (self.file == nullptr) return library::release.newestClassFile;
  return static_cast<int32_t>(uint32_t{self.file->minorVersion()} << 16 |
                              self.file->majorVersion());
}

Object* initClassName(Thread& thread, Class& self) {
  Object* name = internString(thread, self.externalName());
  library::mirrorName.set(self.mirror.get(), name);
  return name;
}

Object* getSuperclass(Thread& /*thread*/, Class& self) {
  return self.isInterface() || self.superclass == nullptr ? nullptr : self.superclass->mirror.get();
}

Array* getInterfaces(Thread& thread, Class& self) {
  return newMirrorArray(thread,
                        std::vector<Class*>(self.interfaces.begin(), self.interfaces.end()));
}

Object* getSigners(Thread& thread, Class& self) {
  const Rooted signers(thread, library::mirrorSigners.get(self.mirror.get()));
  return signers ? cloneObject(thread, signers) : nullptr;
}

void setSigners(Thread& /*thread*/, Class& self, Handle signers) {
  if (self.file != nullptr) library::mirrorSigners.set(self.mirror.get(), signers.get());
}

Object* getProtectionDomain(Thread& /*thread*/, Class& self) {
  return library::mirrorProtectionDomain.get(self.mirror.get());
}

Object* getGenericSignature(Thread& thread, Class& self) {
  if (self.file == nullptr) return nullptr;
  const ClassFile& file = *self.newestVersion().file;
  const Rooted kept(thread, self.newestVersion().mirror);
  return genericSignature(thread, file, file.attributes());
}

template <const std::string_view& kName>
Array* getAttribute(Thread& thread, Class& self) {
  if (self.file == nullptr) return nullptr;
  return attributeBytes(thread, self.newestVersion(), self.newestVersion().file->attributes(),
                        kName);
}

Object* getConstantPool(Thread& thread, Class& self) {
  if (self.file == nullptr) return nullptr;
  Object* pool = library::constantPool.allocate(thread);
  library::constantPoolOwner.set(pool, self.mirror);
  return pool;
}

// An array of what `reflect` makes of each member that is `wanted`.
template <typename Members, typename Predicate, typename Reflect>
Object* reflectEach(Thread& thread, const LibraryClass& elementType, const Members& members,
                    Predicate wanted, Reflect reflect) {
  const auto count = static_cast<int32_t>(std::ranges::count_if(members, wanted));
  const Rooted result(thread, elementType.newArray(thread, count));
  size_t next = 0;
  for (auto& member : members) {
    if (!wanted(member)) continue;
    Object* reflected = reflect(thread, member);
    result.array()->put(next++, reflected);
  }
  return result.get();
}

Object* getDeclaredFields(Thread& thread, Class& self, bool publicOnly) {
  link(thread, self);
  const auto wanted = [&](const Field& field) {
    return !field.isInjected() && (field.flags.isPublic() || !publicOnly);
  };
  return reflectEach(thread, library::reflectedField.type, self.fields, wanted, reflectField);
}

template <bool kConstructors>
Object* getDeclaredExecutables(Thread& thread, Class& self, bool publicOnly) {
  link(thread, self);
  const auto wanted = [&](const Method& method) {
    return method.isConstructor() == kConstructors && !method.isClassInitializer() &&
           !isLambdaFactory(method) && (method.flags.isPublic() || !publicOnly);
  };
  std::vector<std::reference_wrapper<Method>> methods;
  for (const Method& method : self.newestVersion().methods)
    methods.emplace_back(method.canonical());
  return reflectEach(
      thread, kConstructors ? library::reflectedConstructor.type : library::reflectedMethod.type,
      methods, wanted, reflectMethod);
}

Object* getRecordComponents(Thread& thread, Class& self) {
  Class& version = self.newestVersion();
  const Rooted kept(thread, version.mirror);
  const auto components = self.file == nullptr ? std::nullopt : version.file->recordComponents();
  if (!components) return nullptr;
  return reflectEach(
      thread, library::reflectedComponent.type, *components,
      [](const MemberInfo& /*component*/) { return true; },
      [&](Thread& current, const MemberInfo& component) {
        return reflectComponent(current, version, component);
      });
}

Class& hostOf(Thread& thread, Class& type) {
  return type.file == nullptr ? type : nestHostOf(thread, type);
}

Object* getNestHost(Thread& thread, Class& self) { return hostOf(thread, self).mirror; }

const Builtins classBuiltins{"java/lang/Class",
                             {
                                 noOperation("registerNatives"),
                                 builtin<forName>("forName0"),
                                 builtin<getPrimitiveClass>("getPrimitiveClass"),
                                 builtin<isInstance>("isInstance"),
                                 builtin<isAssignableFrom>("isAssignableFrom"),
                                 builtin<isInterface>("isInterface"),
                                 builtin<isArray>("isArray"),
                                 builtin<isPrimitive>("isPrimitive"),
                                 builtin<isHidden>("isHidden"),
                                 builtin<isRecordClass>("isRecord0"),
                                 builtin<getModifiers>("getModifiers"),
                                 builtin<getClassAccessFlags>("getClassAccessFlagsRaw0"),
                                 builtin<getClassFileVersion>("getClassFileVersion0"),
                                 builtin<initClassName>("initClassName"),
                                 builtin<getSuperclass>("getSuperclass"),
                                 builtin<getInterfaces>("getInterfaces0"),
                                 builtin<getSigners>("getSigners"),
                                 builtin<setSigners>("setSigners"),
                                 builtin<getProtectionDomain>("getProtectionDomain0"),
                                 builtin<getGenericSignature>("getGenericSignature0"),
                                 builtin<getAttribute<kAnnotations>>("getRawAnnotations"),
                                 builtin<getAttribute<kTypeAnnotations>>("getRawTypeAnnotations"),
                                 builtin<getConstantPool>("getConstantPool"),
                                 builtin<getDeclaredFields>("getDeclaredFields0"),
                                 builtin<getDeclaredExecutables<false>>("getDeclaredMethods0"),
                                 builtin<getDeclaredExecutables<true>>("getDeclaredConstructors0"),
                                 builtin<getRecordComponents>("getRecordComponents0"),
                                 builtin<declaringClass>("getDeclaringClass0"),
                                 builtin<declaredClasses>("getDeclaredClasses0"),
                                 builtin<simpleBinaryName>("getSimpleBinaryName0"),
                                 builtin<enclosingMethod>("getEnclosingMethod0"),
                                 builtin<getNestHost>("getNestHost0"),
                                 builtin<nestMembers>("getNestMembers0"),
                                 builtin<permittedSubclasses>("getPermittedSubclasses0"),
                             }};

bool areNestMates(Thread& thread, Class& one, Class& other) {
  return &hostOf(thread, one) == &hostOf(thread, other);
}

const Builtins reflectionBuiltins{"jdk/internal/reflect/Reflection",
                                  {
                                      builtin<getClassAccessFlags>("getClassAccessFlags"),
                                      builtin<areNestMates>("areNestMates"),
                                  }};

}  // namespace
}  // namespace breve::runtime
