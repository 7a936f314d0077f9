#include "runtime/report/format/output.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <chrono>
#include <optional>
#include <system_error>
#include <utility>

namespace breve::runtime::report {
namespace {

namespace fs = std::filesystem;

constexpr int kMostLinks = 40;  // as in the kernel
// The size of a trial write: more than a file system keeps in an inode, so that a full disk shows.
constexpr size_t kProbeSize = 4096;

[[noreturn]] void fail(int error = errno) {
  throw std::system_error(error, std::generic_category());
}

int checked(int result) {
  if (result < 0) fail();
  return result;
}

template <typename Action>
void namingFailures(const fs::path& name, Action action) {
  const auto named = [&](std::string_view reason) {
    return std::runtime_error(fmt::format("cannot write {}: {}", name.native(), reason));
  };
  try {
    action();
  } catch (const std::system_error& error) {
    throw named(error.code().message());
  } catch (const std::runtime_error& error) {
    throw named(error.what());
  }
}

std::optional<struct stat> statusOf(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) == 0) return status;
  if (errno != ENOENT) fail();
  return std::nullopt;
}

bool isOpenAs(const struct stat& file, int descriptor) {
  struct stat opened{};
  return fstat(descriptor, &opened) == 0 && opened.st_dev == file.st_dev &&
         opened.st_ino == file.st_ino;
}

// The N of a path /proc/self/fd/N, to which /dev/stdout and /dev/fd/N lead.
std::optional<int> descriptorAt(const fs::path& place) {
  std::error_code absent;
  if (!fs::equivalent(place.parent_path(), "/proc/self/fd", absent)) return std::nullopt;
  const std::string number = place.filename();
  int descriptor = -1;
  std::from_chars(number.data(), number.data() + number.size(), descriptor);
  return descriptor;
}

// The last link may lead to a file that does not exist yet.
fs::path followLinks(const fs::path& name) {
  fs::path place = fs::absolute(name);
  for (int links = 0; links < kMostLinks; ++links) {
    place = fs::canonical(place.parent_path()) / place.filename();
    if (descriptorAt(place) || !fs::is_symlink(place)) return place;
    place = place.parent_path() / fs::read_symlink(place);
  }
  fail(ELOOP);
}

void writeAll(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = ::write(descriptor, content.data(), content.size());
    if (written >= 0) {
      content.remove_prefix(written);
    } else if (errno == EAGAIN) {  // a descriptor that we were given may be non-blocking
      pollfd room{descriptor, POLLOUT, 0};
      if (poll(&room, 1, -1) < 0 && errno != EINTR) fail();
    } else if (errno != EINTR) {
      fail();
    }
  }
}

// The two cases in which a file and its folder may be written, and yet rename fails.
void requireRenamable(const fs::path& place, const struct stat& file) {
  struct statx details{};
  checked(statx(AT_FDCWD, place.c_str(), 0, 0, &details));
  if ((details.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0) {
    throw std::runtime_error("it is a mount point, which cannot be replaced. Mount its folder");
  }
  const struct stat folder = statusOf(place.parent_path()).value_or(file);
  const uid_t user = geteuid();
  if ((folder.st_mode & S_ISVTX) != 0 && user != 0 && user != file.st_uid && user != folder.st_uid)
    fail(EPERM);
}

// A hidden temporary file beside `place`. It is removed unless moveIntoPlace renames it.
class Draft {
 public:
  explicit Draft(const fs::path& place)
      : place_(place),
        earlier_(statusOf(place)),
        path_(place.parent_path() /
              fmt::format(".breve-{}-{:x}", getpid(),
                          std::chrono::steady_clock::now().time_since_epoch().count())),
        descriptor_(checked(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                 earlier_ ? 0600 : 0666))) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (descriptor_ >= 0) close(descriptor_);
    if (!path_.empty()) unlink(path_.c_str());
  }

  void write(std::string_view content) const { writeAll(descriptor_, content); }

  void moveIntoPlace() {
    if (earlier_) {
      // Only root may give a file away, and others only to a group that they are in.
      std::ignore = fchown(descriptor_, -1, earlier_->st_gid);
      std::ignore = fchown(descriptor_, earlier_->st_uid, -1);
      checked(fchmod(descriptor_, earlier_->st_mode & ALLPERMS));
      checked(fsync(descriptor_));  // or a power failure could lose both versions
    }
    checked(close(std::exchange(descriptor_, -1)));
    checked(rename(path_.c_str(), place_.c_str()));
    path_.clear();
  }

 private:
  fs::path place_;
  std::optional<struct stat> earlier_;
  fs::path path_;
  int descriptor_;
};

}  // namespace

Output::Output(fs::path name, Kind kind) : name_(std::move(name)), kind_(kind) {
  namingFailures(name_, [this] { prepare(); });
}

void Output::prepare() {
  place_ = followLinks(name_);
  if (const std::optional<int> descriptor = descriptorAt(place_)) {
    if ((checked(fcntl(*descriptor, F_GETFL)) & O_ACCMODE) == O_RDONLY) fail(EBADF);
    return openStream(checked(fcntl(*descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)));
  }
  if (fs::is_fifo(place_) || fs::is_character_file(place_)) {
    openStream(checked(open(place_.c_str(), O_WRONLY | O_NOCTTY | O_CLOEXEC)));
    if (::write(fileno(stream_.get()), "", 0) < 0) fail();  // a device may take nothing at all
    return;
  }
  requireReplaceable();
  Draft(place_).write(std::string(kProbeSize, '\n'));
}

void Output::openStream(int descriptor) {
  stream_.reset(fdopen(descriptor, "w"));
  if (stream_ == nullptr) fail();
}

void Output::requireReplaceable() const {
  const std::optional<struct stat> earlier = statusOf(place_);
  if (!earlier) return;
  if (S_ISDIR(earlier->st_mode)) fail(EISDIR);
  if (!S_ISREG(earlier->st_mode)) throw std::runtime_error("it is not a regular file");
  if (isOpenAs(*earlier, STDOUT_FILENO) || isOpenAs(*earlier, STDERR_FILENO)) {
    throw std::runtime_error("standard output or standard error goes to that file too");
  }
  if (earlier->st_size != 0) {
    const File file(std::fopen(place_.c_str(), "re"));
    if (file == nullptr) fail();
    if (!kind_.isKindOf(file.get())) {
      throw std::runtime_error(fmt::format(
          "it exists, and is not {}. Choose another name, or remove it", kind_.description()));
    }
  }
  checked(access(place_.c_str(), W_OK));
  requireRenamable(place_, *earlier);
}

void Output::write(std::string_view content) const {
  namingFailures(name_, [&] {
    if (stream_ != nullptr) return writeAll(fileno(stream_.get()), content);
    Draft draft(place_);
    draft.write(content);
    requireReplaceable();  // again, as the program may have written there meanwhile
    draft.moveIntoPlace();
  });
}

bool Output::sharesStream(int descriptor) const {
  const std::optional<struct stat> file = statusOf(place_);
  const std::optional<struct stat> sink = statusOf("/dev/null");
  const bool isSink = file && sink && S_ISCHR(file->st_mode) && file->st_rdev == sink->st_rdev;
  return file && !isSink && isOpenAs(*file, descriptor);
}

bool Output::collidesWith(const Output& other) const {
  if (other.stream_ != nullptr) return sharesStream(fileno(other.stream_.get()));
  if (stream_ != nullptr) return other.sharesStream(fileno(stream_.get()));
  return place_ == other.place_;
}

}  // namespace breve::runtime::report
