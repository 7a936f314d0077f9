#include "runtime/flight/journal.h"

#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "vm/classes/loader.h"
#include "vm/classes/modules.h"
#include "vm/classes/source_modifiers.h"
#include "vm/concurrency/thread_life.h"
#include "vm/library/agent_names.h"
#include "vm/methods/method_body.h"
#include "vm/objects/strings.h"
#include "vm/traces/stack_trace.h"

namespace breve::runtime::flight {
namespace {

// In the order of FrameType.
constexpr auto kFrameTypes =
    std::to_array<std::string_view>({"Interpreted", "JIT compiled", "Inlined", "Native"});

// Above the ids of Java's threads.
constexpr Key kFirstSystemThread = Key{1} << 48;

const Value* find(std::string_view name, Fields fields) {
  const auto* found = std::ranges::find(fields, name, &NamedValue::name);
  return found == fields.end() ? nullptr : &found->value;
}

Value textOrNull(std::string_view text) { return text.empty() ? Value(0) : Value(text); }

}  // namespace

size_t Batch::size() const {
  size_t total = events.size();
  for (const auto& [type, pool] : pools) total += pool.entries.size();
  return total;
}

Journal& LockedJournal::instance() {
  static Journal& journal = *new Journal;
  return journal;
}

void Journal::encode(Encoder& out, const Type& type, Fields first, Fields more) {
  for (const TypeField& field : type.fields) {
    if (!field.isConstant && field.type->form == Type::Form::kFields) {
      encode(out, *field.type, first, more);
      continue;
    }
    const Value* value = find(field.name, more);
    if (value == nullptr) value = find(field.name, first);
    encode(out, field, value != nullptr ? *value : Value(0));
  }
}

void Journal::encode(Encoder& out, const TypeField& field, const Value& value) {
  const Type& type = *field.type;
  std::visit(
      [&]<typename T>(const T& given) {
        if constexpr (std::is_pointer_v<T>) {
          out.number(keyOf(given));
        } else if constexpr (std::is_same_v<T, std::string_view>) {
          if (field.isConstant) return out.number(intern(type, {{type.fields[0].name, given}}));
          out.text(toUtf16(given));
        } else if (type.form == Type::Form::kFloat) {
          out.real(static_cast<float>(given));
        } else if (type.form == Type::Form::kByte) {
          out.byte(static_cast<uint8_t>(given));
        } else {
          out.number(static_cast<uint64_t>(given));  // zero is also a null text
        }
      },
      static_cast<const Value::variant&>(value));
}

void Journal::addEvent(const Type& type, Fields first, Fields more) {
  Encoder body;
  body.number(type.id);
  encode(body, type, first, more);
  batch_.events.event(body.bytes());
}

void Journal::addConstant(const Type& type, Key key, std::span<const uint8_t> content) {
  Encoder entry;
  entry.number(key);
  entry.append(content);
  ConstantPool& pool = batch_.pools[type.id];
  pool.entries.append(entry.bytes());
  ++pool.count;
}

void Journal::addString(Key key, std::u16string_view text) {
  Encoder content;
  content.text(text);
  addConstant(typeNamed("java.lang.String"), key, content.bytes());
}

// `identity` tells apart constants that have equal fields.
Key Journal::intern(const Type& type, Fields fields, const void* identity) {
  Encoder content;
  encode(content, type, fields, {});
  const size_t size = content.size();
  content.number(type.id);
  content.number(reinterpret_cast<uintptr_t>(identity));
  Key& key = byContent_[Digest::of(content.bytes())];
  if (key == 0) addConstant(type, key = ++lastKey_, content.bytes().first(size));
  return key;
}

Key Journal::keyOf(const Loader* loader) {
  if (loader == nullptr) return 0;
  if (const auto known = byAddress_.find(loader); known != byAddress_.end()) return known->second;
  return byAddress_[loader] =
             intern(typeNamed("jdk.types.ClassLoader"),
                    {{"type", loader->type()}, {"name", textOrNull(loader->name())}}, loader);
}

Key Journal::keyOfPackage(const Class& type) {
  if (type.element().isPrimitive() || type.packageName().empty()) return 0;
  const Module& module = type.element().module();
  const Key moduleKey =
      intern(typeNamed("jdk.types.Module"), {{"name", textOrNull(module.name)},
                                             {"version", textOrNull(module.version)},
                                             {"location", textOrNull(module.location)},
                                             {"classLoader", module.loader}});
  const Module& unnamed = moduleOfPackage(Loader::boot(), "");
  return intern(typeNamed("jdk.types.Package"),
                {{"name", type.packageName()},
                 {"module", moduleKey},
                 {"exported", isExported(module, type.packageName(), unnamed)}});
}

Key Journal::keyOf(const Class* type) {
  if (type == nullptr) return 0;
  if (const auto known = byAddress_.find(type); known != byAddress_.end()) return known->second;
  return byAddress_[type] =
             intern(typeNamed("java.lang.Class"), {{"classLoader", type->loader},
                                                   {"name", type->name},
                                                   {"package", keyOfPackage(*type)},
                                                   {"modifiers", sourceModifiers(*type)},
                                                   {"hidden", type->isHidden}});
}

Key Journal::keyOf(const Method* method) {
  if (method == nullptr) return 0;
  if (const auto known = byAddress_.find(method); known != byAddress_.end()) return known->second;
  return byAddress_[method] =
             intern(typeNamed("jdk.types.Method"), {{"type", method->holder.get()},
                                                    {"name", method->name()},
                                                    {"descriptor", method->descriptor()},
                                                    {"modifiers", method->flags.bits},
                                                    {"hidden", isHiddenFrame(*method)}});
}

Key Journal::keyOf(const StackTrace* trace) {
  static_assert(std::has_unique_object_representations_v<TraceFrame>);
  if (trace == nullptr || trace->frames.empty()) return 0;
  Key& key = byFrames_[Digest::of(std::span(reinterpret_cast<const uint8_t*>(trace->frames.data()),
                                            trace->frames.size() * sizeof(TraceFrame)))];
  if (key != 0) return key;
  Encoder content;
  content.byte(trace->isTruncated ? 1 : 0);
  content.number(trace->frames.size());
  const Type& frameType = typeNamed("jdk.types.StackFrame");
  for (const auto& [method, bci, type] : trace->frames) {
    const bool isNative = type == FrameType::kNative;
    encode(content, frameType,
           {{"method", method},
            {"lineNumber", static_cast<uint32_t>(isNative ? -1 : lineNumberAt(*method, bci))},
            {"bytecodeIndex", isNative ? 0 : classFileBci(*method, bci)},
            {"type", kFrameTypes[static_cast<size_t>(type)]}},
           {});
  }
  addConstant(typeNamed("jdk.types.StackTrace"), key = ++lastKey_, content.bytes());
  return key;
}

Key Journal::keyOfGroup(Object* group) {
  if (group == nullptr) return 0;
  return intern(typeNamed("jdk.types.ThreadGroup"),
                {{"parent", keyOfGroup(library::threadGroupParent.get(group))},
                 {"name", toModifiedUtf8OrEmpty(library::agents::groupName.get(group))}});
}

Key Journal::keyOf(Object* javaThread) {
  const Key id = javaThread == nullptr ? 0 : library::threadId.get(javaThread);
  if (id == 0 || !threads_.insert(id).second) return id;
  const bool isVirtual = library::since(21) && library::virtualThread.isInstance(javaThread);
  const std::string name = toModifiedUtf8OrEmpty(library::threadName.get(javaThread));
  const Thread* running = isVirtual ? nullptr : threadOf(javaThread);
  const Type& type = typeNamed("java.lang.Thread");
  Encoder content;
  encode(content, type,
         {{"osName", isVirtual ? Value(0) : Value(name)},
          {"osThreadId", running == nullptr ? 0 : running->systemId()},
          {"javaName", name},
          {"javaThreadId", id},
          {"group", isVirtual
                        ? intern(typeNamed("jdk.types.ThreadGroup"), {{"name", "VirtualThreads"}})
                        : keyOfGroup(library::agents::groupOfThread.get(javaThread))},
          {"virtual", isVirtual}},
         {});
  addConstant(type, id, content.bytes());
  return id;
}

Key Journal::keyOfSystemThread() {
  const Key key = kFirstSystemThread + gettid();
  if (!threads_.insert(key).second) return key;
  std::array<char, 17> name{};
  prctl(PR_GET_NAME, name.data());
  const Type& type = typeNamed("java.lang.Thread");
  Encoder content;
  encode(content, type, {{"osName", name.data()}, {"osThreadId", gettid()}}, {});
  addConstant(type, key, content.bytes());
  return key;
}

void Journal::beginEpoch() {
  ++epoch_;
  byContent_.clear();
  threads_.clear();
  forgetAddresses();
}

void Journal::forgetAddresses() {
  if (byAddress_.empty()) return;
  byAddress_ = decltype(byAddress_)();
  byFrames_ = decltype(byFrames_)();
}

}  // namespace breve::runtime::flight
