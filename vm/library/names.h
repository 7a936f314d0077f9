// Classes and members of the class library that the VM uses, declared by name and looked up at
// first use. The declarations stand in *_names.h files and nowhere else, so what
// differs between JDK versions has one home: where a member differs, those files wrap it.
#pragma once

#include <atomic>
#include <string_view>

#include "vm/base/releases.h"
#include "vm/library/calls.h"
#include "vm/model/class.h"
#include "vm/threads/thread.h"

namespace breve {

class LibraryClass {
 public:
  constexpr explicit LibraryClass(std::string_view name) : name_(name) {}

  std::string_view name() const { return name_; }
  Class& load(Thread& thread) const;
  Class& initialized(Thread& thread) const;
  // Null if it is not loaded. Not a safepoint.
  Class* ifLoaded() const;
  // False for null. Not a safepoint.
  bool isInstance(Object* object) const;
  // Initializes the class and allocates an instance, without running a constructor.
  Object* allocate(Thread& thread) const;
  Array* newArray(Thread& thread, int32_t length) const;

 private:
  std::string_view name_;
  mutable std::atomic<Class*> class_ = nullptr;
};

// The holder is loaded. Fatal if it has no such field.
[[gnu::cold]] uint32_t findFieldOffset(const LibraryClass& holder, std::string_view name);

// T is a primitive or Object*. No use is a safepoint.
template <typename T>
class LibraryField {
 public:
  constexpr LibraryField(const LibraryClass& holder, std::string_view name)
      : holder_(holder), name_(name) {}

  uint32_t offset() const {
    uint32_t known = offset_.load(std::memory_order_relaxed);
    if (known == 0) [[unlikely]] {
      known = findFieldOffset(holder_, name_);
      offset_.store(known, std::memory_order_relaxed);
    }
    return known;
  }

  T get(Object* object) const { return object->get<T>(offset()); }
  T get(Handle object) const { return get(object.get()); }
  void set(Object* object, T value) const { object->set<T>(offset(), value); }
  // Reads the handle after `value` is evaluated, so that may allocate.
  void set(Handle object, T value) const { set(object.get(), value); }

  T getStatic() const { return get(holder_.ifLoaded()->mirror.get()); }
  void setStatic(T value) const { set(holder_.ifLoaded()->mirror.get(), value); }

 private:
  const LibraryClass& holder_;
  std::string_view name_;
  mutable std::atomic<uint32_t> offset_ = 0;
};

// Finding the method can reach a safepoint, so references are passed as Handles.
template <typename T>
concept SafeArgument = !std::is_pointer_v<T> && !std::is_same_v<T, Near<Object>>;

class LibraryMethod {
 public:
  constexpr LibraryMethod(const LibraryClass& holder, std::string_view name,
                          std::string_view descriptor)
      : holder_(holder), name_(name), descriptor_(descriptor) {}

  // Initializes the holder. Fatal if it has no such method.
  Method& get(Thread& thread) const;

  // A static method, a constructor, or exactly this instance method.
  template <typename Result = void, SafeArgument... Arguments>
  Result call(Thread& thread, const Arguments&... arguments) const {
    return breve::call<Result>(thread, get(thread), arguments...);
  }

  template <typename Result = void, SafeArgument... Arguments>
  Result callVirtual(Thread& thread, Handle receiver, const Arguments&... arguments) const {
    Method& resolved = get(thread);
    Method& selected = selectLibraryMethod(thread, *receiver->type, resolved);
    return breve::call<Result>(thread, selected, receiver, arguments...);
  }

  // For a constructor: the new instance.
  template <SafeArgument... Arguments>
  Object* construct(Thread& thread, const Arguments&... arguments) const {
    const Rooted instance(thread, holder_.allocate(thread));
    call(thread, instance, arguments...);
    return instance.get();
  }

 private:
  const LibraryClass& holder_;
  std::string_view name_;
  std::string_view descriptor_;
  mutable std::atomic<Method*> method_ = nullptr;
};

}  // namespace breve
