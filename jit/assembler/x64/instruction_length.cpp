// The format is in Intel's Software Developer's Manual, volume 2, chapter 2 and appendix A:
// prefixes, an opcode from one of four maps, ModRM, SIB, a displacement and an immediate.
#include "jit/assembler/x64/instruction_length.h"

#include <algorithm>
#include <cstdint>
#include <initializer_list>

namespace breve::jit {
namespace {

// Numbered as in a VEX prefix.
enum class OpcodeMap : uint8_t { kPrimary, k0f, k0f38, k0f3a };

constexpr uint8_t kOperandSizePrefix = 0x66;
constexpr uint8_t kRexW = 0x08;

bool isAmong(uint8_t byte, std::initializer_list<uint8_t> choices) {
  return std::ranges::find(choices, byte) != choices.end();
}

bool isLegacyPrefix(uint8_t byte) {
  return isAmong(byte, {0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65, 0x66, 0x67, 0xf0, 0xf2, 0xf3});
}

bool isRex(uint8_t byte) { return (byte & 0xf0) == 0x40; }

// Reads the escape bytes or the VEX or EVEX prefix, if there are any.
OpcodeMap takeMap(const uint8_t*& next) {
  const auto take = [&](size_t size, OpcodeMap map) {
    next += size;
    return map;
  };
  if (next[0] == 0xc5) return take(2, OpcodeMap::k0f);
  if (next[0] == 0xc4) return take(3, static_cast<OpcodeMap>(next[1] & 3));
  if (next[0] == 0x62) return take(4, static_cast<OpcodeMap>(next[1] & 3));
  if (next[0] != 0x0f) return OpcodeMap::kPrimary;
  if (next[1] == 0x38) return take(2, OpcodeMap::k0f38);
  return next[1] == 0x3a ? take(2, OpcodeMap::k0f3a) : take(1, OpcodeMap::k0f);
}

// In the other maps, all that touch memory have one.
bool hasModRm(uint8_t primaryOpcode) {
  if (primaryOpcode < 0x40) return (primaryOpcode & 4) == 0;
  return (primaryOpcode & 0xf0) == 0x80 || isAmong(primaryOpcode & 0xfc, {0xd0, 0xd8, 0xdc}) ||
         isAmong(primaryOpcode, {0x63, 0x69, 0x6b, 0xc0, 0xc1, 0xc6, 0xc7, 0xf6, 0xf7, 0xfe, 0xff});
}

// Of the ModRM byte, with the SIB byte and the displacement that it asks for.
size_t addressLength(const uint8_t* modRm) {
  const int mode = modRm[0] >> 6;
  const bool hasSib = (modRm[0] & 7) == 4;
  const bool lacksBase = mode == 0 && (modRm[hasSib ? 1 : 0] & 7) == 5;
  const size_t displacement = mode == 2 || lacksBase ? 4 : mode;
  return (hasSib ? 2 : 1) + displacement;
}

size_t immediateLength(OpcodeMap map, uint8_t opcode, uint8_t modRm, size_t fullLength) {
  switch (map) {
    case OpcodeMap::k0f38: return 0;
    case OpcodeMap::k0f3a: return 1;
    case OpcodeMap::k0f: return isAmong(opcode, {0x70, 0xa4, 0xac, 0xba, 0xc2, 0xc4, 0xc6}) ? 1 : 0;
    case OpcodeMap::kPrimary: break;
  }
  const bool isTest = (modRm >> 3 & 7) < 2;  // of the operations that share 0xf6 and 0xf7
  if (isAmong(opcode, {0x69, 0x81, 0xc7}) || (opcode == 0xf7 && isTest)) return fullLength;
  return isAmong(opcode, {0x6b, 0x80, 0x83, 0xc0, 0xc1, 0xc6}) || (opcode == 0xf6 && isTest) ? 1
                                                                                             : 0;
}

}  // namespace

size_t lengthOfMemoryAccess(const std::byte* instruction) {
  const auto* first = reinterpret_cast<const uint8_t*>(instruction);
  const uint8_t* next = first;
  bool hasShortOperands = false;
  uint8_t rex = 0;  // counts only as the last prefix
  for (; isLegacyPrefix(*next) || isRex(*next); ++next) {
    hasShortOperands |= *next == kOperandSizePrefix;
    rex = isRex(*next) ? *next : 0;
  }
  const OpcodeMap map = takeMap(next);
  const uint8_t opcode = *next++;
  if (map == OpcodeMap::kPrimary && !hasModRm(opcode)) return 0;
  if (*next >> 6 == 3) return 0;  // it names a register
  const size_t fullImmediate = hasShortOperands && (rex & kRexW) == 0 ? 2 : 4;
  return (next - first) + addressLength(next) + immediateLength(map, opcode, *next, fullImmediate);
}

}  // namespace breve::jit
