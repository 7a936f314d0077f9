// What the decoders of both CPUs share.
#pragma once

#include <cstdint>
#include <string>

#include "jit/assembler/decoder.h"

namespace breve::jit {

// A library that stays loaded. Throws std::runtime_error, naming the package, if it is missing.
class DecoderLibrary {
 public:
  DecoderLibrary(const char* file, const char* package);

  template <typename Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(addressOf(name));
  }

 private:
  void* addressOf(const char* name) const;

  void* handle_;
};

// Nothing is ever mapped below this, so a smaller number is not an address.
inline constexpr uint64_t kLowestAddress = 0x10000;

// Puts the name of `address`, if it has one, where `text` shows it in hexadecimal.
void nameAddress(std::string& text, uint64_t address, AddressNamer nameOf);

}  // namespace breve::jit
