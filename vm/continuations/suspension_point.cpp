#include "vm/continuations/suspension_point.h"

#include <vector>

#include "vm/base/arena.h"
#include "vm/base/no_safepoint.h"
#include "vm/classes/loader.h"
#include "vm/methods/assigned_locals.h"

namespace breve {
namespace {

// The most slots that any instruction reads as a primitive from each local.
std::vector<uint32_t> primitiveWidths(const MethodBody& body) {
  std::vector<uint32_t> widths(body.maxLocals);
  for (uint32_t bci = 0; bci < body.bytecode.size; bci = body.instructionAt(bci).nextBci()) {
    const auto access = body.instructionAt(bci).localAccess();
    if (!access || access->use == LocalAccess::Use::kStore || access->kind == Kind::kReference ||
        access->slot >= widths.size()) {
      continue;
    }
    widths[access->slot] = std::max<uint32_t>(widths[access->slot], slotCount(access->kind));
  }
  return widths;
}

SuspensionPoint& analyze(Method& method, uint32_t bci, bool awaitsResult) {
  const MethodBody& body = *method.body;
  const ControlFlow flow(method);
  std::vector<uint32_t> references = AssignedLocals(flow, Kind::kReference).before(bci);
  std::vector<uint32_t> widths = primitiveWidths(body);
  for (const uint32_t local : references) widths[local] = 0;

  if (method.flags.isSynchronized()) references.push_back(body.maxLocals + kLockedSlot);
  widths.resize(body.maxLocals + kFirstOperandSlot);

  std::vector<Kind> operands = flow.stackBefore(bci);
  if (awaitsResult) operands.resize(operands.size() - body.siteAt(bci).argumentSlots);
  for (const Kind kind : operands) {
    if (kind == Kind::kReference) references.push_back(widths.size());
    widths.push_back(kind == Kind::kReference ? 0 : slotCount(kind));
  }

  Arena& arena = *method.source().arena;
  const auto slotsOfWidth = [&](uint32_t width) {
    std::vector<uint32_t> slots;
    for (uint32_t slot = 0; slot < widths.size(); ++slot) {
      if (widths[slot] == width) slots.push_back(slot);
    }
    return arena.copy<uint32_t>(slots);
  };
  return *arena.make<SuspensionPoint>(
      SuspensionPoint{.method = &method,
                      .slotCount = static_cast<uint32_t>(widths.size()),
                      .references = arena.copy<uint32_t>(references),
                      .narrow = slotsOfWidth(1),
                      .wide = slotsOfWidth(2),
                      .bci = bci,
                      .awaitsResult = awaitsResult,
                      .hasAnchor = !isPermanent(method.source())});
}

}  // namespace

// Threads that race may add a point twice, which does no harm.
const SuspensionPoint& suspensionPointAt(Method& method, uint32_t bci, bool awaitsResult) {
  const NoSafepoint noSafepoint;
  Near<SuspensionPoint>& first = method.body->suspensionPoints;
  for (const SuspensionPoint* point = first.acquire(); point != nullptr; point = point->next) {
    if (point->bci == bci && point->awaitsResult == awaitsResult) return *point;
  }
  SuspensionPoint& point = analyze(method, bci, awaitsResult);
  const std::scoped_lock lock(suspensionPointsMutex);
  point.next = first.acquire();
  first.release(&point);
  return point;
}

}  // namespace breve
