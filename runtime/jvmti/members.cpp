// What agents ask of fields and methods.

#include <algorithm>

#include "runtime/jvmti/function_table.h"
#include "vm/classfile/attributes.h"

namespace breve::runtime::jvmti {
namespace {

void giveNames(const Member& member, const ClassFile& file, const MemberInfo& info, char** name,
               char** descriptor, char** generic) {
  if (name != nullptr) *name = copyOf(member.name());
  if (descriptor != nullptr) *descriptor = copyOf(member.descriptor());
  if (generic != nullptr) *generic = copyOfSignature(file, info.attributes);
}

jboolean isSynthetic(const ClassFile& file, const MemberInfo& info) {
  return info.flags.hasAny(AccessFlags::kSynthetic) || file.attribute(info.attributes, "Synthetic")
             ? JNI_TRUE
             : JNI_FALSE;
}

void getFieldName(Call& /*call*/, Class& type, jfieldID id, char** name, char** descriptor,
                  char** generic) {
  const Field& field = fieldOf(type, id);
  giveNames(field, *field.holder->file, *field.info, name, descriptor, generic);
}

void getFieldHolder(Call& call, Class& type, jfieldID id, jclass& result) {
  result = call.local(*fieldOf(type, id).holder);
}

void getFieldModifiers(Call& /*call*/, Class& type, jfieldID id, jint& result) {
  result = fieldOf(type, id).info->flags.bits;
}

void isFieldSynthetic(Call& /*call*/, Class& type, jfieldID id, jboolean& result) {
  const Field& field = fieldOf(type, id);
  result = isSynthetic(*field.holder->file, *field.info);
}

const ClassFile& fileOf(MethodId method) { return *method.code.source().file; }

// An abstract method has empty code.
Code codeOf(MethodId method) {
  const AccessFlags flags = method.code.info->flags;
  require(!flags.isNative(), JVMTI_ERROR_NATIVE_METHOD);
  return flags.isAbstract() ? Code{} : fileOf(method).code(*method.code.info);
}

void getMethodName(Call& /*call*/, MethodId method, char** name, char** descriptor,
                   char** generic) {
  giveNames(method.code, fileOf(method), *method.code.info, name, descriptor, generic);
}

void getMethodHolder(Call& call, MethodId method, jclass& result) {
  result = call.local(*method.code.holder);
}
void getMethodModifiers(Call& /*call*/, MethodId method, jint& result) {
  result = method.code.info->flags.bits;
}
void getMaxLocals(Call& /*call*/, MethodId method, jint& result) {
  result = static_cast<jint>(codeOf(method).maxLocals);
}

void getArgumentsSize(Call& /*call*/, MethodId method, jint& result) {
  require(!method.code.flags.isNative(), JVMTI_ERROR_NATIVE_METHOD);
  result = method.code.argumentSlots;
}

void getLocations(Call& /*call*/, MethodId method, jlocation& first, jlocation& last) {
  last = std::ssize(codeOf(method).bytes) - 1;
  first = std::min<jlocation>(last, 0);
}

void getBytecodes(Call& /*call*/, MethodId method, jint& size, unsigned char*& result) {
  giveAll(codeOf(method).bytes, size, result);
}

bool hasInCode(const ClassFile& file, const MemberInfo& method, std::string_view attribute) {
  return !method.flags.hasAny(AccessFlags::kAbstract | AccessFlags::kNative) &&
         file.attribute(file.code(method).attributes, attribute);
}

void getLineNumbers(Call& /*call*/, MethodId method, jint& count, jvmtiLineNumberEntry*& result) {
  const Code code = codeOf(method);
  require(hasInCode(fileOf(method), *method.code.info, "LineNumberTable"),
          JVMTI_ERROR_ABSENT_INFORMATION);
  std::vector<jvmtiLineNumberEntry> entries;
  forEachAttribute(fileOf(method), code.attributes, "LineNumberTable", [&](Bytes body) {
    ByteReader reader(body);
    for (uint32_t rows = reader.u16(); rows > 0; --rows)
      entries.push_back({reader.u16(), reader.u16()});
  });
  giveAll(entries, count, result);
}

void getLocalVariables(Call& /*call*/, MethodId method, jint& count,
                       jvmtiLocalVariableEntry*& result) {
  const ClassFile& file = fileOf(method);
  // A compiler writes no table for a method without variables.
  const auto hasTable = [&](const MemberInfo& each) {
    return hasInCode(file, each, "LocalVariableTable");
  };
  require(!codeOf(method).bytes.empty() && std::ranges::any_of(file.methods(), hasTable),
          JVMTI_ERROR_ABSENT_INFORMATION);
  std::vector<jvmtiLocalVariableEntry> entries;
  forEachLocalVariable(
      file, *method.code.info, "LocalVariableTable", [&](const LocalVariable& variable) {
        entries.push_back({variable.start, static_cast<jint>(variable.length),
                           copyOf(file.utf8(variable.name)), copyOf(file.utf8(variable.descriptor)),
                           nullptr, static_cast<jint>(variable.slot)});
      });
  forEachLocalVariable(
      file, *method.code.info, "LocalVariableTypeTable", [&](const LocalVariable& variable) {
        for (jvmtiLocalVariableEntry& entry : entries) {
          if (entry.start_location == variable.start && std::cmp_equal(entry.slot, variable.slot) &&
              entry.generic_signature == nullptr)
            entry.generic_signature = copyOf(file.utf8(variable.descriptor));
        }
      });
  giveAll(entries, count, result);
}

void isNative(Call& /*call*/, MethodId method, jboolean& result) {
  result = method.code.flags.isNative() ? JNI_TRUE : JNI_FALSE;
}
void isMethodSynthetic(Call& /*call*/, MethodId method, jboolean& result) {
  result = isSynthetic(fileOf(method), *method.code.info);
}
void isObsolete(Call& /*call*/, MethodId method, jboolean& result) {
  result = method.code.isObsolete ? JNI_TRUE : JNI_FALSE;
}

}  // namespace

void addMemberFunctions(FunctionTable& table) {
  expose<getFieldName, kStarted>(table.GetFieldName);
  expose<getFieldHolder, kStarted>(table.GetFieldDeclaringClass);
  expose<getFieldModifiers, kStarted>(table.GetFieldModifiers);
  expose<isFieldSynthetic, kStarted, Can::kGetSynthetic>(table.IsFieldSynthetic);
  expose<getMethodName, kStarted>(table.GetMethodName);
  expose<getMethodHolder, kStarted>(table.GetMethodDeclaringClass);
  expose<getMethodModifiers, kStarted>(table.GetMethodModifiers);
  expose<getMaxLocals, kStarted>(table.GetMaxLocals);
  expose<getArgumentsSize, kStarted>(table.GetArgumentsSize);
  expose<getLocations, kStarted>(table.GetMethodLocation);
  expose<getBytecodes, kStarted, Can::kGetBytecodes>(table.GetBytecodes);
  expose<getLineNumbers, kStarted, Can::kGetLineNumbers>(table.GetLineNumberTable);
  expose<getLocalVariables, kLive, Can::kAccessLocals>(table.GetLocalVariableTable);
  expose<isNative, kStarted>(table.IsMethodNative);
  expose<isMethodSynthetic, kStarted, Can::kGetSynthetic>(table.IsMethodSynthetic);
  expose<isObsolete, kStarted>(table.IsMethodObsolete);
}

}  // namespace breve::runtime::jvmti
