// The services that `vm` needs from the `runtime` layer above it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vm/classfile/class_file.h"
#include "vm/model/handle.h"

namespace breve {

class Loader;
class Thread;
struct Class;
struct Method;

struct BootClassFile {
  std::vector<uint8_t> bytes;
  std::string source;          // "jrt:/java.base", or the entry of the boot class path
  Class* prelinked = nullptr;  // in place of `bytes`, if the boot image has the class
  bool isFromImage = false;
};

struct TransformedClass {
  std::vector<uint8_t> bytes;
  // As it was before the agents that can retransform changed it. Empty if they did not.
  std::vector<uint8_t> untransformed;
};

class Host {
 public:
  virtual ~Host() = default;

  // The boot loader's search: patches, the JDK's image, then the appended class path.
  virtual std::optional<BootClassFile> findBootClass(Thread& thread, std::string_view name) = 0;

  // Lets agents rewrite a class before it is parsed. Nothing if no agent changed it.
  virtual std::optional<TransformedClass> transformClass(Thread& thread, Loader& loader,
                                                         std::string_view name, Bytes bytes,
                                                         Handle protectionDomain) = 0;

  // Sets method.native, or throws UnsatisfiedLinkError.
  virtual void bindNative(Thread& thread, Method& method) = 0;

  // Called just before an OutOfMemoryError is made for the heap or for metadata. A safepoint, which
  // may end the process.
  virtual void runOutOfMemory(Thread& thread, std::string_view message) = 0;
};

inline constinit Host* host = nullptr;

}  // namespace breve
