#include "jit/optimizer/ir/vector_class.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "jit/assembler/vector_assembler.h"
#include "vm/base/releases.h"
#include "vm/classes/loader.h"

namespace breve::jit {
namespace {

using enum BasicType;

constexpr std::string_view kPackage = "jdk/incubator/vector/";

constexpr auto kLanes =
    std::to_array<std::pair<std::string_view, BasicType>>({{"Byte", kByte},
                                                           {"Short", kShort},
                                                           {"Int", kInt},
                                                           {"Long", kLong},
                                                           {"Float", kFloat},
                                                           {"Double", kDouble}});

// From a name such as Int256Vector, Int256Vector$Int256Mask or IntMaxVector$IntMaxShuffle. The
// shape has no lanes if the name is of another form.
VectorClass parse(const Class& type) {
  VectorClass parsed{&type, VectorClass::Role::kVector, {}};
  std::string_view name = type.name.substr(type.name.find_last_of("/$") + 1);
  const auto* lane =
      std::ranges::find_if(kLanes, [&](const auto& each) { return name.starts_with(each.first); });
  if (lane == kLanes.end()) return parsed;
  name.remove_prefix(lane->first.size());
  uint32_t bits = 0;
  if (name.starts_with("Max")) {
    bits = 8 * VectorAssembler::size();
    name.remove_prefix(std::string_view("Max").size());
  } else {
    name.remove_prefix(std::from_chars(name.data(), name.data() + name.size(), bits).ptr -
                       name.data());
  }
  if (bits > 8 * VectorAssembler::size()) return parsed;
  const VectorShape shape{lane->second, static_cast<uint8_t>(bits / 8 >> sizeShift(lane->second))};
  if (name == "Vector") return {&type, VectorClass::Role::kVector, shape};
  if (name == "Mask") return {&type, VectorClass::Role::kMask, shape.integral()};
  if (name != "Shuffle") return parsed;
  return {&type, VectorClass::Role::kShuffle,
          library::since(25) ? shape.integral() : shape.with(kByte)};
}

}  // namespace

bool isOfVectorApi(const Class& type) {
  return type.name.starts_with(kPackage) && type.loader->isBoot();
}

std::optional<VectorClass> VectorClass::of(const Class* type) {
  if (type == nullptr || !isOfVectorApi(*type)) return std::nullopt;
  const VectorClass parsed = parse(*type);
  return parsed.shape.lanes == 0 ? std::nullopt : std::optional(parsed);
}

VectorClass VectorClass::ofBox(const Class& type) { return parse(type); }

const Field& VectorClass::payloadField() const {
  const Class* root = type;
  while (root->superclass->superclass != nullptr) root = root->superclass;
  return *std::ranges::find(root->fields, "payload", &Field::name);
}

}  // namespace breve::jit
