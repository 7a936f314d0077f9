// The classes of java.base with which every run starts, kept in their parsed and linked form.
// Any thread may call, and it is no safepoint.
#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "vm/base/mutex.h"
#include "vm/model/class.h"

namespace breve::runtime {

class BootImage {
 public:
  // Reads the entry, or prepares to write it.
  BootImage();

  // See prelinking.h.
  Class* find(std::string_view name) const;

  // Told of each class that had to be read from the JDK's modules instead.
  void offer(Bytes classFile);
  // Writes what was offered, if the entry is missing. That also happens once enough was offered.
  void save();

 private:
  void saveLocked();

  std::unordered_map<std::string_view, Class*> mapped_;  // constant

  Mutex<LockRank::kBootImage> mutex_;
  std::optional<std::vector<std::vector<uint8_t>>> offered_;
};

}  // namespace breve::runtime
