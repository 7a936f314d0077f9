#include "vm/classfile/attributes.h"

#include <algorithm>
#include <array>

#include "vm/classfile/versions.h"

namespace breve {
namespace {

using enum AttributeKind;
using enum PredefinedAttribute::Place;

constexpr uint8_t kInClassOrMember = kInClass | kInInstanceField | kInStaticField | kInMethod;
constexpr uint8_t kInDeclaration = kInClassOrMember | kInComponent;
constexpr bool kRepeats = true;

// The most frequent attributes come first. Where HotSpot honours one in older class files than the
// JVMS does, so does Breve.
constexpr auto kPredefined = std::to_array<PredefinedAttribute>({
    {"Code", kCode, kJava1, kInMethod},
    {"LineNumberTable", kLineNumberTable, kJava1, kInCode, kRepeats},
    {"LocalVariableTable", kLocalVariableTable, kJava1, kInCode, kRepeats},
    {"StackMapTable", kStackMapTable, kJava6, kInCode},
    {"Signature", kSignature, kJava5, kInDeclaration},
    {"LocalVariableTypeTable", kLocalVariableTypeTable, kJava5, kInCode, kRepeats},
    {"ConstantValue", kConstantValue, kJava1, kInStaticField},
    {"Exceptions", kExceptions, kJava1, kInMethod, kRepeats},
    {"SourceFile", kSourceFile, kJava1, kInClass},
    {"InnerClasses", kInnerClasses, kJava1, kInClass},
    {"NestHost", kNestHost, kJava11, kInClass},
    {"NestMembers", kNestMembers, kJava11, kInClass},
    {"EnclosingMethod", kEnclosingMethod, kJava5, kInClass},
    {"BootstrapMethods", kBootstrapMethods, kJava7, kInClass},
    {"MethodParameters", kMethodParameters, kJava1, kInMethod},
    {"Record", kRecord, kJava16, kInClass},
    {"PermittedSubclasses", kPermittedSubclasses, kJava17, kInClass},
    {"Synthetic", kMarker, kJava1, kInClassOrMember, kRepeats},
    {"Deprecated", kMarker, kJava1, kInClassOrMember, kRepeats},
    {"RuntimeVisibleAnnotations", kOpaque, kJava5, kInDeclaration},
    {"RuntimeInvisibleAnnotations", kOpaque, kJava5, kInDeclaration},
    {"RuntimeVisibleTypeAnnotations", kOpaque, kJava5, kInDeclaration},
    {"RuntimeInvisibleTypeAnnotations", kOpaque, kJava5, kInDeclaration},
    {"RuntimeVisibleParameterAnnotations", kOpaque, kJava5, kInMethod},
    {"RuntimeInvisibleParameterAnnotations", kOpaque, kJava5, kInMethod},
    {"AnnotationDefault", kOpaque, kJava5, kInMethod},
    {"SourceDebugExtension", kOpaque, kJava1, kInClass},
});
static_assert(kPredefined.size() < 32);

}  // namespace

std::span<const PredefinedAttribute> predefinedAttributes() { return kPredefined; }

const PredefinedAttribute* findPredefinedAttribute(std::string_view name) {
  const auto* found = std::ranges::find(kPredefined, name, &PredefinedAttribute::name);
  return found == kPredefined.end() ? nullptr : found;
}

}  // namespace breve
