#include "vm/classfile/hints.h"

#include <array>
#include <utility>

#include "vm/classfile/byte_reader.h"

namespace breve {
namespace {

constexpr std::string_view kContendedType = "Ljdk/internal/vm/annotation/Contended;";

constexpr auto kHintTypes = std::to_array<std::pair<std::string_view, Hint>>({
    {"Ljdk/internal/vm/annotation/ForceInline;", Hint::kForceInline},
    {"Ljdk/internal/reflect/CallerSensitive;", Hint::kCallerSensitive},
    {"Ljdk/internal/vm/annotation/Hidden;", Hint::kHidden},
    {"Ljdk/internal/vm/annotation/Stable;", Hint::kStable},
    {"Ljdk/internal/vm/annotation/DontInline;", Hint::kDontInline},
    {"Ljdk/internal/vm/annotation/ReservedStackAccess;", Hint::kReservedStackAccess},
    {"Ljava/lang/invoke/LambdaForm$Compiled;", Hint::kCompiledLambdaForm},
    {"Ljdk/internal/misc/ScopedMemoryAccess$Scoped;", Hint::kScoped},
    {"Ljdk/internal/vm/annotation/ChangesCurrentThread;", Hint::kChangesCurrentThread},
    {kContendedType, Hint::kContended},
});

// Keeps the C++ stack shallow.
constexpr int kDeepestValue = 64;

// Skips a counted list of element values, which have names within an annotation.
void skipValues(ByteReader& reader, bool areNamed, int depth) {
  if (depth > kDeepestValue) throwFormatError("Annotations are nested too deeply");
  for (uint32_t count = reader.u16(); count > 0; --count) {
    if (areNamed) reader.index();
    const uint8_t tag = reader.u8();
    if (tag != '[') reader.index();
    if (tag == 'e') reader.index();
    if (tag == '[' || tag == '@') skipValues(reader, tag == '@', depth + 1);
  }
}

// Calls `visit` with each annotation's type, and a reader that stands before its values.
template <typename Visitor>
void forEachAnnotation(const ClassFile& file, Bytes annotations, Visitor visit) {
  try {
    ByteReader reader(annotations);
    for (uint32_t count = reader.u16(); count > 0; --count) {
      const PoolIndex type = reader.index();
      if (file.tag(type) != ConstantTag::kUtf8) break;
      visit(file.utf8(type), reader);
      skipValues(reader, true, 0);
    }
  } catch (const ClassFileError&) {
    return;  // bad annotations are an error only for reflection
  }
}

}  // namespace

Hints readHints(const ClassFile& file, Bytes annotations) {
  Hints hints;
  forEachAnnotation(file, annotations, [&](std::string_view type, const ByteReader& /*values*/) {
    for (const auto& [descriptor, hint] : kHintTypes) {
      if (type == descriptor) hints.add(hint);
    }
  });
  return hints;
}

std::optional<std::string_view> contentionGroup(const ClassFile& file, AttributeTable attributes) {
  const std::optional<Bytes> annotations = file.attribute(attributes, "RuntimeVisibleAnnotations");
  std::optional<std::string_view> group;
  if (!annotations) return group;
  forEachAnnotation(file, *annotations, [&](std::string_view type, ByteReader values) {
    if (type != kContendedType) return;
    group = "";
    if (values.u16() == 0) return;
    values.index();  // the name of its one element
    if (values.u8() != 's') return;
    if (const PoolIndex text = values.index(); file.tag(text) == ConstantTag::kUtf8)
      group = file.utf8(text);
  });
  return group;
}

}  // namespace breve
