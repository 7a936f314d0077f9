#include "vm/continuations/frozen_stack.h"

#include <algorithm>
#include <utility>

#include "vm/base/no_safepoint.h"
#include "vm/classes/loader.h"
#include "vm/concurrency/monitor.h"
#include "vm/concurrency/stack_check.h"
#include "vm/heap/heap.h"
#include "vm/library/continuation_names.h"
#include "vm/library/core_names.h"
#include "vm/objects/checked_copy.h"

namespace breve {
namespace {

// An array of up to this many elements is not worth shrinking.
constexpr size_t kSmallArray = 256;

struct Arrays {
  explicit Arrays(Object* chunk)
      : words(static_cast<Array*>(library::chunkWords.get(chunk))),
        references(static_cast<Array*>(library::chunkReferences.get(chunk))),
        wordCount(library::chunkWordCount.get(chunk)),
        referenceCount(library::chunkReferenceCount.get(chunk)) {}

  void storeCounts(Object* chunk) const {
    library::chunkWordCount.set(chunk, wordCount);
    library::chunkReferenceCount.set(chunk, referenceCount);
  }

  // Reads in the order in which FrameBatch::add writes.
  const SuspensionPoint& pop(std::vector<Slot>& slots) {
    const auto next = [&] { return uint64_t{words->elements<uint32_t>()[--wordCount]}; };
    const auto& point = *reinterpret_cast<const SuspensionPoint*>(next());
    slots.assign(point.slotCount, {});
    for (const uint32_t slot : point.narrow.get()) slots[slot].bits = next();
    for (const uint32_t slot : point.wide.get()) {
      const uint64_t low = next();
      slots[slot].bits = next() << 32 | low;
    }
    for (const uint32_t slot : point.references.get()) {
      slots[slot] = Slot::of(references->at(--referenceCount));
    }
    if (point.keepsMirror) --referenceCount;
    return point;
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

std::vector<uint32_t>& scratchWords() {
  static thread_local std::vector<uint32_t> words;
  return words;
}

// Each entry of the lock stack takes two elements: the object, and the same if it is reentered.
Array* locksOf(Object* chunk) {
  return chunk == nullptr ? nullptr : static_cast<Array*>(library::chunkLocks.get(chunk));
}

}  // namespace

FrameBatch::FrameBatch(Thread& thread)
    : thread_(thread), words_(scratchWords()), firstReference_(thread.localReferences.size()) {}

FrameBatch::~FrameBatch() {
  words_.clear();
  thread_.localReferences.resize(firstReference_);
}

void FrameBatch::add(const Frame& frame, bool awaitsResult) {
  const NoSafepoint noSafepoint;
  const SuspensionPoint& point = suspensionPointAt(*frame.method, frame.bci, awaitsResult);
  std::deque<Object*>& references = thread_.localReferences;
  const uint32_t lockSlot = frame.method->body->maxLocals;
  const auto valueOf = [&](uint32_t slot) {
    if (slot == lockSlot) return Slot::of(frame.locked);
    return slot < lockSlot ? frame.locals[slot] : frame.operands[slot - lockSlot - 1];
  };
  words_.push_back(nearAddress(&point));
  for (const uint32_t slot : point.narrow.get()) words_.push_back(valueOf(slot).as<uint32_t>());
  for (const uint32_t slot : point.wide.get()) {
    const uint64_t bits = valueOf(slot).bits;
    words_.push_back(static_cast<uint32_t>(bits));
    words_.push_back(static_cast<uint32_t>(bits >> 32));
  }
  for (const uint32_t slot : point.references.get())
    references.push_back(valueOf(slot).as<Object*>());
  if (point.keepsMirror) references.push_back(frame.method->holder->mirror);
}

void FrameBatch::makeRoom(Handle chunk) const {
  const Arrays before(chunk.get());
  const size_t wordCount = before.wordCount + words_.size();
  const size_t referenceCount =
      before.referenceCount + thread_.localReferences.size() - firstReference_;
  if (isRightSize(before.words, wordCount) && isRightSize(before.references, referenceCount))
    return;
  if (std::cmp_greater(wordCount + referenceCount, thread_.slotsEnd - thread_.slotsBegin)) {
    throwStackOverflow(thread_);
  }
  const auto replace = [&](const LibraryField<Object*>& field, Class& type, size_t used,
                           size_t needed) {
    const Rooted old(thread_, field.get(chunk));
    if (isRightSize(old.array(), needed)) return;
    Array* fresh = newArray(thread_, type, nextLength(old.array(), needed));
    if (used != 0) copyArray(thread_, old.get(), 0, fresh, 0, static_cast<int32_t>(used));
    field.set(chunk, fresh);
  };
  replace(library::chunkWords, primitiveArrayClass(BasicType::kInt), before.wordCount, wordCount);
  replace(library::chunkReferences, arrayClassOf(thread_, library::object.load(thread_)),
          before.referenceCount, referenceCount);
}

void FrameBatch::pushOnto(Handle chunk) const {
  makeRoom(chunk);
  Arrays arrays(chunk.get());
  std::ranges::reverse_copy(words_, arrays.words->elements<uint32_t>().data() + arrays.wordCount);
  arrays.wordCount += words_.size();
  auto reference = thread_.localReferences.rbegin();
  for (size_t i = thread_.localReferences.size(); i != firstReference_; --i) {
    arrays.references->put(arrays.referenceCount++, *reference++);
  }
  arrays.storeCounts(chunk.get());
}

bool popFrozenFrame(Object* chunk, FrameImage& image) {
  if (chunk == nullptr) return false;
  Arrays arrays(chunk);
  if (arrays.wordCount == 0) return false;
  const std::span<Reference> held =
      arrays.references->elements<Reference>().first(arrays.referenceCount);
  const SuspensionPoint& point = arrays.pop(image.slots);
  std::ranges::fill(held.subspan(arrays.referenceCount), Reference::kNull);
  arrays.storeCounts(chunk);
  image.method = point.method;
  image.bci = point.bci;
  image.awaitsResult = point.awaitsResult;
  return true;
}

bool visitFrozenFrames(Object* chunk, FrameVisitor visit) {
  if (chunk == nullptr) return true;
  std::vector<Slot> slots;
  for (Arrays arrays(chunk); arrays.wordCount != 0;) {
    const SuspensionPoint& point = arrays.pop(slots);
    if (!visit({point.method, point.bci, Tier::kInterpreter, slots.data()})) return false;
  }
  return true;
}

Array* packLocks(Thread& thread, size_t first) {
  const size_t count = thread.heldLocks().size() - first;
  if (count == 0) return nullptr;
  Array* locks = library::object.newArray(thread, static_cast<int32_t>(2 * count));
  size_t next = 0;
  for (const uintptr_t entry : thread.heldLocks().last(count)) {
    locks->put(next++, lockedObject(entry));
    locks->put(next++, (entry & ThreadState::kReentered) != 0 ? lockedObject(entry) : nullptr);
  }
  return locks;
}

void restoreLocks(Thread& thread, Object* chunk) {
  Array* locks = locksOf(chunk);
  if (locks == nullptr) return;
  library::chunkLocks.set(chunk, nullptr);
  for (int32_t i = 0; i < locks->length; i += 2) {
    thread.pushLock(locks->at(i), /*reenters=*/locks->at(i + 1) != nullptr);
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
