// The classes of java.base with which every run starts, mapped in their parsed form.
// Any thread may call, and it is no safepoint.
#pragma once

#include <mutex>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "runtime/cache/encoding.h"
#include "vm/classfile/class_file.h"

namespace breve::runtime {

class ParsedClasses {
 public:
  // Maps the entry, or prepares to write it.
  ParsedClasses();

  const ClassFile* find(std::string_view name) const;

  // Told of each class that had to be read from the JDK's image instead.
  void offer(Bytes classFile);
  // Writes what was offered, if the entry is missing. That also happens once enough was offered.
  void save();

 private:
  void saveLocked();

  std::unordered_map<std::string_view, const ClassFile*> mapped_;  // constant

  std::mutex mutex_;
  std::optional<Encoder> draft_;
  size_t offered_ = 0;
};

}  // namespace breve::runtime
