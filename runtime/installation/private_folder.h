// Folders for what later runs will trust: whoever could write there would choose what they run.
#pragma once

#include <sys/stat.h>

#include <filesystem>

namespace breve::runtime {

// Whether the file is this user's, and nobody else can write it.
bool isPrivate(const struct stat& status);

// Makes the folder if it is missing. False unless it is private, and no link.
bool makePrivateFolder(const std::filesystem::path& folder);

// Like makePrivateFolder, for a folder that need only be this user's, such as ~/.cache. Under sudo,
// HOME may be another user's, who could not use or remove what root left there.
bool makeOwnFolder(const std::filesystem::path& folder);

// A folder of this user's that all users can read, whatever the umask.
bool makePublishedFolder(const std::filesystem::path& folder);

}  // namespace breve::runtime
