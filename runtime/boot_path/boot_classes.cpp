#include "runtime/boot_path/boot_classes.h"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>

#include "runtime/cache/boot_image.h"
#include "runtime/cache/cache.h"
#include "runtime/jni/jdk_library.h"
#include "runtime/process/configuration.h"
#include "vm/base/fatal.h"
#include "vm/base/no_safepoint.h"
#include "vm/classes/loader.h"
#include "vm/classes/modules.h"
#include "vm/classfile/spelling.h"

namespace breve::runtime {
namespace {

namespace fs = std::filesystem;

struct ImageLibrary : JdkLibrary {
  ImageLibrary() : JdkLibrary("jimage") {}

  using Open = void*(const char* path, jint* error);
  Open* open = require<Open>("JIMAGE_Open");
  using Find = jlong(void* image, const char* module, const char* version, const char* name,
                     jlong* size);
  Find* findResource = require<Find>("JIMAGE_FindResource");
  using Read = jlong(void* image, jlong location, void* bytes, jlong size);
  Read* readResource = require<Read>("JIMAGE_GetResource");
};

struct ZipLibrary : JdkLibrary {
  ZipLibrary() : JdkLibrary("zip") {}

  using Open = void*(const char* path, char** error);
  Open* open = require<Open>("ZIP_Open");
  using Find = void*(void* jar, const char* name, jint* size, jint* nameLength);
  Find* findEntry = require<Find>("ZIP_FindEntry");
  using Read = jboolean(void* jar, void* entry, void* bytes, char* name);
  Read* readEntry = require<Read>("ZIP_ReadEntry");
};

template <typename Library>
const Library& loaded() {
  static const Library library;
  return library;
}

std::optional<std::vector<uint8_t>> readFromJar(void* jar, const std::string& fileName) {
  const auto& zip = loaded<ZipLibrary>();
  jint size = 0;
  jint nameLength = 0;
  void* entry = zip.findEntry(jar, fileName.c_str(), &size, &nameLength);
  if (entry == nullptr || size < 0) return std::nullopt;
  std::vector<uint8_t> bytes(size);
  std::string storedName(nameLength, '\0');
  if (zip.readEntry(jar, entry, bytes.data(), storedName.data()) == JNI_FALSE) return std::nullopt;
  return bytes;
}

std::optional<std::vector<uint8_t>> readFromFolder(const std::string& folder,
                                                   const std::string& fileName) {
  const std::string path = folder + '/' + fileName;
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);
  if (error) return std::nullopt;
  std::vector<uint8_t> bytes(size);
  std::ifstream file(path, std::ios::binary);
  file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size));
  return file ? std::optional(std::move(bytes)) : std::nullopt;
}

void* openImage() {
  const fs::path path = configuration().jdk.root / "lib/modules";
  jint error = 0;
  void* image = loaded<ImageLibrary>().open(path.c_str(), &error);
  if (image == nullptr) refuseToStart(fmt::format("cannot read the JDK's image {}", path.native()));
  return image;
}

}  // namespace

std::optional<BootClassFile> readFromImage(const std::string& module, const std::string& fileName) {
  constexpr const char* kFormatVersion = "9.0";
  static void* const image = openImage();
  const auto& library = loaded<ImageLibrary>();
  jlong size = 0;
  const jlong location =
      library.findResource(image, module.c_str(), kFormatVersion, fileName.c_str(), &size);
  if (location == 0) return std::nullopt;
  BootClassFile file{
      .bytes = std::vector<uint8_t>(size), .source = "jrt:/" + module, .isFromImage = true};
  library.readResource(image, location, file.bytes.data(), size);
  return file;
}

SearchPath::SearchPath(std::string_view list) {
  for (std::string& path : splitPathList(list)) add(std::move(path));
}

void SearchPath::add(std::string path) {
  const std::lock_guard lock(mutex_);
  std::error_code error;
  char* reason = nullptr;
  if (fs::is_directory(path, error)) {
    entries_.push_back({std::move(path), nullptr});
  } else if (void* jar = loaded<ZipLibrary>().open(path.c_str(), &reason)) {
    entries_.push_back({std::move(path), jar});
  }
}

std::optional<BootClassFile> SearchPath::find(const std::string& fileName) const {
  const std::lock_guard lock(mutex_);
  for (const auto& [path, jar] : entries_) {
    auto bytes = jar != nullptr ? readFromJar(jar, fileName) : readFromFolder(path, fileName);
    if (bytes) return BootClassFile{*std::move(bytes), path};
  }
  return std::nullopt;
}

BootClasses::BootClasses()
    : appended_(configuration().options.property("jdk.boot.class.path.append")) {
  for (const ModulePatch& patch : configuration().options.patches) {
    patches_.try_emplace(patch.module, patch.paths);
  }
}

std::optional<BootClassFile> BootClasses::find(std::string_view className) const {
  const NoSafepoint noSafepoint;
  const std::string_view package = packageOf(className);
  const std::string fileName = fmt::format("{}.class", className);
  const Module& module = moduleOfPackage(Loader::boot(), package);
  if (!module.isNamed()) return appended_.find(fileName);
  if (const auto patch = patches_.find(module.name); patch != patches_.end()) {
    if (auto file = patch->second.find(fileName)) return file;
  }
  if (module.name != "java.base") return readFromImage(module.name, fileName);
  if (Class* type = bootImage().find(className)) {
    return BootClassFile{.source = "jrt:/java.base", .prelinked = type, .isFromImage = true};
  }
  std::optional<BootClassFile> file = readFromImage(module.name, fileName);
  if (file) bootImage().offer(file->bytes);
  return file;
}

BootClasses& bootClasses() {
  static BootClasses classes;
  return classes;
}

}  // namespace breve::runtime
