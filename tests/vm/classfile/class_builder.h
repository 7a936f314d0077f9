// Writes class files for tests, and checks nothing. The class is named T.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "vm/classfile/class_errors.h"
#include "vm/classfile/class_file.h"
#include "vm/classfile/opcodes.h"

namespace breve {

// Bytes, written as a list of opcodes, one-byte numbers and other blobs.
struct Blob {
  Blob() = default;
  Blob(int byte) : bytes(1, static_cast<uint8_t>(byte)) {}
  Blob(Opcode opcode) : Blob(static_cast<int>(opcode)) {}
  Blob(PoolIndex index) : Blob({numberOf(index) >> 8, int{numberOf(index)}}) {}
  Blob(std::initializer_list<Blob> parts) {
    for (const Blob& part : parts) *this += part;
  }

  void operator+=(const Blob& more) {
    bytes.insert(bytes.end(), more.bytes.begin(), more.bytes.end());
  }
  int size() const { return static_cast<int>(bytes.size()); }

  std::vector<uint8_t> bytes;
};

inline Blob u2(int value) { return {value >> 8, value}; }
inline Blob u4(int value) { return {u2(value >> 16), u2(value)}; }

inline Blob counted(const std::vector<Blob>& rows) {
  Blob table = u2(static_cast<int>(rows.size()));
  for (const Blob& row : rows) table += row;
  return table;
}

struct CodeParts {
  Blob bytes;
  std::vector<Blob> handlers{};
  std::vector<Blob> attributes{};
  int maxStack = 6;
  int maxLocals = 6;
};

struct ClassBuilder {
  PoolIndex constant(ConstantTag tag, const Blob& body) {
    const auto index = static_cast<PoolIndex>(poolSize);
    pool += {static_cast<int>(tag), body};
    poolSize += tag == ConstantTag::kLong || tag == ConstantTag::kDouble ? 2 : 1;
    return index;
  }
  PoolIndex utf8(std::string_view text) {
    Blob body = u2(static_cast<int>(text.size()));
    body.bytes.insert(body.bytes.end(), text.begin(), text.end());
    return constant(ConstantTag::kUtf8, body);
  }
  PoolIndex type(std::string_view name) { return constant(ConstantTag::kClass, utf8(name)); }
  PoolIndex member(std::string_view holder, std::string_view name, std::string_view descriptor) {
    const PoolIndex pair = constant(ConstantTag::kNameAndType, {utf8(name), utf8(descriptor)});
    return constant(descriptor[0] == '(' ? ConstantTag::kMethod : ConstantTag::kField,
                    {type(holder), pair});
  }

  Blob attribute(std::string_view name, const Blob& body) {
    return {utf8(name), u4(body.size()), body};
  }
  Blob code(const CodeParts& parts) {
    return attribute("Code", {u2(parts.maxStack), u2(parts.maxLocals), u4(parts.bytes.size()),
                              parts.bytes, counted(parts.handlers), counted(parts.attributes)});
  }
  void field(int bits, std::string_view name, std::string_view descriptor,
             const std::vector<Blob>& table = {}) {
    fields.push_back({u2(bits), utf8(name), utf8(descriptor), counted(table)});
  }
  void method(int bits, std::string_view name, std::string_view descriptor,
              const std::vector<Blob>& table = {}) {
    methods.push_back({u2(bits), utf8(name), utf8(descriptor), counted(table)});
  }

  std::vector<uint8_t> build() {
    const Blob names = {type("T"), type(superclass)};
    return Blob({u2(0xCAFE), u2(0xBABE), u2(minorVersion), u2(version), u2(poolSize), pool,
                 u2(flags), names, u2(0), counted(fields), counted(methods), counted(attributes)})
        .bytes;
  }

  int version = 61;
  int minorVersion = 0;
  int flags = AccessFlags::kPublic;
  std::string_view superclass = "java/lang/Object";
  Blob pool;
  int poolSize = 1;
  std::vector<Blob> fields;
  std::vector<Blob> methods;
  std::vector<Blob> attributes;
};

// "accepted", or the error's simple name and its message.
std::string verdictOf(const auto& attempt) {
  try {
    attempt();
    return "accepted";
  } catch (const ClassFileError& error) {
    return std::string(error.errorClass.substr(error.errorClass.rfind('/') + 1)) + ": " +
           error.message;
  }
}

}  // namespace breve
