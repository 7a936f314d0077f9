#include "runtime/report/format/perf_symbols.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cassert>
#include <string>
#include <system_error>

namespace breve::runtime::report {
namespace {

constexpr std::string_view kDoubt = "or another";

}  // namespace

void PerfSymbols::addStub(uintptr_t start, size_t size, std::string_view name) {
  append(start, size, fmt::format("stub: {}", name));
}

void PerfSymbols::addMethod(uintptr_t start, size_t size, std::string_view name,
                            std::string_view tier) {
  auto first = ranges_.upper_bound(start);
  if (first != ranges_.begin() && std::prev(first)->second.end > start) --first;
  const auto last = ranges_.lower_bound(start + size);
  if (first == last) {
    const std::string mark = fmt::format("[{}]", tier);
    assert(mark.size() >= kDoubt.size());
    append(start, size, fmt::format("{} {}", name, mark));
    ranges_.emplace(start, Range{start + size, Span{length_ - 1 - std::ssize(mark), mark.size()}});
    return;
  }
  for (auto each = first; each != last; ++each) {
    if (const std::optional<Span> mark = each->second.tier)
      writeAt(mark->place, fmt::format("{:<{}}", kDoubt, mark->length));
  }
  append(start, size, fmt::format("{} {}", name, kDoubt));
  const uintptr_t mergedStart = std::min(start, first->first);
  const uintptr_t mergedEnd = std::max(start + size, std::prev(last)->second.end);
  ranges_.erase(first, last);
  ranges_.emplace(mergedStart, Range{mergedEnd, std::nullopt});
}

void PerfSymbols::append(uintptr_t start, size_t size, std::string_view name) {
  const std::string line = fmt::format("{:x} {:x} {}\n", start, size, name);
  writeAt(length_, line);
  length_ += std::ssize(line);
}

void PerfSymbols::writeAt(off_t place, std::string_view text) const {
  while (!text.empty()) {
    const ssize_t written = pwrite(file_, text.data(), text.size(), place);
    if (written < 0) throw std::system_error(errno, std::generic_category());
    text.remove_prefix(written);
    place += written;
  }
}

}  // namespace breve::runtime::report
