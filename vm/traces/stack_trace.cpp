// A Throwable's backtrace is an int[]: a word that says whether the frame that threw is hidden,
// and then a method's near address and a bci for each frame. If any of the classes can be unloaded,
// it is instead an Object[] of that int[] and their mirrors.
#include "vm/traces/stack_trace.h"

#include <algorithm>
#include <utility>

#include "vm/classes/loader.h"
#include "vm/classes/modules.h"
#include "vm/heap/heap.h"
#include "vm/library/stack_names.h"
#include "vm/methods/method_body.h"
#include "vm/objects/strings.h"
#include "vm/objects/upcalls.h"
#include "vm/traces/null_message.h"

namespace breve {
namespace {

// Enough to show where the heap ran out, and for most traces to be gathered without growing.
constexpr int32_t kShortTraceDepth = 64;

struct RecordedFrame {
  Near<Method> method;
  uint32_t bci;
};

constexpr int32_t wordsFor(size_t depth) { return static_cast<int32_t>(1 + 2 * depth); }

int32_t& topIsHiddenIn(Array* words) { return words->elements<int32_t>()[0]; }

RecordedFrame* framesIn(Array* words) {
  return reinterpret_cast<RecordedFrame*>(words->elements<int32_t>().data() + 1);
}

// Null if no trace was recorded.
Array* wordsIn(Object* backtrace) {
  if (backtrace == nullptr) return nullptr;
  const bool hasMirrors = backtrace->type->shape == Shape::kReferenceArray;
  return (hasMirrors ? backtrace->asArray()->at(0) : backtrace)->asArray();
}

Array* wordsOf(Object* throwable) { return wordsIn(library::throwableBacktrace.get(throwable)); }

// Passes on the frames of the throwable's trace, and returns whether the one that threw is hidden.
template <typename Recorder>
bool traceFrames(Thread& thread, const Class& thrown, uint32_t limit, Recorder record) {
  enum class Part : uint8_t { kFillingIn, kConstructing, kTrace };
  Part part = Part::kFillingIn;
  bool topIsHidden = false;
  uint32_t depth = 0;
  forEachFrame(thread, [&](const Frame& frame) {
    const Method& method = *frame.method;
    if (part != Part::kTrace) {
      const bool isOwn = thrown.isSubtypeOf(*method.holder);
      if (isOwn && part == Part::kFillingIn && method.name() == "fillInStackTrace") return true;
      part = isOwn && method.isConstructor() ? Part::kConstructing : Part::kTrace;
      if (part == Part::kConstructing) return true;
      topIsHidden = isHiddenFrame(method);
    }
    if (isHiddenFrame(method)) return true;
    record(RecordedFrame{frame.method, frame.bci});
    return ++depth != limit;  // a limit of zero is none
  });
  return topIsHidden;
}

// Mirrors are pinned, and these are alive because their methods are running.
std::vector<Object*> unloadableMirrors(std::span<const RecordedFrame> frames) {
  std::vector<Object*> mirrors;
  const Loader* previous = nullptr;
  for (const RecordedFrame& frame : frames) {
    const Class& source = frame.method->source();
    // One class keeps all of its loader's, but for the hidden ones and the later versions.
    const bool isKept = !source.isHidden && !source.isLaterVersion() &&
                        std::exchange(previous, source.loader) == source.loader;
    if (!isKept && !isPermanent(source)) mirrors.push_back(source.mirror);
  }
  return mirrors;
}

Object* classNameString(Thread& thread, const Class& type) {
  Object* known = library::mirrorName.get(type.mirror);
  if (known != nullptr) return known;
  Object* name = internString(thread, type.externalName());
  std::atomic_thread_fence(std::memory_order_release);
  library::mirrorName.set(type.mirror, name);
  return name;
}

Object* internUnlessEmpty(Thread& thread, std::string_view text) {
  return text.empty() ? nullptr : internString(thread, text);
}

}  // namespace

bool isHiddenFrame(const Method& method) {
  return (method.hints.has(Hint::kHidden) || method.holder->isHidden) &&
         !settings.showsHiddenFrames;
}

void fillInStackTrace(Thread& thread, Handle throwable) {
  library::throwableDepth.set(throwable, 0);
  library::throwableBacktrace.set(throwable, nullptr);
  if (!settings.recordsStackTraces) return;
  std::vector<RecordedFrame> frames;
  frames.reserve(kShortTraceDepth);
  const bool topIsHidden = traceFrames(thread, *throwable->type, settings.maxStackTraceDepth,
                                       [&](RecordedFrame frame) { frames.push_back(frame); });
  Rooted backtrace(thread, newArray(thread, BasicType::kInt, wordsFor(frames.size())));
  topIsHiddenIn(backtrace.array()) = topIsHidden ? 1 : 0;
  std::ranges::copy(frames, framesIn(backtrace.array()));

  if (const std::vector<Object*> mirrors = unloadableMirrors(frames); !mirrors.empty()) {
    Array* both = library::object.newArray(thread, static_cast<int32_t>(1 + mirrors.size()));
    both->put(0, backtrace.get());
    for (size_t i = 0; i < mirrors.size(); ++i) both->put(1 + i, mirrors[i]);
    backtrace.set(both);
  }
  std::atomic_thread_fence(std::memory_order_release);
  library::throwableBacktrace.set(throwable, backtrace.get());
  library::throwableDepth.set(throwable, static_cast<int32_t>(frames.size()));
}

void reserveStackTrace(Thread& thread, Handle throwable) {
  const Rooted words(thread, newArray(thread, BasicType::kInt, wordsFor(kShortTraceDepth)));
  Array* both = library::object.newArray(thread, 1 + kShortTraceDepth);
  both->put(0, words.get());
  library::throwableBacktrace.set(throwable, both);
}

void fillInReservedStackTrace(Thread& thread, Object* throwable) {
  if (!settings.recordsStackTraces) return;
  Array* both = library::throwableBacktrace.get(throwable)->asArray();
  RecordedFrame* frames = framesIn(wordsOf(throwable));
  uint32_t limit = kShortTraceDepth;
  if (settings.maxStackTraceDepth != 0) limit = std::min(limit, settings.maxStackTraceDepth);
  int32_t depth = 0;
  traceFrames(thread, *throwable->type, limit, [&](RecordedFrame frame) {
    frames[depth] = frame;
    both->put(++depth, frame.method->source().mirror);
  });
  library::throwableDepth.set(throwable, depth);
}

std::vector<Frame> recordedFrames(Object* throwable) {
  return recordedFrames(library::throwableBacktrace.get(throwable),
                        library::throwableDepth.get(throwable));
}

std::vector<Frame> recordedFrames(Object* backtrace, int32_t depth) {
  Array* words = wordsIn(backtrace);
  if (words == nullptr) return {};
  // The two fields disagree while another thread is filling in the trace again.
  depth = std::clamp(depth, 0, words->length / 2);
  std::vector<Frame> frames;
  frames.reserve(depth);
  for (const RecordedFrame& frame : std::span(framesIn(words), depth)) {
    frames.push_back({frame.method, frame.bci, Tier::kInterpreter});
  }
  return frames;
}

std::string_view sourceFileName(const Class& type) {
  const PoolIndex name = type.file->indexAttribute(type.file->attributes(), "SourceFile");
  return name == PoolIndex::kNone ? std::string_view() : type.file->utf8(name);
}

namespace {

// `before` describes a frame of the method `former`, unless that is null. Neighbours often share
// their module or class, and to copy a name is far cheaper than to intern it.
void describe(Thread& thread, Handle element, const Method& method, int32_t line, Handle before,
              const Method* former) {
  const auto name = [&](const LibraryField<Object*>& field, bool isShared, auto makeText) {
    field.set(element, isShared ? field.get(before) : internUnlessEmpty(thread, makeText()));
  };
  const Class& holder = *method.holder;
  const Module& module = holder.module();
  const bool sharesClass = former != nullptr && &former->source() == &method.source();
  const bool sharesModule = former != nullptr && &former->holder->module() == &module;
  library::traceElementMirror.set(element, holder.mirror);
  library::traceElementLine.set(element, line);
  library::traceElementClass.set(element, classNameString(thread, holder));
  name(library::traceElementMethod, former == &method, [&] { return method.name(); });
  name(library::traceElementFile, sharesClass, [&] { return sourceFileName(method.source()); });
  if (Object* loader = holder.loader->javaLoader()) {
    library::traceElementLoader.set(element, library::loaderName.get(loader));
  }
  name(library::traceElementModule, sharesModule, [&] { return std::string_view(module.name); });
  name(library::traceElementVersion, sharesModule,
       [&] { return std::string_view(module.version); });
}

}  // namespace

void describeFrames(Thread& thread, Handle elements, std::span<const Frame> frames) {
  Rooted before(thread);
  const Method* former = nullptr;
  for (size_t i = 0; i < frames.size(); ++i) {
    const Method& method = *frames[i].method;
    const Rooted element(thread, elements.array()->at(i));
    describe(thread, element, method, lineNumberAt(method, frames[i].bci), before, former);
    before.set(element.get());
    former = &method;
  }
}

void describeLine(Thread& thread, Handle element, const Method& method, int32_t line) {
  describe(thread, element, method, line, {}, nullptr);
}

std::string helpfulNullMessage(Object* throwable) {
  if (!settings.helpfulNullMessages) return {};
  Array* words = wordsOf(throwable);
  if (words == nullptr || words->length < wordsFor(1) || topIsHiddenIn(words) != 0) return {};
  const RecordedFrame top = *framesIn(words);
  const Method& method = *top.method;
  if (method.kind != MethodKind::kBytecode || method.info == nullptr) return {};
  return describeNullFailure(*method.source().file, *method.info, classFileBci(method, top.bci));
}

}  // namespace breve
