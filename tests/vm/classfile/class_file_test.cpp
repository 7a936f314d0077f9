#include "vm/classfile/class_file.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>

#include "tests/vm/classfile/class_builder.h"
#include "vm/base/arena.h"
#include "vm/classfile/descriptor.h"
#include "vm/classfile/spelling.h"

namespace breve {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
using Flag = AccessFlags;

std::string parseVerdict(Bytes bytes, const ParseOptions& options = {}) {
  Arena arena;
  return verdictOf([&] { ClassFile::parse(bytes, arena, options); });
}

ClassBuilder sample() {
  ClassBuilder c;
  const PoolIndex value = c.constant(ConstantTag::kLong, {u4(1), u4(2)});
  c.field(Flag::kStatic, "f", "J", {c.attribute("ConstantValue", value)});
  const Blob lines = counted({{u2(2), u2(20)}, {u2(0), u2(10)}});
  const Blob variables = counted({{u2(1), u2(2), c.utf8("count"), c.utf8("I"), u2(0)}});
  const Blob other = {c.utf8("LOther;"), counted({{c.utf8("v"), '[', counted({{'I', value}})}})};
  const Blob hidden = {c.utf8("Ljdk/internal/vm/annotation/Hidden;"), u2(0)};
  c.method(Flag::kStatic, "m", "(I)V",
           {c.code({.bytes = {Opcode::kNop, Opcode::kNop, Opcode::kReturn},
                    .handlers = {{u2(0), u2(1), u2(2), u2(0)}},
                    .attributes = {c.attribute("LineNumberTable", lines),
                                   c.attribute("LocalVariableTable", variables)}}),
            c.attribute("RuntimeVisibleAnnotations", counted({other, hidden}))});
  c.attributes = {c.attribute("NestHost", c.type("Host"))};
  return c;
}

TEST(ClassFile, TellsWhatTheFileSays) {
  Arena arena;
  const ClassFile& file = ClassFile::parse(sample().build(), arena, {.honourHints = true});
  EXPECT_EQ(file.name(), "T");
  EXPECT_EQ(file.bits64(file.indexAttribute(file.fields()[0].attributes, "ConstantValue")),
            0x100000002);
  EXPECT_EQ(file.tag(PoolIndex{2}), ConstantTag::kUnusable);
  EXPECT_EQ(file.tag(PoolIndex{60000}), ConstantTag::kUnusable);
  EXPECT_EQ(file.className(file.indexAttribute(file.attributes(), "NestHost")), "Host");
  const MemberInfo& method = file.methods()[0];
  EXPECT_TRUE(method.hints.has(Hint::kHidden));
  EXPECT_EQ(file.code(method).handlers.at(0).handler, 2);
  EXPECT_EQ(file.lineNumber(method, 1), 10);
  EXPECT_EQ(file.lineNumber(method, 2), 20);
  EXPECT_EQ(file.localName(method, 0, 0), "");
  EXPECT_EQ(file.localName(method, 0, 1), "count");
}

TEST(ClassFile, IgnoresUntrustedHintsAndAttributesNewerThanTheFile) {
  ClassBuilder c = sample();
  c.version = 54;
  Arena arena;
  const ClassFile& file = ClassFile::parse(c.build(), arena, {});
  EXPECT_EQ(file.methods()[0].hints.bits, 0);
  EXPECT_FALSE(file.attribute(file.attributes(), "NestHost"));
}

TEST(ClassFile, NormalizesOldFlags) {
  ClassBuilder c{.version = 49, .flags = Flag::kInterface | Flag::kModule};
  c.method(Flag::kNative, "<clinit>", "()V", {c.code({Opcode::kReturn})});
  Arena arena;
  const ClassFile& file = ClassFile::parse(c.build(), arena, {});
  EXPECT_EQ(file.flags().bits, Flag::kInterface | Flag::kAbstract);
  EXPECT_EQ(file.methods()[0].flags.bits, Flag::kStatic);
}

TEST(ClassFile, RefusesEveryTruncationAndKeepsNothing) {
  const std::vector<uint8_t> bytes = sample().build();
  Arena arena;
  const size_t before = Arena::totalBytes();
  for (size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_EQ(verdictOf([&] { ClassFile::parse(Bytes(bytes).first(size), arena, {}); }),
              "ClassFormatError: Truncated class file");
  }
  EXPECT_EQ(Arena::totalBytes(), before);
}

TEST(ClassFile, NamesEachFault) {
  using C = ClassBuilder&;
  const std::vector<std::pair<std::string, std::function<void(C)>>> cases = {
      {"UnsupportedClassVersionError: T has been compiled by a more", [](C c) { c.version = 62; }},
      {"Preview features are not enabled", [](C c) { c.minorVersion = 0xFFFF; }},
      {"NoClassDefFoundError: T is not a class", [](C c) { c.flags = Flag::kModule; }},
      {"Illegal class modifiers", [](C c) { c.flags = Flag::kFinal | Flag::kAbstract; }},
      {"Unknown constant tag 2", [](C c) { c.constant(ConstantTag{2}, u2(0)); }},
      {"Invalid constant pool index 2", [](C c) { c.constant(ConstantTag::kString, u2(2)); }},
      {"Illegal UTF8 string", [](C c) { c.utf8("\xC1\x81"); }},
      {"Illegal class name \"a//b\"", [](C c) { c.type("a//b"); }},
      {"Bad superclass name", [](C c) { c.superclass = "[I"; }},
      {"Duplicate field name \"f\"", [](C c) { c.field(0, "f", "J"); }},
      {"has illegal signature \"V\"", [](C c) { c.field(0, "g", "V"); }},
      {"Absent Code attribute", [](C c) { c.method(0, "n", "()V"); }},
      {"Too many arguments",
       [](C c) { c.method(Flag::kNative, "n", "(" + std::string(255, 'I') + ")V"); }},
      {"Arguments can't fit", [](C c) { c.method(0, "n", "(JJJ)V", {c.code({Opcode::kReturn})}); }},
      {"Multiple NestHost", [](C c) { c.attributes.push_back(c.attributes[0]); }},
  };
  for (const auto& [expected, spoil] : cases) {
    ClassBuilder c = sample();
    spoil(c);
    EXPECT_THAT(parseVerdict(c.build(), {.expectedName = "T"}), HasSubstr(expected));
  }
}

TEST(ClassFile, WantsIdentifiersOnlyInOldFiles) {
  EXPECT_TRUE(isMethodName("1-a", 49));
  EXPECT_FALSE(isMethodName("1-a", 48));
  ClassBuilder c{.version = 48};
  c.field(0, "a-b", "I");
  EXPECT_THAT(parseVerdict(c.build()), StartsWith("ClassFormatError: Illegal field name"));
  EXPECT_EQ(parseVerdict(c.build(), {.checkFormat = false}), "accepted");
}

TEST(Descriptor, ReadsAsSource) {
  EXPECT_EQ(sourceMethodName("a/B", "size", "(J[[Ljava/lang/String;)I"),
            "int a.B.size(long, java.lang.String[][])");
}

}  // namespace
}  // namespace breve
