#include "runtime/report/perf_map.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "jit/code/code_cache.h"
#include "jit/listing/printable.h"
#include "runtime/boot/logging.h"
#include "runtime/report/method_table.h"
#include "vm/base/fatal.h"

namespace breve::runtime {
namespace {

// Each line is written at once, so that the map of a process that is killed is whole.
void addSymbol(FILE* map, const std::byte* code, size_t size, std::string_view name) {
  const std::string line =
      fmt::format("{:x} {:x} {}\n", reinterpret_cast<uintptr_t>(code), size, jit::printable(name));
  std::fputs(line.c_str(), map);
  std::fflush(map);
}

}  // namespace

void startPerfMap() {
  // perf looks only there. The folder is shared, so the file must be a new one, and not a link.
  const std::string path = fmt::format("/tmp/perf-{}.map", getpid());
  unlink(path.c_str());
  FILE* map = std::fopen(path.c_str(), "wxe");
  if (map == nullptr) refuseToStart(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
  jit::forEachStub([map](std::string_view name, std::span<const std::byte> code) {
    addSymbol(map, code.data(), code.size(), fmt::format("stub: {}", name));
  });
  subscribe([map](const Event& event) {
    const auto* compiled = std::get_if<MethodCompiled>(&event);
    if (compiled == nullptr) return;
    addSymbol(map, compiled->code, compiled->codeSize,
              fmt::format("{}{} [{}]", compiled->method->qualifiedName(),
                          parameterList(*compiled->method), nameOf(compiled->tier)));
  });
}

}  // namespace breve::runtime
