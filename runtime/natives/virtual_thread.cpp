// java.lang.VirtualThread, and the natives of java.lang.Thread by which one is mounted.
#include "runtime/natives/builtin.h"

namespace breve::runtime {
namespace {

Object* currentCarrier(Thread& thread) { return thread.javaThread; }

void setCurrentThread(Thread& thread, Handle /*carrier*/, Handle current) {
  thread.currentThread = current.get();
}

const Builtins threadBuiltins{"java/lang/Thread",
                              {builtin<currentCarrier>("currentCarrierThread"),
                               builtin<setCurrentThread>("setCurrentThread")}};

}  // namespace
}  // namespace breve::runtime
