#include "runtime/installation/private_folder.h"

#include <unistd.h>

#include <cerrno>

namespace breve::runtime {

bool isPrivate(const struct stat& status) {
  return status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

bool makePrivateFolder(const std::filesystem::path& folder) {
  struct stat status{};
  if (lstat(folder.c_str(), &status) != 0) {
    // Another process may come first.
    if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) return false;
    if (lstat(folder.c_str(), &status) != 0) return false;
  }
  return S_ISDIR(status.st_mode) && isPrivate(status);
}

bool makeOwnFolder(const std::filesystem::path& folder) {
  struct stat status{};
  if (!folder.is_absolute()) return false;
  if (!folder.has_filename() && folder.has_relative_path()) {  // it ends in a slash
    return makeOwnFolder(folder.parent_path());
  }
  if (stat(folder.c_str(), &status) == 0) return status.st_uid == geteuid();
  if (stat(folder.parent_path().c_str(), &status) != 0 || status.st_uid != geteuid()) return false;
  return makePrivateFolder(folder);
}

bool makePublishedFolder(const std::filesystem::path& folder) {
  constexpr mode_t kOnlyOwnerWrites = 0755;
  return makeOwnFolder(folder) && chmod(folder.c_str(), kOnlyOwnerWrites) == 0;
}

}  // namespace breve::runtime
