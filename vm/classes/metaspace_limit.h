// -XX:MaxMetaspaceSize. Users choose its value for HotSpot, which leaves out of Metaspace much that
// lies in Breve's arenas: the JDK's archived classes, the text of constants, and what running code
// needs. So the limit is not on arenas. Each class is charged a little less than HotSpot needs for
// it, which depends on its class file alone, and so not on the cache or on what has been compiled.
#pragma once

#include <cstddef>

namespace breve {

class ClassFile;
class Thread;

// The charges for classes that are unloaded together. The destructor refunds them.
class MetaspaceAccount {
 public:
  // HotSpot takes memory in chunks, so an account that is used at all costs at least this much.
  static constexpr size_t kLeastForLoader = 4096;
  static constexpr size_t kLeastForOneClass = 1536;

  explicit MetaspaceAccount(size_t least) : least_(least) {}
  MetaspaceAccount(const MetaspaceAccount&) = delete;
  MetaspaceAccount& operator=(const MetaspaceAccount&) = delete;
  ~MetaspaceAccount();

  // Does nothing without a limit. At the limit it unloads what it can, and throws OutOfMemoryError
  // if that is not enough. A safepoint.
  void charge(Thread& thread, const ClassFile& file, bool mayOverdraw);

  // The sum over all accounts.
  static size_t totalBytes();

 private:
  bool tryToCharge(size_t bytes, size_t overdraft);
  size_t cost(size_t classBytes) const;

  const size_t least_;
  size_t classBytes_ = 0;
};

}  // namespace breve
