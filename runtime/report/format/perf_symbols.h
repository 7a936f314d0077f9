// The text of a perf map: a line with the address, size and name of each piece of code.
//
// The format has no times, so it cannot say which of two methods at one address a sample was in.
// Where one does take another's place, both names end in "or another" in place of their tier.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

namespace breve::runtime::report {

// Each line is written at once, so that the map of a process that is killed is whole. A failure to
// write is a std::system_error.
class PerfSymbols {
 public:
  explicit PerfSymbols(int file) : file_(file) {}

  // A stub is never freed.
  void addStub(uintptr_t start, size_t size, std::string_view name);
  void addMethod(uintptr_t start, size_t size, std::string_view name, std::string_view tier);

 private:
  struct Span {
    off_t place;
    size_t length;
  };

  // Addresses that methods have had.
  struct Range {
    uintptr_t end;
    std::optional<Span> tier;  // in the file, while only one method has had them
  };

  void append(uintptr_t start, size_t size, std::string_view name);
  void writeAt(off_t place, std::string_view text) const;

  int file_;
  off_t length_ = 0;
  std::map<uintptr_t, Range> ranges_;  // by start; none overlap
};

}  // namespace breve::runtime::report
