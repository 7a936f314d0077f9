#include "jit/assembler/decoding.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <stdexcept>

namespace breve::jit {

DecoderLibrary::DecoderLibrary(const char* file, const char* package)
    : handle_(dlopen(file, RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr) {
    throw std::runtime_error(
        fmt::format("listing machine code needs the package {}: {}", package, dlerror()));
  }
}

void* DecoderLibrary::addressOf(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr) throw std::runtime_error(dlerror());
  return address;
}

void nameAddress(std::string& text, uint64_t address, AddressNamer nameOf) {
  const std::string digits = fmt::format("{:#x}", address);
  const size_t position = text.find(digits);
  if (position == std::string::npos) return;
  const std::string name = nameOf(address);
  if (!name.empty()) text.replace(position, digits.size(), name);
}

}  // namespace breve::jit
