#include "runtime/management/lock_depths.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "vm/methods/method_body.h"
#include "vm/traces/stack_trace.h"

namespace breve::runtime {
namespace {

// How many of the method's monitorenters are in force at `bci`. One pass in order is enough for the
// code that compilers write, in which every instruction is first reached from an earlier one.
int32_t openBlocksAt(const MethodBody& body, uint32_t bci) {
  std::unordered_multimap<uint32_t, uint32_t> handlerOfStart;
  for (const ExceptionHandler& entry : body.handlers.get()) {
    handlerOfStart.emplace(entry.start, entry.handler);
  }
  std::unordered_map<uint32_t, int32_t> openAtTarget;
  int32_t open = 0;
  for (uint32_t at = 0;;) {
    if (const auto known = openAtTarget.find(at); known != openAtTarget.end()) open = known->second;
    if (at >= bci) return open;
    const auto [first, last] = handlerOfStart.equal_range(at);
    std::for_each(first, last,
                  [&](const auto& entry) { openAtTarget.emplace(entry.second, open); });
    const Instruction instruction = body.instructionAt(at);
    if (instruction.opcode() == Opcode::kMonitorenter) ++open;
    if (instruction.opcode() == Opcode::kMonitorexit) --open;
    instruction.forEachTarget([&](uint32_t target) { openAtTarget.emplace(target, open); });
    at = instruction.nextBci();
  }
}

}  // namespace

// The entries are dealt out to the frames, oldest first.
std::vector<int32_t> depthsOfLocks(size_t lockCount, FunctionRef<void(FrameVisitor)> visitFrames,
                                   HiddenFrames hidden) {
  std::vector<std::pair<Frame, int32_t>> frames;
  int32_t visible = 0;
  visitFrames([&](const Frame& frame) {
    frames.emplace_back(
        frame, hidden == HiddenFrames::kLeftOut && isHiddenFrame(*frame.method) ? -1 : visible++);
    return true;
  });
  std::vector<int32_t> depths;
  for (const auto& [frame, depth] : std::views::reverse(frames)) {
    if (depths.size() >= lockCount) break;
    Method& method = *frame.method;
    int32_t count = method.flags.isSynchronized() ? 1 : 0;
    if (method.kind == MethodKind::kBytecode) count += openBlocksAt(bodyOf(method), frame.bci);
    depths.insert(depths.end(), std::max(count, 0), depth);
  }
  depths.resize(lockCount, -1);
  return depths;
}

}  // namespace breve::runtime
