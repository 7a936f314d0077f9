// Prelinking: one run derives and links boot classes for later runs, much as HotSpot's class data
// sharing does. Such a class holds all that follows from class files alone, and points only into
// its arena. A later run maps that arena at the same address, and adopts each class as it is asked
// for.
#pragma once

#include <string_view>
#include <unordered_map>

#include "vm/model/class.h"

namespace breve {

// Loads no class, and is no safepoint.
class Prelinker {
 public:
  explicit Prelinker(Arena& arena) : arena_(arena) {}

  // The file lies in the arena, and is the JDK's own.
  void add(const ClassFile& file) { files_.emplace(file.name(), &file); }
  // Leaves out the classes whose supertypes were not added.
  std::span<Near<Class>> linkAll();

 private:
  Class* link(std::string_view name);
  Class* derive(const ClassFile& file);

  Arena& arena_;
  std::unordered_map<std::string_view, const ClassFile*> files_;
  std::unordered_map<std::string_view, Class*> linked_;
  int32_t interfaces_ = 0;
};

// Loads the class's supertypes, and makes it part of this run. False if a patch or an agent has
// replaced a supertype that it was linked with, or if another thread adopted it first.
bool adoptPrelinked(Thread& thread, Class& type);

}  // namespace breve
