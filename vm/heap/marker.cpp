#include "vm/heap/marker.h"

#include "vm/heap/prefetch_queue.h"

namespace breve {
namespace {

constexpr uint32_t kSliceLength = 256;
// About so many objects and elements are scanned between two looks at the time.
constexpr size_t kBatchEffort = 1024;

}  // namespace

Marker::Worker::Worker(Marker& marker, bool isShared)
    : marker_(marker),
      spaces_(marker.spaces_),
      marks_(spaces_.tables.marks),
      isShared_(isShared),
      surelyInScope_(marker.scope_ == Scope::kTenured ? marker.oldEnd_ - 1 : SIZE_MAX - 1),
      stack_(marker.work_) {}

void Marker::Worker::markDelayed() {
  for (Reference& reference : delayed_) mark(std::exchange(reference, Reference::kNull));
}

Marker::Worker::~Worker() {
  markDelayed();
  marker_.scannedBytes_ += scannedBytes_;
  marker_.promotedBytes_ += promotedBytes_;
  if (discovered_.empty()) return;
  const std::lock_guard lock(marker_.mutex_);
  marker_.references_.add(discovered_);
}

void Marker::Worker::discover(Object* reference) {
  if (marker_.references_.discover(reference, *this)) discovered_.push_back(reference);
}

// Returns the effort that it took.
[[gnu::always_inline]] inline size_t Marker::Worker::scan(Work work) {
  Object* object = expand(work.object);
  const Class& type = *object->type;
  const auto markPlace = [this](Reference& place)
                             __attribute__((always_inline)) { mark(loadAt<Reference>(&place)); };
  if (work.firstElement == 0) [[likely]] {
    mark(type.mirror);
    if (spaces_.canMove(object)) [[likely]] {
      const size_t size = objectSize(object, type);
      marks_.setRange(wordOf(object), wordsIn(size), isShared_);
      scannedBytes_ += size;
    }
  }
  if (type.shape != Shape::kReferenceArray) {
    forEachStrongPlace(object, type, markPlace);
    if (hasReferent(type.shape)) [[unlikely]] {
      discover(object);
    }
    return 1;
  }
  std::span<Reference> slice = object->asArray()->elements<Reference>().subspan(work.firstElement);
  if (slice.size() > kSliceLength) {
    slice = slice.first(kSliceLength);
    stack_.push({work.object, work.firstElement + kSliceLength});
  }
  for (Reference& place : slice) marks_.prefetch(wordOf(loadAt<Reference>(&place)));
  for (Reference& place : slice) markPlace(place);
  return 1 + slice.size() / 4;
}

void Marker::Worker::scanSome() {
  PrefetchQueue<Work> delayed;
  for (size_t effort = 0;;) {
    while (effort < kBatchEffort && !stack_.isEmpty() && !delayed.isFull()) {
      const Work work = stack_.pop();
      delayed.push(work, expand(work.object));
    }
    if (delayed.isEmpty()) return;
    effort += scan(delayed.pop());
  }
}

void Marker::Worker::trace(TimeIsUp timeIsUp) {
  stack_.drain(timeIsUp, [this] { scanSome(); });
}

bool Marker::trace(const Staffing& staffing, TimeIsUp timeIsUp) {
  return isDone() ||
         staffing.share(
             timeIsUp, [this] { return isDone(); },
             [this](Shift shift) { Worker(*this, shift.isShared).trace(shift.timeIsUp); });
}

}  // namespace breve
