#include "vm/classes/metaspace_limit.h"

#include <algorithm>

#include "vm/base/mutex.h"
#include "vm/base/settings.h"
#include "vm/classfile/class_file.h"
#include "vm/heap/collector.h"
#include "vm/objects/exceptions.h"

namespace breve {
namespace {

constexpr size_t kBytesPerClass = 512;
constexpr size_t kBytesPerConstant = 9;
constexpr size_t kBytesPerField = 4;
constexpr size_t kBytesPerMethod = 144;

// Room for the classes that handling the error loads.
constexpr size_t kOverdraft = 256 * kKiB;

// Guards the total and every account.
constinit Mutex<LockRank::kMetaspaceLimit> mutex;
size_t total = 0;

size_t bytesOf(const ClassFile& file) {
  size_t bytes = kBytesPerClass + file.poolSize() * kBytesPerConstant +
                 file.fields().size() * kBytesPerField + file.methods().size() * kBytesPerMethod;
  for (const MemberInfo& method : file.methods()) {
    if (!method.flags.isAbstract() && !method.flags.isNative())
      bytes += file.code(method).bytes.size();
  }
  return bytes;
}

}  // namespace

MetaspaceAccount::~MetaspaceAccount() {
  const std::lock_guard lock(mutex);
  total -= cost(classBytes_);
}

void MetaspaceAccount::charge(Thread& thread, const ClassFile& file, bool mayOverdraw) {
  if (settings.maxMetadata == 0) return;
  const size_t bytes = bytesOf(file);
  const auto fits = [&] { return tryToCharge(bytes, mayOverdraw ? kOverdraft : 0); };
  if (!fits() && !collector().collectUntil(thread, "Metadata Limit", fits))
    throwOutOfMemory(thread, "Metaspace");
}

size_t MetaspaceAccount::totalBytes() {
  const std::lock_guard lock(mutex);
  return total;
}

bool MetaspaceAccount::tryToCharge(size_t bytes, size_t overdraft) {
  const std::lock_guard lock(mutex);
  const size_t newTotal = total - cost(classBytes_) + cost(classBytes_ + bytes);
  if (newTotal - std::min(newTotal, overdraft) > settings.maxMetadata) return false;
  total = newTotal;
  classBytes_ += bytes;
  return true;
}

size_t MetaspaceAccount::cost(size_t classBytes) const {
  return classBytes == 0 ? 0 : std::max(classBytes, least_);
}

}  // namespace breve
