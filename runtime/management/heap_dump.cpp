#include "runtime/management/heap_dump.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <unordered_map>

#include "runtime/management/heap_roots.h"
#include "vm/base/events.h"
#include "vm/classes/loader.h"
#include "vm/heap/heap.h"
#include "vm/heap/reachable.h"
#include "vm/library/core_names.h"
#include "vm/methods/method_body.h"
#include "vm/traces/stack_trace.h"

namespace breve::runtime {
namespace {

enum class Record : uint8_t {
  kText = 1,
  kClassName = 2,
  kFrame = 4,
  kTrace = 5,
  kSegment = 0x1c,
  kEnd = 0x2c
};

enum class Item : uint8_t {
  kGlobalRoot = 1,
  kNativeLocalRoot,
  kLocalRoot,
  kNativeStackRoot,
  kClassRoot,
  kMonitorRoot = 7,
  kThreadRoot,
  kClass = 0x20,
  kInstance,
  kObjectArray,
  kPrimitiveArray,
};

constexpr uint32_t kIdSize = 8;
constexpr uint32_t kEmptyTrace = 1;
constexpr size_t kSegmentSize = size_t{1} << 20;

uint8_t codeOf(BasicType type) {
  constexpr std::string_view kLetters = "  L ZCFDBSIJ";
  return static_cast<uint8_t>(
      kLetters.find(type == BasicType::kReference ? 'L' : descriptorLetter(type)));
}

uint32_t dumpedSize(BasicType type) {
  return type == BasicType::kReference ? kIdSize : 1U << sizeShift(type);
}

// Big-endian.
class Buffer {
 public:
  template <typename T>
  Buffer& operator<<(T value) {
    const auto bytes = std::bit_cast<std::array<uint8_t, sizeof(T)>>(value);
    bytes_.insert(bytes_.end(), bytes.rbegin(), bytes.rend());
    return *this;
  }

  void addValue(const void* place, BasicType type) {
    if (type == BasicType::kReference) {
      *this << loadAt<Object*>(place);
    } else {
      const std::span bytes(static_cast<const uint8_t*>(place), dumpedSize(type));
      bytes_.insert(bytes_.end(), bytes.rbegin(), bytes.rend());
    }
  }

  void addText(std::string_view text) { bytes_.insert(bytes_.end(), text.begin(), text.end()); }
  size_t size() const { return bytes_.size(); }

  void moveTo(DumpFile& file) {
    file.write(bytes_);
    bytes_.clear();
  }

 private:
  std::vector<uint8_t> bytes_;
};

// Visits an instance's fields in the order of a dump: its own class's first.
template <typename Visitor>
void forEachInstanceField(const Class& type, Visitor visit) {
  for (const Class* each = &type; each != nullptr; each = each->superclass) {
    for (const Field& field : each->fields) {
      if (!field.flags.isStatic()) visit(field);
    }
  }
}

class Dump {
 public:
  Dump(const StoppedWorld& world, DumpFile& file) : world_(world), file_(file) {}

  // Readers expect texts before classes, and all of those before the heap.
  void write() {
    using namespace std::chrono;
    using namespace std::string_view_literals;
    record_.addText("JAVA PROFILE 1.0.2\0"sv);
    record_ << kIdSize
            << duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
    record_.moveTo(file_);
    forEachClass([&](const Class& type) { writeNames(type); });
    writeTraces();
    forEachHeapRoot(world_, [&](const HeapRoot& root) { addRoot(root); });
    forEachReachableObject(
        world_, [&](Object* object) { addObject(object); }, Referents::kFollowed);
    endSegment();
    begin(Record::kEnd, 0);
  }

 private:
  void begin(Record kind, size_t size) {
    Buffer header;
    (header << kind << uint32_t{0} << static_cast<uint32_t>(size)).moveTo(file_);
  }

  void endRecord(Record kind) {
    begin(kind, record_.size());
    record_.moveTo(file_);
  }

  void endSegment() {
    if (record_.size() != 0) endRecord(Record::kSegment);
  }

  // Writes the text's record at its first use.
  uint64_t idOf(std::string_view text) {
    const auto [place, isNew] = texts_.try_emplace(std::string(text), texts_.size() + 1);
    if (isNew) {
      Buffer content;
      (content << place->second).addText(text);
      begin(Record::kText, content.size());
      content.moveTo(file_);
    }
    return place->second;
  }

  // A class's record has no place for the fields of its mirror, so they are shown as static ones.
  static std::string nameAsStatic(const Field& field) { return fmt::format("<{}>", field.name()); }

  void writeNames(const Class& type) {
    for (const Field& field : type.fields) {
      idOf(field.name());
      if (type.shape == Shape::kMirror) idOf(nameAsStatic(field));
    }
    const auto serial = static_cast<uint32_t>(serials_.size() + 1);
    serials_.emplace(&type, serial);
    record_ << serial << type.mirror.get() << kEmptyTrace << idOf(type.name);
    endRecord(Record::kClassName);
  }

  void writeTraces() {
    record_ << kEmptyTrace << uint32_t{0} << uint32_t{0};
    endRecord(Record::kTrace);
    uint64_t lastFrame = 0;
    world_.forEachThread([&](const Thread& thread) {
      if (thread.javaThread == nullptr) return;
      const auto serial = static_cast<uint32_t>(threads_.size() + 1);
      threads_.emplace(thread.javaThread, serial);
      const uint64_t firstFrame = lastFrame + 1;
      forEachFrameOnStack(thread, [&](const Frame& frame) {
        writeFrame(++lastFrame, frame);
        return true;
      });
      record_ << kEmptyTrace + serial << serial
              << static_cast<uint32_t>(lastFrame + 1 - firstFrame);
      for (uint64_t frame = firstFrame; frame <= lastFrame; ++frame) record_ << frame;
      endRecord(Record::kTrace);
    });
  }

  void writeFrame(uint64_t id, const Frame& frame) {
    constexpr int32_t kNativeLine = -3;
    const Method& method = *frame.method;
    record_ << id << idOf(method.name()) << idOf(method.descriptor())
            << idOf(sourceFileName(method.source())) << serials_[method.holder]
            << (method.flags.isNative() ? kNativeLine : lineNumberAt(method, frame.bci));
    endRecord(Record::kFrame);
  }

  void addRoot(const HeapRoot& root) {
    using enum HeapRoot::Kind;
    const uint32_t thread = root.javaThread == nullptr ? 0 : threads_[root.javaThread];
    const auto depth = static_cast<uint32_t>(root.depth);
    switch (root.kind) {
      case kPermanentClass: record_ << Item::kClassRoot << root.object; break;
      case kGlobal: record_ << Item::kGlobalRoot << root.object << uint64_t{0}; break;
      case kThread:
        record_ << Item::kThreadRoot << root.object << thread << kEmptyTrace + thread;
        break;
      case kLocal: record_ << Item::kLocalRoot << root.object << thread << depth; break;
      case kNativeLocal: record_ << Item::kNativeLocalRoot << root.object << thread << depth; break;
      case kMonitor: record_ << Item::kMonitorRoot << root.object; break;
      case kOfThread: record_ << Item::kNativeStackRoot << root.object << thread; break;
    }
    if (record_.size() >= kSegmentSize) endSegment();
  }

  void addObject(Object* object) {
    const Class& type = *object->type;
    if (type.isArray()) {
      addArray(object->asArray());
    } else if (type.shape == Shape::kMirror && serials_.contains(&classOfMirror(object))) {
      addClass(classOfMirror(object));
    } else {
      record_ << Item::kInstance << object << kEmptyTrace << type.mirror.get()
              << sizeOfFields(type);
      forEachInstanceField(type, [&](const Field& field) {
        record_.addValue(object->addressOf(field.offset), field.type);
      });
    }
    if (record_.size() >= kSegmentSize) endSegment();
  }

  static uint32_t sizeOfFields(const Class& type) {
    uint32_t size = 0;
    forEachInstanceField(type, [&](const Field& field) { size += dumpedSize(field.type); });
    return size;
  }

  void addClass(const Class& type) {
    Object* mirror = type.mirror;
    record_ << Item::kClass << mirror << kEmptyTrace
            << (type.superclass == nullptr ? nullptr : type.superclass->mirror.get())
            << type.loader->javaLoader() << library::mirrorSigners.get(mirror)
            << library::mirrorProtectionDomain.get(mirror) << uint64_t{0} << uint64_t{0}
            << sizeOfFields(type) << uint16_t{0};
    std::vector<std::pair<uint64_t, const Field*>> statics;
    std::vector<const Field*> own;
    for (const Field& field : type.fields) {
      if (field.flags.isStatic()) {
        statics.emplace_back(idOf(field.name()), &field);
      } else {
        own.push_back(&field);
      }
    }
    forEachInstanceField(*mirror->type, [&](const Field& field) {
      if (field.type == BasicType::kReference && mirror->get<Object*>(field.offset) != nullptr &&
          statics.size() < UINT16_MAX)
        statics.emplace_back(idOf(nameAsStatic(field)), &field);
    });
    record_ << static_cast<uint16_t>(statics.size());
    for (const auto [name, field] : statics)
      (record_ << name << codeOf(field->type))
          .addValue(mirror->addressOf(field->offset), field->type);
    record_ << static_cast<uint16_t>(own.size());
    for (const Field* field : own) record_ << idOf(field->name()) << codeOf(field->type);
  }

  // A large one is streamed as a segment of its own, and cut short if it does not fit even that.
  void addArray(Array* array) {
    const BasicType element = array->type->component->basicType;
    const uint32_t headerSize = 1 + kIdSize + 8 + (element == BasicType::kReference ? kIdSize : 1);
    const size_t length =
        std::min<size_t>(array->length, (UINT32_MAX - headerSize) / dumpedSize(element));
    const bool isLarge = length * dumpedSize(element) >= kSegmentSize;
    if (isLarge) {
      endSegment();
      begin(Record::kSegment, headerSize + length * dumpedSize(element));
    }
    record_ << (element == BasicType::kReference ? Item::kObjectArray : Item::kPrimitiveArray)
            << array << kEmptyTrace << static_cast<uint32_t>(length);
    element == BasicType::kReference ? record_ << array->type->mirror.get()
                                     : record_ << codeOf(element);
    const auto* first = static_cast<const char*>(array->addressOf(kArrayBaseOffset));
    const size_t stride = size_t{1} << array->type->elementShift;
    for (size_t done = 0; done < length;) {
      const size_t end = std::min(length, done + kSegmentSize / kIdSize);
      if (stride == 1) record_.addText({first + std::exchange(done, end), first + end});
      for (; done < end; ++done) record_.addValue(first + done * stride, element);
      if (isLarge) record_.moveTo(file_);
    }
  }

  const StoppedWorld& world_;
  DumpFile& file_;
  Buffer record_;
  std::unordered_map<std::string, uint64_t> texts_;
  std::unordered_map<const Class*, uint32_t> serials_;
  std::unordered_map<const Object*, uint32_t> threads_;
};

}  // namespace

std::string dumpHeap(Thread& thread, const DumpOrder& order) {
  const std::chrono::nanoseconds start = uptime();
  DumpFile file(order.path, order.gzipLevel);
  if (order.collectsFirst) collectGarbage(thread, "Heap Dump Initiated GC");
  {
    const StoppedWorld world(thread);
    Dump(world, file).write();
  }
  const uint64_t size = file.finish();
  return fmt::format("Heap dump file created [{} bytes in {:.3f} secs]\n", size,
                     std::chrono::duration<double>(uptime() - start).count());
}

}  // namespace breve::runtime
