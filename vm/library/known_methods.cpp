#include "vm/library/known_methods.h"

#include <algorithm>
#include <array>

namespace breve {
namespace {

constexpr std::string_view kObject = "java/lang/Object";
constexpr std::string_view kSystem = "java/lang/System";
constexpr std::string_view kClass = "java/lang/Class";
constexpr std::string_view kArray = "java/lang/reflect/Array";
constexpr std::string_view kReflection = "jdk/internal/reflect/Reflection";
constexpr std::string_view kThread = "java/lang/Thread";
constexpr std::string_view kVirtualThread = "java/lang/VirtualThread";
constexpr std::string_view kReference = "java/lang/ref/Reference";
constexpr std::string_view kHandleImpl = "java/lang/invoke/MethodHandleImpl";
constexpr std::string_view kMath = "java/lang/Math";
constexpr std::string_view kInteger = "java/lang/Integer";
constexpr std::string_view kLong = "java/lang/Long";
constexpr std::string_view kFloat = "java/lang/Float";
constexpr std::string_view kDouble = "java/lang/Double";
constexpr std::string_view kUnsafe = "jdk/internal/misc/Unsafe";
constexpr std::string_view kVectorSupport = "jdk/internal/vm/vector/VectorSupport";
constexpr std::string_view kArrays = "java/util/Arrays";
constexpr std::string_view kArraysSupport = "jdk/internal/util/ArraysSupport";
constexpr std::string_view kQuicksort = "java/util/DualPivotQuicksort";
constexpr std::string_view kBigInteger = "java/math/BigInteger";
constexpr std::string_view kCrc32 = "java/util/zip/CRC32";
constexpr std::string_view kCrc32c = "java/util/zip/CRC32C";
constexpr std::string_view kAdler32 = "java/util/zip/Adler32";
constexpr std::string_view kSha3 = "sun/security/provider/SHA3";
constexpr std::string_view kAes = "com/sun/crypto/provider/AESCrypt";
constexpr std::string_view kEcb = "com/sun/crypto/provider/ElectronicCodeBook";
constexpr std::string_view kCbc = "com/sun/crypto/provider/CipherBlockChaining";
constexpr std::string_view kLatin1 = "java/lang/StringLatin1";
constexpr std::string_view kUtf16 = "java/lang/StringUTF16";
constexpr std::string_view kCoding = "java/lang/StringCoding";

using Change = KnownMethodRow::Change;

#define BREVE_ROW(id, holder, name, descriptor) \
  {KnownMethod::k##id, Change::kNone, holder, name, descriptor},
#define BREVE_NATIVE_ROW(id, holder, name, descriptor) \
  {KnownMethod::k##id, Change::kNative, holder, name, descriptor},
#define BREVE_OPEN_ROW(id, holder, name, descriptor) \
  {KnownMethod::k##id, Change::kOpen, holder, name, descriptor},
constexpr auto kRows = std::to_array<KnownMethodRow>(
    {BREVE_KNOWN_METHODS(BREVE_ROW, BREVE_ROW, BREVE_NATIVE_ROW, BREVE_OPEN_ROW)});

Method* methodOf(const KnownMethodRow& row, Class& type) {
  if (!row.descriptor.empty()) return type.findMethod(row.name, row.descriptor);
  const auto found = std::ranges::find(type.methods, row.name, &Method::name);
  return found == type.methods.end() ? nullptr : &*found;
}

}  // namespace

std::span<const KnownMethodRow> knownMethodRows() { return kRows; }

const KnownMethodRow& rowOf(KnownMethod id) {
  return *std::ranges::find(kRows, id, &KnownMethodRow::id);
}

void markKnownMethods(Class& type) {
  for (const KnownMethodRow& row : kRows) {
    Method* method = row.holder == type.name ? methodOf(row, type) : nullptr;
    if (method == nullptr) continue;
    method->known = row.id;
    if (row.change == Change::kNative) method->kind = MethodKind::kNative;
    if (row.change == Change::kOpen) method->flags.bits &= ~AccessFlags::kPrivate;
  }
}

}  // namespace breve
