// The types of the VM's events and constants. The JDK defines them, and their numbers and fields
// differ between its versions, so the rest of this folder refers to both by name.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace breve::runtime::flight {

struct Type;

struct TypeField {
  std::string name;
  const Type* type = nullptr;
  bool isConstant = false;  // the field holds the key of an entry in that type's pool
};

// What the running recordings want of an event.
struct EventSettings {
  std::atomic<bool> isEnabled = false;
  std::atomic<bool> wantsStack = true;
  std::atomic<std::chrono::nanoseconds> threshold{};
  std::atomic<std::chrono::nanoseconds>
      interval{};  // between samples (zero is none), or throttled events
};

struct Type {
  enum class Form : uint8_t { kFields, kNumber, kByte, kFloat, kText };

  std::string name;
  int64_t id = 0;
  Form form = Form::kFields;
  std::vector<TypeField> fields;  // an event's start with those for its time, thread and stack
  mutable EventSettings settings;
};

// The library numbers its own types from here on.
inline constexpr int64_t kFirstLibraryId = 500;

// The first call reads the types. Both give null for one that this JDK lacks.
const Type* findType(std::string_view name);
const Type* findType(int64_t id);

// For a type that every JDK has.
const Type& typeNamed(std::string_view name);

// Null unless a recording wants the event.
const Type* enabledEvent(std::string_view name);

}  // namespace breve::runtime::flight
