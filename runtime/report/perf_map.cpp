#include "runtime/report/perf_map.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <optional>
#include <system_error>

#include "jit/code/code_cache.h"
#include "jit/listing/printable.h"
#include "runtime/process/logging.h"
#include "runtime/report/format/perf_symbols.h"
#include "runtime/report/method_table.h"
#include "vm/base/fatal.h"

namespace breve::runtime {
namespace {

// perf looks only there.
std::string pathOfMap() { return fmt::format("/tmp/perf-{}.map", getpid()); }

std::string describe(const std::system_error& error) {
  return fmt::format("cannot write {}: {}", pathOfMap(), error.code().message());
}

report::PerfSymbols startSymbols() {
  // The folder is shared, so the file must be a new one, and not a link.
  unlink(pathOfMap().c_str());
  const int file = open(pathOfMap().c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) throw std::system_error(errno, std::generic_category());
  report::PerfSymbols symbols(file);
  jit::forEachStub([&](std::string_view name, std::span<const std::byte> code) {
    symbols.addStub(reinterpret_cast<uintptr_t>(code.data()), code.size(), name);
  });
  return symbols;
}

void addMethod(std::optional<report::PerfSymbols>& symbols, const MethodCompiled& compiled) {
  if (!symbols) return;
  try {
    symbols->addMethod(
        reinterpret_cast<uintptr_t>(compiled.code), compiled.codeSize,
        jit::printable(compiled.method->qualifiedName() + parameterList(*compiled.method)),
        nameOf(compiled.tier));
  } catch (const std::system_error& error) {
    fmt::print(stderr, "breve: {}. Code that is compiled later has no name\n", describe(error));
    symbols.reset();
  }
}

}  // namespace

void startPerfMap() {
  try {
    subscribe([symbols = std::optional(startSymbols())](const Event& event) mutable {
      if (const auto* compiled = std::get_if<MethodCompiled>(&event)) addMethod(symbols, *compiled);
    });
  } catch (const std::system_error& error) {
    refuseToStart(describe(error));
  }
  jit::preferFreshAddresses();
}

}  // namespace breve::runtime
