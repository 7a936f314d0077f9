// Where fields lie in instances and mirrors.
#include <algorithm>
#include <vector>

#include "vm/base/address_space.h"
#include "vm/base/arena.h"
#include "vm/base/settings.h"
#include "vm/classes/creation.h"
#include "vm/classfile/hints.h"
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

  // Adds padding, so that later fields share no cache line with earlier ones.
  void pad() {
    end += (settings.contendedPadding + 7) & ~7U;
    holes = {};
  }
};

bool isReference(const Field& field) { return field.type == BasicType::kReference; }

template <typename Predicate>
void placeEach(Space& space, std::span<Field> fields, Predicate isWanted) {
  for (Field& field : fields) {
    if (isWanted(field)) field.offset = space.take(sizeShift(field.type));
  }
}

// Primitives come first, in the order of their declarations. Programs find the offset of a field
// that reflection hides by declaring a class that starts with the same primitive fields.
template <typename Predicate>
void placeInInstance(Space& space, std::span<Field> fields, Predicate isWanted) {
  for (const bool references : {false, true}) {
    placeEach(space, fields, [&](const Field& field) {
      return !field.flags.isStatic() && isReference(field) == references && isWanted(field);
    });
  }
}

// Under -XX:-RestrictContended, @Contended counts in any class. Otherwise it counts only in trusted
// ones, which are those that have `hints`.
std::optional<std::string_view> honouredContention(const Class& type, Hints hints,
                                                   AttributeTable attributes) {
  if (!settings.enableContended || (settings.restrictContended && !hints.has(Hint::kContended)))
    return std::nullopt;
  return contentionGroup(*type.file, attributes);
}

// Each group of @Contended fields, and a class so marked, gets cache lines of its own.
void placeInstanceFields(Space& space, Class& type) {
  const auto groupOf = [&](const Field& field) {
    return field.isInjected() || field.flags.isStatic()
               ? std::nullopt
               : honouredContention(type, field.hints, field.info->attributes);
  };
  bool isPadded = honouredContention(type, type.file->hints(), type.file->attributes()).has_value();
  if (isPadded) space.pad();
  placeInInstance(space, type.fields, [&](const Field& field) { return !groupOf(field); });
  for (const Field& first : type.fields) {
    const std::optional<std::string_view> group = groupOf(first);
    if (!group || first.offset != 0) continue;
    isPadded = true;
    space.pad();
    placeInInstance(space, type.fields, [&](const Field& field) {
      return group->empty() ? &field == &first : groupOf(field) == group;
    });
  }
  if (isPadded) space.pad();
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
    type.fieldsEnd = sizeof(Object);
    type.instanceSize = objectAlignment();
    return;
  }
  Space space{type.superclass->fieldsEnd, type.superclass->holes};
  placeInstanceFields(space, type);
  type.fieldsEnd = space.end;
  type.instanceSize = alignUp(space.end, objectAlignment());
  type.holes = space.holes;
  type.shape = shapeOf(type);
  type.references = referenceRuns(type);
  type.hasFinalizer = settings.finalization && hasFinalizer(type);
}

void layOutStatics(Class& type) {
  Space space{library::mirror.ifLoaded()->fieldsEnd};
  const auto count = std::ranges::count_if(type.fields, [](const Field& field) {
    return field.flags.isStatic() && field.type == BasicType::kReference;
  });
  type.staticReferences = {space.end, static_cast<uint32_t>(count)};
  // References come first, as the collector takes them for one run.
  for (const bool references : {true, false}) {
    placeEach(space, type.fields, [&](const Field& field) {
      return field.flags.isStatic() && isReference(field) == references;
    });
  }
  type.mirrorSize = space.end;
}

}  // namespace breve
