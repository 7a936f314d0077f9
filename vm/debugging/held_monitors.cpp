#include "vm/debugging/held_monitors.h"

#include "vm/interpreter/unstructured_locking.h"
#include "vm/methods/structured_locking.h"

namespace breve {
namespace {

bool entersMonitors(const MethodBody& body) {
  for (uint32_t bci = 0; bci < body.bytecode.size; bci = body.instructionAt(bci).nextBci()) {
    if (body.instructionAt(bci).opcode() == Opcode::kMonitorenter) return true;
  }
  return false;
}

}  // namespace

std::vector<Object*> heldMonitors(const Method& method, uint32_t bci,
                                  FunctionRef<Object*(uint32_t slot)> objectIn) {
  const MethodBody& body = *method.body;
  std::vector<Object*> monitors;
  if (method.flags.isSynchronized()) monitors.push_back(objectIn(body.maxLocals));
  if (!body.hasStructuredLocking) {
    for (Object* listed : interpreter::listedMonitors(objectIn(body.heldMonitorsLocal())))
      monitors.push_back(listed);
  } else if (entersMonitors(body)) {
    const ControlFlow flow(method, ControlFlow::Stacks::kOmitted);
    for (const std::vector<uint32_t>& locals : monitorsHeldAt(*method.source().file, flow, bci)) {
      // Optimized code keeps only the local from which the monitor will be released.
      Object*& monitor = monitors.emplace_back();
      for (const uint32_t local : locals) monitor = monitor != nullptr ? monitor : objectIn(local);
    }
  }
  std::erase(monitors, nullptr);
  return monitors;
}

std::vector<Object*> heldMonitors(const Frame& frame) {
  return heldMonitors(*frame.method, frame.bci, [&](uint32_t slot) {
    return slot == frame.method->body->maxLocals ? frame.locked : frame.locals[slot].as<Object*>();
  });
}

}  // namespace breve
