#include "vm/base/events.h"

#include <vector>

#include "vm/base/mutex.h"

namespace breve {
namespace {

const auto startTime = std::chrono::steady_clock::now();
Mutex<LockRank::kEvents> publishing;
std::vector<std::function<void(const Event&)>> listeners;

}  // namespace

void subscribe(std::function<void(const Event&)> listener) {
  const std::scoped_lock lock(publishing);
  listeners.push_back(std::move(listener));
}

void publish(const Event& event) {
  const std::scoped_lock lock(publishing);
  for (const auto& listener : listeners) listener(event);
}

std::chrono::nanoseconds uptime() { return std::chrono::steady_clock::now() - startTime; }

}  // namespace breve
