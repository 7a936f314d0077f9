// A class file's attributes and constants, as reflection hands them to the library.
#pragma once

#include <initializer_list>
#include <string_view>

#include "vm/model/class.h"
#include "vm/model/handle.h"
#include "vm/threads/thread.h"

namespace breve::runtime {

inline constexpr std::string_view kAnnotations = "RuntimeVisibleAnnotations";
inline constexpr std::string_view kTypeAnnotations = "RuntimeVisibleTypeAnnotations";

// A member as the newest version of its class declares it. It keeps that version loaded.
struct Declaration {
  Declaration(Thread& thread, const Field& field);
  Declaration(Thread& thread, const Method& method);
  Declaration(Thread& thread, Class& version, const MemberInfo& info)
      : version(version), info(info), mirror_(thread, version.mirror) {}

  Class& version;
  const MemberInfo& info;

 private:
  Rooted mirror_;
};

// These give null if there is no such attribute. The library parses what they return.
Array* attributeBytes(Thread& thread, const Class& version, AttributeTable table,
                      std::string_view name);
Object* genericSignature(Thread& thread, const ClassFile& file, AttributeTable table);

// For an index that the parser has not checked. Throws IllegalArgumentException unless the entry
// has one of the tags; with none listed, any will do.
PoolIndex checkedIndex(Thread& thread, const ClassFile& file, int32_t index,
                       std::initializer_list<ConstantTag> tags);

// The class that a Class entry names. Unlike resolveClass, it does not need `owner` to be linked.
Class& loadClassAt(Thread& thread, Class& owner, PoolIndex index);

}  // namespace breve::runtime
