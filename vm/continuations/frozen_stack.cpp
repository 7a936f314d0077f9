#include "vm/continuations/frozen_stack.h"

#include <algorithm>
#include <cassert>
#include <cstring>
#include <ranges>
#include <utility>

#include "vm/base/no_safepoint.h"
#include "vm/classes/loader.h"
#include "vm/concurrency/monitor.h"
#include "vm/concurrency/stack_check.h"
#include "vm/execution/engine.h"
#include "vm/heap/global_roots.h"
#include "vm/heap/heap.h"
#include "vm/library/continuation_names.h"
#include "vm/library/core_names.h"
#include "vm/objects/checked_copy.h"
#include "vm/threads/lock_bias.h"
#include "vm/threads/rooted_list.h"

namespace breve {
namespace {

// An array of up to this many elements is not worth shrinking.
constexpr size_t kSmallArray = 256;

struct Arrays {
  [[gnu::always_inline]] explicit Arrays(Object* chunk)
      : words(static_cast<Array*>(library::chunkWords.get(chunk))),
        references(static_cast<Array*>(library::chunkReferences.get(chunk))),
        wordCount(library::chunkWordCount.get(chunk)),
        referenceCount(library::chunkReferenceCount.get(chunk)) {}

  void storeCounts(Object* chunk) const {
    library::chunkWordCount.set(chunk, wordCount);
    library::chunkReferenceCount.set(chunk, referenceCount);
  }

  const SuspensionPoint& newest() const {
    const uintptr_t address = words->elements<uint32_t>()[wordCount - 1];
    return *reinterpret_cast<const SuspensionPoint*>(address);
  }

  void push(const SuspensionPoint& point, const Slot* slots) {
    uint32_t* word = words->elements<uint32_t>().data() + wordCount;
    for (const uint32_t slot : point.narrow.get()) *word++ = slots[slot].as<uint32_t>();
    for (const uint32_t slot : point.wide.get()) {
      std::memcpy(word, &slots[slot], sizeof(Slot));
      word += 2;
    }
    *word++ = nearAddress(&point);
    wordCount = word - words->elements<uint32_t>().data();

    Reference* reference = references->elements<Reference>().data() + referenceCount;
    for (const uint32_t slot : point.references.get())
      *reference++ = compress(slots[slot].as<Object*>());
    if (point.hasAnchor) {
      *reference++ = compress(point.isCompiled() ? point.codeAnchor.get()
                                                 : point.method->source().mirror.get());
    }
    referenceCount = reference - references->elements<Reference>().data();
  }

  void pop(Slot* slots) {
    const SuspensionPoint& point = newest();
    wordCount -= point.frozenWords();
    const uint32_t* word = words->elements<uint32_t>().data() + wordCount;
    for (const uint32_t slot : point.narrow.get()) slots[slot].bits = *word++;
    for (const uint32_t slot : point.wide.get()) {
      std::memcpy(&slots[slot].bits, word, sizeof(Slot));
      word += 2;
    }

    referenceCount -= point.frozenReferences();
    const Reference* reference = references->elements<Reference>().data() + referenceCount;
    for (const uint32_t slot : point.references.get()) slots[slot] = Slot::of(expand(*reference++));
  }

  Array* words;
  Array* references;
  uint32_t wordCount;
  uint32_t referenceCount;
};

bool isRightSize(const Array* array, size_t needed) {
  if (array == nullptr) return false;
  const auto length = static_cast<size_t>(array->length);
  return length >= needed && length <= std::max(kSmallArray, 4 * needed);
}

// Most continuations only ever yield at one depth, so the first size is exact.
int32_t nextLength(const Array* array, size_t needed) {
  return static_cast<int32_t>(array == nullptr ? needed : needed + (needed / 2));
}

Object* anchorOfCode(Thread& thread, const SuspensionPoint& point) {
  if (point.codeAnchor) return point.codeAnchor.get();
  Array* anchor =
      library::object.newArray(thread, static_cast<int32_t>(point.anchoredClasses.size));
  size_t next = 0;
  for (const Class* type : point.anchoredClasses.get()) anchor->put(next++, type->mirror);
  refillWeakRoot(point.codeAnchor, anchor);
  return point.codeAnchor.get();
}

template <typename T>
std::vector<T>& scratch() {
  static thread_local std::vector<T> elements;
  return elements;
}

Frame interpretedFrame(const SuspensionPoint& point, std::span<const Slot> slots) {
  const std::span header = slots.subspan(point.method->body->maxLocals);
  return {.method = point.method,
          .bci = point.bci,
          .tier = Tier::kInterpreter,
          .locals = slots.data(),
          .locked = header[kLockedSlot].as<Object*>(),
          .operands = header.subspan(kFirstOperandSlot)};
}

// Each entry of the lock stack takes two elements: the object, and the same if it is reentered.
Array* locksOf(Object* chunk) {
  return chunk == nullptr ? nullptr : static_cast<Array*>(library::chunkLocks.get(chunk));
}

}  // namespace

FrameBatch::FrameBatch() : frames_(scratch<Entry>()) { assert(frames_.empty()); }

void FrameBatch::makeRoom(Thread& thread, Handle chunk) const {
  const Arrays before(chunk.get());
  const size_t wordCount = before.wordCount + wordCount_;
  const size_t referenceCount = before.referenceCount + referenceCount_;
  if (std::cmp_greater((wordCount / 2) + referenceCount, thread.slotsEnd - thread.slotsBegin)) {
    throwStackOverflow(thread);
  }
  const auto replace = [&](const LibraryField<Object*>& field, Class& type, size_t used,
                           size_t needed) {
    const Rooted old(thread, field.get(chunk));
    if (isRightSize(old.array(), needed)) return;
    Array* fresh = newArray(thread, type, nextLength(old.array(), needed));
    if (used != 0) copyArray(thread, old.get(), 0, fresh, 0, static_cast<int32_t>(used));
    field.set(chunk, fresh);
  };
  replace(library::chunkWords, primitiveArrayClass(BasicType::kInt), before.wordCount, wordCount);
  replace(library::chunkReferences, arrayClassOf(thread, library::object.load(thread)),
          before.referenceCount, referenceCount);
}

void FrameBatch::pushOnto(Thread& thread, Handle chunk) const {
  const Arrays arrays(chunk.get());
  if (!lacksAnchor_ && isRightSize(arrays.words, arrays.wordCount + wordCount_) &&
      isRightSize(arrays.references, arrays.referenceCount + referenceCount_)) {
    copyTo(chunk.get());
    return;
  }
  RootedList anchors(thread);
  for (const Entry& frame : frames_) {
    if (frame.point->isCompiled()) anchors.add(anchorOfCode(thread, *frame.point));
  }
  makeRoom(thread, chunk);
  copyTo(chunk.get());
}

void FrameBatch::copyTo(Object* chunk) const {
  const NoSafepoint noSafepoint;
  Arrays arrays(chunk);
  const auto added =
      arrays.references->elements<Reference>().subspan(arrays.referenceCount, referenceCount_);
  for (const auto& frame : frames_ | std::views::reverse) arrays.push(*frame.point, frame.slots);
  dirtyCards(added);
  arrays.storeCounts(chunk);
}

const SuspensionPoint* newestFrozenFrame(Object* chunk) {
  if (chunk == nullptr || library::chunkWordCount.get(chunk) == 0) return nullptr;
  return &Arrays(chunk).newest();
}

void popFrozenFrame(Object* chunk, Slot* slots) {
  Arrays arrays(chunk);
  const auto held = arrays.references->elements<Reference>().first(arrays.referenceCount);
  arrays.pop(slots);
  std::ranges::fill(held.subspan(arrays.referenceCount), Reference::kNull);
  arrays.storeCounts(chunk);
}

bool visitFrozenFrames(Object* chunk, FrameVisitor visit, FrameDetail detail) {
  if (chunk == nullptr) return true;
  std::vector<Slot> slots;
  const auto visitCopy = [&](Frame frame) {
    frame.place = nullptr;
    return visit(frame);
  };
  for (Arrays arrays(chunk); arrays.wordCount != 0;) {
    const SuspensionPoint& point = arrays.newest();
    slots.assign(point.slotCount, {});
    arrays.pop(slots.data());
    const bool goesOn = point.isCompiled()
                            ? engine->visitFrozenFrame(point, slots.data(), visitCopy, detail)
                            : visit(interpretedFrame(point, slots));
    if (!goesOn) return false;
  }
  return true;
}

Array* packLocks(Thread& thread, size_t first) {
  const size_t count = thread.heldLocks().size() - first;
  if (count == 0) return nullptr;
  Array* locks = library::object.newArray(thread, static_cast<int32_t>(2 * count));
  lockBiasedMonitors(thread);  // they may go on with another carrier
  size_t next = 0;
  for (const uintptr_t entry : thread.heldLocks().last(count)) {
    locks->put(next++, lockedObject(entry));
    locks->put(next++, (entry & ThreadState::kLightEntry) != 0 ? lockedObject(entry) : nullptr);
  }
  return locks;
}

void restoreLocks(Thread& thread, Object* chunk) {
  Array* locks = locksOf(chunk);
  if (locks == nullptr) return;
  library::chunkLocks.set(chunk, nullptr);
  for (int32_t i = 0; i < locks->length; i += 2) {
    thread.pushLock(locks->at(i), /*isLight=*/locks->at(i + 1) != nullptr);
  }
}

std::vector<Object*> frozenLocks(Object* chunk) {
  std::vector<Object*> objects;
  Array* locks = locksOf(chunk);
  for (int32_t i = 0; locks != nullptr && i < locks->length; i += 2)
    objects.push_back(locks->at(i));
  return objects;
}

}  // namespace breve
