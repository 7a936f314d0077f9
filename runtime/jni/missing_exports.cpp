// The dynamic linker takes symbols only from libraries. So each stand-in gets a library of its own,
// written in memory: one without code, whose one symbol has an absolute address.
#include "runtime/jni/missing_exports.h"

#include <dlfcn.h>
#include <elf.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <memory>
#include <utility>

#include "vm/base/address_space.h"
#include "vm/base/fatal.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): the linker's name
extern "C" const Elf64_Ehdr __ehdr_start;  // libjvm.so's own header

namespace breve::runtime {
namespace {

// The file, but for the symbol's name, which follows it.
struct OneSymbolLibrary {
  Elf64_Ehdr header;
  std::array<Elf64_Phdr, 3> segments;
  std::array<Elf64_Dyn, 6> dynamic;
  std::array<Elf64_Sym, 2> symbols;     // the first is null by rule
  std::array<Elf64_Word, 5> hashTable;  // the numbers of buckets and links, then those
};

std::string libraryDefining(const std::string& name, const void* address) {
  using File = OneSymbolLibrary;
  const std::string strings = '\0' + name + '\0';
  const size_t size = sizeof(File) + strings.size();
  const auto segment = [](Elf64_Word type, size_t offset, size_t length, size_t alignment) {
    return Elf64_Phdr{type, PF_R | PF_W, offset, offset, offset, length, length, alignment};
  };
  File file{.header = __ehdr_start,
            // Without the last, the dynamic linker would make every stack executable.
            .segments = {segment(PT_LOAD, 0, size, pageSize()),
                         segment(PT_DYNAMIC, offsetof(File, dynamic), sizeof(File::dynamic), 1),
                         segment(PT_GNU_STACK, 0, 0, 1)},
            .dynamic = {{{DT_HASH, {offsetof(File, hashTable)}},
                         {DT_SYMTAB, {offsetof(File, symbols)}},
                         {DT_SYMENT, {sizeof(Elf64_Sym)}},
                         {DT_STRTAB, {sizeof(File)}},
                         {DT_STRSZ, {strings.size()}},
                         {DT_NULL, {0}}}},
            .symbols = {{{},
                         {.st_name = 1,
                          .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
                          .st_shndx = SHN_ABS,
                          .st_value = reinterpret_cast<Elf64_Addr>(address)}}},
            .hashTable = {1, 2, 1, 0, 0}};
  file.header.e_phoff = offsetof(File, segments);
  file.header.e_phnum = file.segments.size();
  file.header.e_entry = file.header.e_shoff = file.header.e_shnum = file.header.e_shstrndx = 0;
  return std::string(reinterpret_cast<const char*>(&file), sizeof(file)) + strings;
}

// A JDK's update adds a few functions at most.
constexpr size_t kMostStandIns = 64;
constinit std::array<std::atomic<const std::string*>, kMostStandIns> standInNames{};
constinit std::atomic<size_t> standInCount = 0;

template <size_t kIndex>
void standIn() {
  refuseMissingExport(*standInNames[kIndex].load());
}

// A function that lasts for good and refuses by name. Null if they are used up.
const void* newStandIn(const std::string& name) {
  static constexpr auto kStandIns = []<size_t... kIndex>(std::index_sequence<kIndex...>) {
    return std::array{standIn<kIndex>...};
  }(std::make_index_sequence<kMostStandIns>());
  const size_t index = standInCount++;
  if (index >= kMostStandIns) return nullptr;
  standInNames[index] = new std::string(name);
  return reinterpret_cast<const void*>(kStandIns[index]);
}

}  // namespace

void refuseMissingExport(std::string_view name) {
  fatal(fmt::format("{} is not implemented", name));
}

bool supplyMissingExport(const std::string& name) {
  const void* standIn = newStandIn(name);
  if (standIn == nullptr) return false;
  const std::string library = libraryDefining(name, standIn);
  // It stays open, since the dynamic linker would take a later library of the same path for this.
  const int file = memfd_create(name.c_str(), MFD_CLOEXEC);
  if (file < 0) return false;
  const bool isLoaded =
      std::cmp_equal(write(file, library.data(), library.size()), library.size()) &&
      dlopen(fmt::format("/proc/self/fd/{}", file).c_str(), RTLD_NOW | RTLD_GLOBAL) != nullptr;
  if (!isLoaded) close(file);
  return isLoaded;
}

}  // namespace breve::runtime
