#include "runtime/options/hotspot_flags.h"

#include <string>
#include <utility>

#include "runtime/options/values.h"

namespace breve::runtime {
namespace {

// The table is one string, since an array of pointers would have to be relocated at every start.
constexpr std::string_view kTable =
#include "runtime/options/hotspot_flags.inc"
    ;

HotSpotFlag takeFlag(std::string_view& lines) {
  std::string_view line = takeUntil(lines, '\n');
  return {.name = takeUntil(line, ' '),
          .type = takeUntil(line, ' '),
          .jdks = takeUntil(line, ' '),
          .kind = takeUntil(line, ' '),
          .defaultValue = line};
}

// The table from the first line whose name is not less than `name`, found by bisection.
std::string_view linesFrom(std::string_view name) {
  size_t low = 1;
  for (size_t high = kTable.size(); low < high;) {
    const size_t middle = kTable.rfind('\n', (low + high) / 2 - 1) + 1;
    std::string_view rest = kTable.substr(middle);
    if (takeFlag(rest).name < name) {
      low = kTable.size() - rest.size();
    } else {
      high = middle;
    }
  }
  return kTable.substr(low);
}

}  // namespace

bool HotSpotFlag::isInJdk(int feature) const {
  return jdks.find(std::to_string(feature)) != std::string_view::npos;
}

std::vector<HotSpotFlag> hotSpotFlags() {
  std::vector<HotSpotFlag> flags;
  for (std::string_view lines = kTable.substr(1); !lines.empty();) flags.push_back(takeFlag(lines));
  return flags;
}

std::optional<HotSpotFlag> findHotSpotFlag(std::string_view name) {
  const auto breadth = [](const HotSpotFlag& form) {
    return std::pair(form.isReal(), form.isSigned());
  };
  std::optional<HotSpotFlag> broadest;
  for (std::string_view lines = linesFrom(name); !lines.empty();) {
    const HotSpotFlag form = takeFlag(lines);
    if (form.name != name) break;
    if (!broadest || breadth(form) > breadth(*broadest)) broadest = form;
  }
  return broadest;
}

}  // namespace breve::runtime
