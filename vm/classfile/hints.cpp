#include "vm/classfile/hints.h"

#include <array>
#include <utility>

#include "vm/classfile/byte_reader.h"

namespace breve {
namespace {

constexpr auto kHintTypes = std::to_array<std::pair<std::string_view, Hint>>({
    {"Ljdk/internal/vm/annotation/ForceInline;", Hint::kForceInline},
    {"Ljdk/internal/reflect/CallerSensitive;", Hint::kCallerSensitive},
    {"Ljdk/internal/vm/annotation/Hidden;", Hint::kHidden},
    {"Ljdk/internal/vm/annotation/Stable;", Hint::kStable},
    {"Ljdk/internal/vm/annotation/DontInline;", Hint::kDontInline},
    {"Ljdk/internal/vm/annotation/ReservedStackAccess;", Hint::kReservedStackAccess},
    {"Ljava/lang/invoke/LambdaForm$Compiled;", Hint::kCompiledLambdaForm},
    {"Ljdk/internal/misc/ScopedMemoryAccess$Scoped;", Hint::kScoped},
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

}  // namespace

Hints readHints(const ClassFile& file, Bytes annotations) {
  Hints hints;
  try {
    ByteReader reader(annotations);
    for (uint32_t count = reader.u16(); count > 0; --count) {
      const PoolIndex type = reader.index();
      if (file.tag(type) != ConstantTag::kUtf8) break;
      for (const auto& [descriptor, hint] : kHintTypes) {
        if (file.utf8(type) == descriptor) hints.add(hint);
      }
      skipValues(reader, true, 0);
    }
  } catch (const ClassFileError&) {
    return hints;  // bad annotations are an error only for reflection
  }
  return hints;
}

}  // namespace breve
