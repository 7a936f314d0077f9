#include "jit/engine/compiled_frames.h"

#include <algorithm>

#include "vm/execution/frame_roots.h"
#include "vm/execution/handlers.h"
#include "vm/threads/thread.h"

namespace breve::jit {
namespace {

void visitFrame(ExitFrame* callee, RootVisitor visit) {
  const CompiledFrame frame(callee);
  const std::span<const Root> roots = frame.code.rootsOf(frame.site);
  const auto isNamed = [&](Object** place) {
    return std::ranges::any_of(roots, [&](Root root) {
      return root.reg == Register::kNone && place == &frame.slots[root.slot].reference();
    });
  };
  // An operand may still lie in its local, and no place is to be visited twice.
  visitSlots(frame.method(), frame.site.bci, frame.slots, {}, [&](Object*& local) {
    if (!isNamed(&local)) visit(local);
  });
  if (frame.method().flags.isSynchronized()) {
    visit(frame.slots[frame.code.frame.lockSlot()].reference());
  }
  for (const Root root : roots) {
    if (root.reg == Register::kNone) {
      visit(frame.slots[root.slot].reference());
    } else if (root.slot == Root::kNoSlot) {
      visit(reinterpret_cast<Object*&>(savedRegister(callee, root.reg)));
    } else {
      savedRegister(callee, root.reg) = frame.slots[root.slot].bits;  // copies come last
    }
  }
}

}  // namespace

bool visitCompiledFrames(ExitFrame*& exit, FrameVisitor visit) {
  for (; exit->returnAddress != returnToEntry; exit = exit->caller) {
    const CompiledFrame frame(exit);
    const Slot* lock = frame.slots + frame.code.frame.lockSlot();
    if (!visit({&frame.method(), frame.site.bci, Tier::kTemplate, frame.slots, lock + 1,
                lock->as<Object*>()}))
      return false;
  }
  exit = exitBeforeEntry(exit->caller);
  return true;
}

void visitCompiledRoots(ExitFrame*& exit, RootVisitor visit) {
  for (; exit->returnAddress != returnToEntry; exit = exit->caller) visitFrame(exit, visit);
  exit = exitBeforeEntry(exit->caller);
}

// Frames are given up one by one, so that a collection meanwhile sees only those that are left.
ExitFrame unwindCompiledFrames(Thread& thread) noexcept {
  for (ExitFrame*& exit = thread.compiledExit;; exit = exit->caller) {
    if (exit->returnAddress == returnToEntry) return *exit;
    const CompiledFrame frame(exit);
    if (frame.site.kind == SiteKind::kPrologue) continue;
    if (const auto handler = findHandler(thread, frame.method(), frame.site.bci)) {
      return {exit->caller, frame.code.find(frame.code.handlers, *handler)};
    }
    if (frame.method().flags.isSynchronized()) {
      exitMonitorAbruptly(thread, frame.slots[frame.code.frame.lockSlot()].reference());
    }
  }
}

}  // namespace breve::jit
