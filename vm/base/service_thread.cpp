#include "vm/base/service_thread.h"

#include <pthread.h>

#include <csignal>
#include <memory>
#include <tuple>

#include "vm/base/address_space.h"
#include "vm/base/system_calls.h"

namespace breve {
namespace {

constexpr size_t kStackSize = 512 * kKiB;

struct Service {
  const char* name;
  std::function<void()> body;
};

void* serve(void* argument) {
  const std::unique_ptr<Service> service(static_cast<Service*>(argument));
  pthread_setname_np(pthread_self(), service->name);
  service->body();
  return nullptr;
}

}  // namespace

bool startServiceThread(const char* name, std::function<void()> body) {
  auto service = std::make_unique<Service>(name, std::move(body));
  sigset_t all;
  sigset_t former;
  sigfillset(&all);
  mustSucceed(pthread_sigmask(SIG_SETMASK, &all, &former), "pthread_sigmask");
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  mustSucceed(pthread_attr_setstacksize(&attributes, kStackSize), "pthread_attr_setstacksize");
  pthread_t thread{};
  const bool isStarted = pthread_create(&thread, &attributes, serve, service.get()) == 0;
  pthread_attr_destroy(&attributes);
  mustSucceed(pthread_sigmask(SIG_SETMASK, &former, nullptr), "pthread_sigmask");
  if (isStarted) std::ignore = service.release();  // the new thread owns it
  return isStarted;
}

}  // namespace breve
