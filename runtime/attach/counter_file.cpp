#include "runtime/attach/counter_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <charconv>
#include <csignal>
#include <filesystem>
#include <mutex>

#include "runtime/attach/listener.h"
#include "runtime/installation/private_folder.h"
#include "vm/base/mutex.h"

namespace breve::runtime {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFolderPrefix = "hsperfdata_";
// The largest size of a page, as the file is mapped over it.
constexpr size_t kFileSize = size_t{64} * 1024;

struct Prologue {
  std::array<uint8_t, 4> magic = {0xca, 0xfe, 0xc0, 0xc0};
  uint8_t isLittleEndian = 1;
  uint8_t majorVersion = 2;
  uint8_t minorVersion = 0;
  uint8_t isAccessible = 1;
  uint32_t used = sizeof(Prologue);
  uint32_t overflow = 0;
  int64_t changeTime = 0;
  uint32_t firstEntry = sizeof(Prologue);
  std::atomic<uint32_t> entries = 0;
};

struct Entry {
  uint32_t size;
  uint32_t nameOffset;
  uint32_t elements;  // zero for a number
  char type;
  uint8_t flags;
  Units units;
  Variability variability;
  uint32_t dataOffset;
};

constinit Mutex<LockRank::kPerfCounters> mutex;
constinit std::byte* memory = nullptr;
constinit std::string* sharedPath = nullptr;
constinit bool isWithdrawn = false;

Prologue& prologue() {
  mutex.assertHeld();
  if (memory == nullptr) {
    void* mapped =
        mmap(nullptr, kFileSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) throw std::bad_alloc();
    memory = reinterpret_cast<std::byte*>(new (mapped) Prologue);
  }
  return *reinterpret_cast<Prologue*>(memory);
}

constexpr size_t inWords(size_t size) { return (size + 7) & ~size_t{7}; }

void* add(const CounterShape& shape, size_t elements) {
  const size_t dataSize = elements == 0 ? sizeof(int64_t) : inWords(elements);
  const size_t dataOffset = inWords(sizeof(Entry) + shape.name.size() + 1);
  const std::scoped_lock lock(mutex);
  Prologue& head = prologue();
  if (dataOffset + dataSize > kFileSize - head.used)
    return new int64_t[dataSize / sizeof(int64_t)]{};
  std::byte* start = memory + head.used;
  const uint8_t isSupported = shape.name.starts_with("java.") ? 1 : 0;
  new (start) Entry{static_cast<uint32_t>(dataOffset + dataSize),
                    sizeof(Entry),
                    static_cast<uint32_t>(elements),
                    elements == 0 ? 'J' : 'B',
                    isSupported,
                    shape.units,
                    shape.variability,
                    static_cast<uint32_t>(dataOffset)};
  shape.name.copy(reinterpret_cast<char*>(start + sizeof(Entry)), shape.name.size());
  head.used += dataOffset + dataSize;
  ++head.changeTime;
  ++head.entries;
  return start + dataOffset;
}

// A VM in another container may share the folder, so a file is stale only if nobody holds its lock.
void removeIfStale(const fs::path& file) {
  const std::string name = file.filename();
  int process = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), process);
  if (end != name.data() + name.size() || process <= 0 ||
      (process != getpid() && (kill(process, 0) == 0 || errno != ESRCH)))
    return;
  const int descriptor = open(file.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return;
  if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 && unlink(file.c_str()) == 0 && process != getpid())
    unlink(attachSocketOf(process).c_str());
  close(descriptor);
}

std::string userName() {
  passwd entry{};
  passwd* found = nullptr;
  std::vector<char> texts(size_t{16} * 1024);
  return getpwuid_r(geteuid(), &entry, texts.data(), texts.size(), &found) == 0 && found != nullptr
             ? entry.pw_name
             : "";
}

}  // namespace

int64_t& addCounter(const CounterShape& shape) { return *static_cast<int64_t*>(add(shape, 0)); }

std::span<char> addText(const CounterShape& shape, size_t size) {
  return {static_cast<char*>(add(shape, std::max<size_t>(size, 1))), size};
}

void shareCounters() {
  const std::string user = userName();
  const fs::path folder = fmt::format("/tmp/{}{}", kFolderPrefix, user);
  if (user.empty() || !makePrivateFolder(folder)) return;
  std::error_code error;
  for (fs::directory_iterator file(folder, error), end; !error && file != end;
       file.increment(error))
    removeIfStale(file->path());
  const std::string path = folder / std::to_string(getpid());
  const std::scoped_lock lock(mutex);
  if (isWithdrawn) return;
  prologue();
  const int descriptor =
      open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0) return;
  // Writing it all takes the disk's space now, so no later store can fault. The mapping keeps the
  // lock.
  if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 &&
      std::cmp_equal(write(descriptor, memory, kFileSize), kFileSize) &&
      mmap(memory, kFileSize, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, descriptor, 0) !=
          MAP_FAILED) {
    sharedPath = new std::string(path);
  } else {
    unlink(path.c_str());
  }
  close(descriptor);
}

void withdrawCounters() {
  const std::scoped_lock lock(mutex);
  isWithdrawn = true;
  // A forked child does not own the file.
  if (sharedPath != nullptr && sharedPath->ends_with(fmt::format("/{}", getpid())))
    unlink(sharedPath->c_str());
}

std::span<std::byte> mapCountersOf(int process) {
  if (process == 0) {
    const std::scoped_lock lock(mutex);
    return {reinterpret_cast<std::byte*>(&prologue()), kFileSize};
  }
  std::error_code error;
  for (fs::directory_iterator folder("/tmp", error), end; !error && folder != end;
       folder.increment(error)) {
    if (!folder->path().filename().native().starts_with(kFolderPrefix)) continue;
    const int descriptor = open((folder->path() / std::to_string(process)).c_str(),
                                O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) continue;
    struct stat status{};
    const bool isUsable =
        fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= INT32_MAX;
    void* mapped =
        isUsable ? mmap(nullptr, status.st_size, PROT_READ, MAP_SHARED, descriptor, 0) : MAP_FAILED;
    close(descriptor);
    if (mapped != MAP_FAILED)
      return {static_cast<std::byte*>(mapped), static_cast<size_t>(status.st_size)};
  }
  return {};
}

void unmapCounters(std::span<std::byte> counters) {
  const std::scoped_lock lock(mutex);
  if (counters.data() != memory) munmap(counters.data(), counters.size());
}

}  // namespace breve::runtime
