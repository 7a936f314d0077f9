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
  // Reads the image from the cache, or prepares to write it.
  BootImage();

  // The prelinked class of that name, or null (see vm/classes/prelinking.h).
  Class* find(std::string_view name) const;

  // Called with each class that was not in this image, and was read from the JDK's modules.
  void offer(Bytes classFile);
  // Writes the offered classes as a new image, if the cache had none. `offer` also does so once it
  // has enough.
  void save();

 private:
  void saveLocked();

  std::unordered_map<std::string_view, Class*> mapped_;  // constant

  Mutex<LockRank::kBootImage> mutex_;
  std::optional<std::vector<std::vector<uint8_t>>> offered_;
};

}  // namespace breve::runtime
