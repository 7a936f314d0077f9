// A class file's attributes and constants, as reflection hands them to the library.
#pragma once

#include <initializer_list>
#include <string_view>

#include "vm/model/class.h"

namespace breve::runtime {

inline constexpr std::string_view kAnnotations = "RuntimeVisibleAnnotations";
inline constexpr std::string_view kTypeAnnotations = "RuntimeVisibleTypeAnnotations";

// These give null if there is no such attribute. The library parses what they return.
Array* attributeBytes(Thread& thread, const ClassFile& file, AttributeTable table,
                      std::string_view name);
Object* genericSignature(Thread& thread, const ClassFile& file, AttributeTable table);

// For an index that the parser has not checked. Throws IllegalArgumentException unless the entry
// has one of the tags; with none listed, any will do.
PoolIndex checkedIndex(Thread& thread, const ClassFile& file, int32_t index,
                       std::initializer_list<ConstantTag> tags);

// The class that a Class entry names. Unlike resolveClass, it does not need `owner` to be linked.
Class& loadClassAt(Thread& thread, Class& owner, PoolIndex index);

}  // namespace breve::runtime
