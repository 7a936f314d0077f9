// Where fields lie in instances and mirrors.
#include <algorithm>
#include <vector>

#include "vm/base/arena.h"
#include "vm/base/settings.h"
#include "vm/classes/creation.h"
#include "vm/library/core_names.h"

namespace breve {
namespace {

constexpr uint32_t kWordShift = 3;

// Hands out aligned space by halving 8-byte words, so at most one hole of each smaller size is
// ever left, and a subclass fills those first.
struct Space {
  uint32_t end;
  std::array<uint32_t, kWordShift> holes{};

  uint32_t take(uint32_t shift) {
    if (shift == kWordShift) return std::exchange(end, end + (1U << kWordShift));
    if (holes[shift] != 0) return std::exchange(holes[shift], 0);
    const uint32_t offset = take(shift + 1);
    holes[shift] = offset + (1U << shift);
    return offset;
  }
};

// References come first, so that they lie together.
void place(Space& space, std::span<Field> fields, bool statics) {
  for (const bool references : {true, false}) {
    for (Field& field : fields) {
      if (field.flags.isStatic() == statics &&
          (field.type == BasicType::kReference) == references) {
        field.offset = space.take(sizeShift(field.type));
      }
    }
  }
}

Shape shapeOf(const Class& type) {
  static constexpr std::array<std::pair<std::string_view, Shape>, 5> kSpecial = {{
      {"java/lang/Class", Shape::kMirror},
      {"java/lang/ref/SoftReference", Shape::kSoftReference},
      {"java/lang/ref/WeakReference", Shape::kWeakReference},
      {"java/lang/ref/FinalReference", Shape::kFinalReference},
      {"java/lang/ref/PhantomReference", Shape::kPhantomReference},
  }};
  for (const auto& [name, shape] : kSpecial) {
    if (type.name == name) return shape;
  }
  return type.superclass->shape;
}

bool isTraced(const Field& field) {
  return field.type == BasicType::kReference && !field.flags.isStatic() &&
         (field.holder->name != "java/lang/ref/Reference" || field.name() != "referent");
}

std::span<const ReferenceRun> referenceRuns(const Class& type) {
  const std::span<const ReferenceRun> inherited = type.superclass->references;
  if (std::ranges::none_of(type.fields, isTraced)) return inherited;
  std::vector runs(inherited.begin(), inherited.end());
  for (const Field& field : type.fields) {
    if (!isTraced(field)) continue;
    if (!runs.empty() &&
        runs.back().offset + (runs.back().count * sizeof(Reference)) == field.offset) {
      ++runs.back().count;
    } else {
      runs.push_back({field.offset, 1});
    }
  }
  return type.arena->copy<ReferenceRun>(runs);
}

bool hasFinalizer(const Class& type) {
  static const Signature kFinalize{"finalize", "()V"};
  const Method* method = type.findMethod(kFinalize);
  if (method == nullptr || !method->isVirtual()) return type.superclass->hasFinalizer;
  // One byte of code can only be a `return`.
  return method->kind != MethodKind::kBytecode ||
         type.file->code(*method->info.get()).bytes.size() > 1;
}

}  // namespace

void layOutInstances(Class& type) {
  if (type.superclass == nullptr || type.isInterface()) {
    type.instanceSize = sizeof(Object);
    return;
  }
  Space space{type.superclass->instanceSize, type.superclass->holes};
  place(space, type.fields, /*statics=*/false);
  type.instanceSize = space.end;
  type.holes = space.holes;
  type.shape = shapeOf(type);
  type.references = referenceRuns(type);
  type.hasFinalizer = settings.finalization && hasFinalizer(type);
}

void layOutStatics(Class& type) {
  Space space{library::mirror.ifLoaded()->instanceSize};
  const auto count = std::ranges::count_if(type.fields, [](const Field& field) {
    return field.flags.isStatic() && field.type == BasicType::kReference;
  });
  type.staticReferences = {space.end, static_cast<uint32_t>(count)};
  place(space, type.fields, /*statics=*/true);
  type.mirrorSize = space.end;
}

}  // namespace breve
