#include "runtime/attach/listener.h"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <system_error>

#include "runtime/attach/operations.h"
#include "runtime/binding/java_threads.h"
#include "runtime/process/configuration.h"
#include "runtime/process/messages.h"
#include "vm/base/events.h"
#include "vm/base/text.h"

namespace breve::runtime {
namespace {

constexpr size_t kRequestTexts = 5;  // the version, the operation and its arguments
constexpr size_t kLongestRequest = size_t{64} * 1024;
// One client is served at a time, and none may keep the others waiting for ever.
constexpr timeval kPatience{.tv_sec = 30};

constinit std::atomic<int> listening = -1;

bool isTrusted(uid_t user) { return user == geteuid() || user == 0; }

bool isTrustedFile(const std::string& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0 && isTrusted(status.st_uid);
}

// Tools connect as soon as they see the socket's name, so it gets that last.
int openSocket() {
  const std::string path = attachSocketOf(getpid());
  const std::string unfinished = path + ".tmp";
  sockaddr_un address{.sun_family = AF_UNIX};
  unfinished.copy(std::data(address.sun_path), sizeof address.sun_path - 1);
  unlink(unfinished.c_str());
  const int socket = ::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (socket >= 0 && bind(socket, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0 &&
      chmod(unfinished.c_str(), S_IRUSR | S_IWUSR) == 0 &&
      lchown(unfinished.c_str(), geteuid(), getegid()) == 0 && listen(socket, SOMAXCONN) == 0 &&
      rename(unfinished.c_str(), path.c_str()) == 0)
    return socket;
  writeMessage(stderr, fmt::format("breve: tools cannot attach through {}: {}\n", path,
                                   std::generic_category().message(errno)));
  close(socket);
  unlink(unfinished.c_str());
  return -1;
}

// Nothing if the client is another user's, or does not keep to the protocol.
std::optional<AttachRequest> readRequest(int client) {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || !isTrusted(peer.uid) ||
      setsockopt(client, SOL_SOCKET, SO_RCVTIMEO, &kPatience, sizeof kPatience) != 0 ||
      setsockopt(client, SOL_SOCKET, SO_SNDTIMEO, &kPatience, sizeof kPatience) != 0)
    return std::nullopt;
  std::string received;
  while (std::cmp_less(std::ranges::count(received, '\0'), kRequestTexts)) {
    std::array<char, 4096> part;
    const ssize_t count = TEMP_FAILURE_RETRY(recv(client, part.data(), part.size(), 0));
    if (count <= 0 || received.size() > kLongestRequest) return std::nullopt;
    received.append(part.data(), count);
  }
  std::string_view rest = received;
  if (takeUntil(rest, '\0') != "1") return std::nullopt;
  AttachRequest request{.operation = std::string(takeUntil(rest, '\0'))};
  for (std::string& argument : request.arguments) argument = takeUntil(rest, '\0');
  return request;
}

void sendAll(int client, std::string_view text) {
  for (ssize_t count = 0; !text.empty() && count >= 0;
       text.remove_prefix(std::max<ssize_t>(count, 0)))
    count = TEMP_FAILURE_RETRY(send(client, text.data(), text.size(), MSG_NOSIGNAL));
}

void serve(Thread& thread, int socket) {
  const SafeRegion waiting(thread);
  while (listening == socket) {
    const int client = accept4(socket, nullptr, nullptr, SOCK_CLOEXEC);
    if (client < 0) {
      if (errno != EINTR && listening == socket) sleep(1);  // as when no descriptor is left
      continue;
    }
    if (const std::optional<AttachRequest> request = readRequest(client)) {
      thread.leaveSafeRegion();
      const std::string reply = answer(thread, *request);
      thread.enterSafeRegion();
      sendAll(client, reply);
    }
    close(client);
  }
  close(socket);
}

}  // namespace

std::filesystem::path attachSocketOf(int process) {
  return fmt::format("/tmp/.java_pid{}", process);
}

// A cleaner of /tmp may have removed the socket of a server that has long been running.
void startListening(Thread& thread) {
  if (!configuration().options.allowsAttach ||
      (listening >= 0 && isTrustedFile(attachSocketOf(getpid()))))
    return;
  const int socket = openSocket();
  if (socket < 0) return;
  if (const int former = listening.exchange(socket); former >= 0) {
    shutdown(former, SHUT_RDWR);
  } else {
    subscribe([](const Event& event) {
      if (std::holds_alternative<VmExiting>(event)) unlink(attachSocketOf(getpid()).c_str());
    });
  }
  startSystemThread(thread, "Attach Listener",
                    [socket](Thread& listener) { serve(listener, socket); });
}

bool listenIfAsked(Thread& thread) {
  const std::string name = fmt::format(".attach_pid{}", getpid());
  if (!configuration().options.allowsAttach ||
      (!isTrustedFile(name) && !isTrustedFile("/tmp/" + name)))
    return false;
  startListening(thread);
  return true;
}

}  // namespace breve::runtime
