// Where the boot loader's class files come from. Any thread may search, and it is no safepoint.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "vm/base/mutex.h"
#include "vm/model/host.h"

namespace breve::runtime {

// A list of folders and jars. An entry that is missing or is no jar is passed over.
class SearchPath {
 public:
  explicit SearchPath(std::string_view list);

  void add(std::string path);
  std::optional<BootClassFile> find(const std::string& fileName) const;

 private:
  struct Entry {
    std::string path;
    void* jar;  // null for a folder
  };

  mutable Mutex<LockRank::kBootSearchPath> mutex_;
  std::vector<Entry> entries_;
};

class BootClasses {
 public:
  BootClasses();

  // A package of one of the boot loader's modules is sought in that module's patches and then in
  // the image. Any other is sought on the appended path alone, though the image may hold it.
  std::optional<BootClassFile> find(std::string_view className) const;
  void append(std::string path) { appended_.add(std::move(path)); }

 private:
  std::unordered_map<std::string, SearchPath> patches_;
  SearchPath appended_;
};

BootClasses& bootClasses();

// Any file of a module in the JDK's image.
std::optional<BootClassFile> readFromImage(const std::string& module, const std::string& fileName);

}  // namespace breve::runtime
