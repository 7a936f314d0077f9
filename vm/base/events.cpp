#include "vm/base/events.h"

#include <mutex>
#include <vector>

namespace breve {
namespace {

const auto startTime = std::chrono::steady_clock::now();
std::mutex publishing;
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
