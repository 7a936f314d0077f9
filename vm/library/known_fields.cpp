#include "vm/library/known_fields.h"

#include <algorithm>
#include <array>
#include <initializer_list>

namespace breve {
namespace {

// It covers the final fields of the classes that it names.
struct KnownFields {
  constexpr KnownFields(std::string_view holder, std::initializer_list<Hint> all,
                        bool areStatic = false)
      : holder(holder), areStatic(areStatic) {
    for (const Hint hint : all) hints.add(hint);
  }

  bool covers(std::string_view name) const {
    return holder.ends_with('*') ? name.starts_with(holder.substr(0, holder.size() - 1))
                                 : name == holder;
  }

  std::string_view holder;  // a last * stands for any text
  Hints hints;
  bool areStatic;
};

using enum Hint;

// The first row that names a class counts.
constexpr auto kKnownFields = std::to_array<KnownFields>({
    {"java/lang/System", {kWriteProtected}, /*areStatic=*/true},
    {"java/lang/invoke/CallSite", {kWriteProtected}},
    {"java/lang/invoke/BoundMethodHandle$Species*", {kImmutable}},
    {"java/lang/invoke/*", {kImmutable, kStructural}},
    {"sun/invoke/*", {kImmutable, kStructural}},
    {"jdk/internal/reflect/*", {kImmutable, kStructural}},
    {"jdk/internal/foreign/*", {kImmutable}},
    {"jdk/incubator/vector/*", {kImmutable, kStructural}},
    {"java/util/concurrent/atomic/AtomicIntegerFieldUpdater*", {kImmutable, kStructural}},
    {"java/util/concurrent/atomic/AtomicLongFieldUpdater*", {kImmutable, kStructural}},
    {"java/util/concurrent/atomic/AtomicReferenceFieldUpdater*", {kImmutable, kStructural}},
    {"java/lang/Class", {kStructural}},
    {"java/lang/String", {kUsuallyFixed}},
    {"java/lang/Boolean", {kUsuallyFixed}},
    {"java/lang/Character", {kUsuallyFixed}},
    {"java/lang/Byte", {kUsuallyFixed}},
    {"java/lang/Short", {kUsuallyFixed}},
    {"java/lang/Integer", {kUsuallyFixed}},
    {"java/lang/Long", {kUsuallyFixed}},
    {"java/lang/Float", {kUsuallyFixed}},
    {"java/lang/Double", {kUsuallyFixed}},
});

}  // namespace

void markKnownFields(Class& type) {
  const auto* row = std::ranges::find_if(
      kKnownFields, [&](const KnownFields& each) { return each.covers(type.name); });
  if (row == kKnownFields.end()) return;
  for (Field& field : type.fields) {
    if (field.flags.isFinal() && field.flags.isStatic() == row->areStatic)
      field.hints.bits |= row->hints.bits;
  }
}

}  // namespace breve
