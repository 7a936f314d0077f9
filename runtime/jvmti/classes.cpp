// What agents ask of classes.

#include <mutex>

#include "runtime/jvmti/function_table.h"
#include "vm/classes/loader.h"
#include "vm/classes/registry.h"
#include "vm/classes/source_modifiers.h"
#include "vm/classfile/byte_reader.h"
#include "vm/debugging/redefinition.h"
#include "vm/library/core_names.h"

namespace breve::runtime::jvmti {
namespace {

const ClassFile& fileOf(const Class& type) {
  require(type.file != nullptr, JVMTI_ERROR_ABSENT_INFORMATION);
  return *type.newestVersion().file;
}

void requirePrepared(const Class& type) {
  require(type.file == nullptr || type.isLinked(), JVMTI_ERROR_CLASS_NOT_PREPARED);
}

void getLoadedClasses(Call& call, jint& count, jclass*& result) {
  std::vector<jclass> classes;
  forEachClass([&](const Class& type) {
    if (type.mirror != nullptr) classes.push_back(call.local(type));
  });
  giveAll(classes, count, result);
}

void getInitiatedClasses(Call& call, Handle javaLoader, jint& count, jclass*& result) {
  require(!javaLoader || library::classLoader.isInstance(javaLoader.get()),
          JVMTI_ERROR_INVALID_OBJECT);
  const Loader& loader = Loader::of(javaLoader.get());
  std::vector<jclass> classes;
  const auto addFrom = [&](const Class* type) {
    for (; type != nullptr; type = type->arrayClass.acquire()) classes.push_back(call.local(*type));
  };
  for (const Class* primitive : primitiveClasses) {
    if (primitive != nullptr) addFrom(primitive->arrayClass);
  }
  const std::lock_guard lock(registry().mutex);
  for (const auto& [name, element] : loader.tables().initiated) addFrom(element);
  giveAll(classes, count, result);
}

void getSignature(Call& /*call*/, Class& type, char** signature, char** generic) {
  if (signature != nullptr) *signature = copyOf(signatureOf(type));
  if (generic != nullptr)
    *generic =
        type.file == nullptr ? nullptr : copyOfSignature(fileOf(type), fileOf(type).attributes());
}

void getStatus(Call& /*call*/, Class& type, jint& status) {
  if (type.file == nullptr) {
    status = type.isArray() ? JVMTI_CLASS_STATUS_ARRAY : JVMTI_CLASS_STATUS_PRIMITIVE;
    return;
  }
  status = (type.isLinked() ? JVMTI_CLASS_STATUS_VERIFIED | JVMTI_CLASS_STATUS_PREPARED : 0) |
           (type.isInitialized() ? JVMTI_CLASS_STATUS_INITIALIZED : 0) |
           (type.state == ClassState::kFailed ? JVMTI_CLASS_STATUS_ERROR : 0);
}

void getSourceFileName(Call& /*call*/, Class& type, char*& result) {
  const ClassFile& file = fileOf(type);
  const PoolIndex name = file.indexAttribute(file.attributes(), "SourceFile");
  require(name != PoolIndex::kNone, JVMTI_ERROR_ABSENT_INFORMATION);
  result = copyOf(file.utf8(name));
}

void getDebugExtension(Call& /*call*/, Class& type, char*& result) {
  const std::optional<Bytes> text =
      fileOf(type).attribute(fileOf(type).attributes(), "SourceDebugExtension");
  if (!text) throw Failure{JVMTI_ERROR_ABSENT_INFORMATION};
  result = copyOf({reinterpret_cast<const char*>(text->data()), text->size()});
}

void getModifiers(Call& /*call*/, Class& type, jint& result) {
  constexpr jint kSuper = 0x20;
  result = sourceModifiers(type) | (type.file == nullptr ? 0 : type.flags.bits & kSuper);
}

void getMethods(Call& /*call*/, Class& type, jint& count, jmethodID*& result) {
  requirePrepared(type);
  std::vector<jmethodID> methods;
  for (const Method& method : type.newestVersion().methods)
    methods.push_back(idOfCanonical(method));
  giveAll(methods, count, result);
}

void getFields(Call& /*call*/, Class& type, jint& count, jfieldID*& result) {
  requirePrepared(type);
  std::vector<jfieldID> fields;
  for (Field& field : type.fields) {
    if (!field.isInjected()) fields.push_back(idOf(field));
  }
  giveAll(fields, count, result);
}

void getInterfaces(Call& call, Class& type, jint& count, jclass*& result) {
  requirePrepared(type);
  std::vector<jclass> interfaces;
  for (const Class* interface : type.isArray() ? std::span<Near<Class>>() : type.interfaces)
    interfaces.push_back(call.local(*interface));
  giveAll(interfaces, count, result);
}

void getVersion(Call& /*call*/, Class& type, jint& minor, jint& major) {
  minor = fileOf(type).minorVersion();
  major = fileOf(type).majorVersion();
}

void getConstantPool(Call& /*call*/, Class& type, jint& entries, jint& size,
                     unsigned char*& result) {
  entries = static_cast<jint>(fileOf(type).poolSize());
  giveAll(fileOf(type).poolBytes(), size, result);
}

void isInterface(Call& /*call*/, Class& type, jboolean& result) {
  result = type.isInterface() ? JNI_TRUE : JNI_FALSE;
}
void isArray(Call& /*call*/, Class& type, jboolean& result) {
  result = type.isArray() ? JNI_TRUE : JNI_FALSE;
}
void canBeModified(Call& /*call*/, Class& type, jboolean& result) {
  result = isModifiable(type) ? JNI_TRUE : JNI_FALSE;
}
void getLoader(Call& call, Class& type, jobject& result) {
  result = call.local(type.loader->javaLoader());
}

}  // namespace

char* copyOfSignature(const ClassFile& file, AttributeTable table) {
  const PoolIndex index = file.indexAttribute(table, "Signature");
  return index == PoolIndex::kNone ? nullptr : copyOf(file.utf8(index));
}

void addClassFunctions(FunctionTable& table) {
  expose<getLoadedClasses>(table.GetLoadedClasses);
  expose<getInitiatedClasses>(table.GetClassLoaderClasses);
  expose<getSignature, kStarted>(table.GetClassSignature);
  expose<getStatus, kStarted>(table.GetClassStatus);
  expose<getSourceFileName, kStarted, Can::kGetSourceFile>(table.GetSourceFileName);
  expose<getDebugExtension, kStarted, Can::kGetDebugExtension>(table.GetSourceDebugExtension);
  expose<getModifiers, kStarted>(table.GetClassModifiers);
  expose<getMethods, kStarted>(table.GetClassMethods);
  expose<getFields, kStarted>(table.GetClassFields);
  expose<getInterfaces, kStarted>(table.GetImplementedInterfaces);
  expose<getVersion, kStarted>(table.GetClassVersionNumbers);
  expose<getConstantPool, kStarted, Can::kGetConstantPool>(table.GetConstantPool);
  expose<isInterface, kStarted>(table.IsInterface);
  expose<isArray, kStarted>(table.IsArrayClass);
  expose<canBeModified, kStarted>(table.IsModifiableClass);
  expose<getLoader, kStarted>(table.GetClassLoader);
}

}  // namespace breve::runtime::jvmti
