#include "vm/verifier/verifier.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <set>

#include "tests/vm/classfile/class_builder.h"
#include "vm/base/arena.h"
#include "vm/classfile/instruction.h"
#include "vm/classfile/modifiers.h"
#include "vm/verifier/subroutines.h"

namespace breve {
namespace {

using enum Opcode;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr int kInferred = 49;
constexpr int kChecked = 61;

// Cat, Dog and Stray extend Pet, but Stray's Pet is another loader's. Face is an interface.
class Pets final : public Hierarchy {
 public:
  bool isInterface(std::string_view name) override {
    loaded.emplace(name);
    return name == "Face";
  }
  bool isSubclass(std::string_view name, std::string_view superclass) override {
    return name != "Stray" && std::ranges::count(superclassesOf(name), superclass) > 0;
  }
  std::vector<std::string_view> superclassesOf(std::string_view name) override {
    loaded.emplace(name);
    if (name == "Cat" || name == "Dog" || name == "Stray") return {"Pet", "java/lang/Object"};
    return {"java/lang/Object"};
  }
  bool isForeignProtected(std::string_view /*name*/, const NameAndType& member) override {
    return member.name == "clone";
  }

  std::set<std::string> loaded;
};

class Verifier : public testing::Test {
 protected:
  const ClassFile& classWith(int version, std::string_view descriptor, const CodeParts& code,
                             std::string_view name = "m") {
    c.version = version;
    c.methods.clear();
    c.method(name == "m" ? AccessFlags::kStatic : 0, name, descriptor, {c.code(code)});
    return ClassFile::parse(c.build(), arena, {});
  }

  std::string verdict(int version, std::string_view descriptor, const CodeParts& code,
                      std::string_view name = "m") {
    return verdictOf([&] { verify(classWith(version, descriptor, code, name), pets); });
  }

  void expectBoth(std::string_view expected, std::string_view descriptor, const Blob& code,
                  std::string_view name = "m") {
    for (const int version : {kInferred, kChecked}) {
      EXPECT_THAT(verdict(version, descriptor, {code}, name), HasSubstr(expected))
          << descriptor << " in version " << version;
    }
  }

  Blob stackMap(const std::vector<Blob>& frames) {
    return c.attribute("StackMapTable", counted(frames));
  }

  ClassBuilder c;
  Arena arena;
  Pets pets;
};

TEST_F(Verifier, NamesTheMethodAndOffset) {
  expectBoth(
      "VerifyError: Bad type on operand stack (found float, expected int) in method T.m()I at "
      "offset 1",
      "()I", {kFconst0, kIreturn});
}

TEST_F(Verifier, ChecksStaticConstraintsEvenInDeadCode) {
  expectBoth("Bad instruction", "()V", {kReturn, 0xCB});
  expectBoth("middle of an instruction", "()V", {kReturn, kSipush, 0});
  expectBoth("Illegal target", "()V", {kReturn, kGoto, u2(1)});
  expectBoth("Illegal local variable number", "()V", {kReturn, kLload, 5});
  expectBoth("Bad number of cases", "()V", {kTableswitch, 0, 0, 0, u4(0), u4(1 << 31), u4(0)});
}

TEST_F(Verifier, RefusesANonvirtualCallToAStrangerInDeadCode) {
  const Blob code = {kReturn, kInvokespecial, c.member("Cat", "purr", "()V"), kReturn};
  EXPECT_THAT(verdict(kInferred, "()V", {code}), HasSubstr("nonvirtual"));
}

TEST_F(Verifier, KeepsWideValuesWhole) {
  expectBoth("accepted", "()J", {kLconst0, kIconst0, kDupX2, kPop, kLreturn});
  expectBoth("a whole value", "()V", {kLconst0, kIconst0, kDupX1, kReturn});
  expectBoth("Bad local variable type", "(J)J", {kIconst0, kIstore1, kLload0, kLreturn});
}

TEST_F(Verifier, KnowsWhatIsAssignable) {
  for (const char* sound : {"(LCat;)LPet;", "([LCat;)[LPet;", "(LCat;)LFace;",
                            "([[I)[Ljava/lang/Object;", "([I)Ljava/lang/Cloneable;"}) {
    expectBoth("accepted", sound, {kAload0, kAreturn});
  }
  for (const char* unsound :
       {"(LPet;)LCat;", "(LStray;)LPet;", "([I)[Ljava/lang/Object;", "([B)[Z", "([LCat;)LFace;"}) {
    expectBoth("Bad type on operand stack", unsound, {kAload0, kAreturn});
  }
}

TEST_F(Verifier, LoadsOnlyWhatNamesCannotSettle) {
  for (const char* descriptor : {"(LCat;)LCat;", "(LCat;)Ljava/lang/Object;", "(LCat;)LFace;"}) {
    expectBoth("accepted", descriptor, {kAload0, kAreturn});
  }
  EXPECT_THAT(pets.loaded, ElementsAre("Face"));
}

TEST_F(Verifier, TracksInitialization) {
  const Blob callSuper = {kInvokespecial, c.member("java/lang/Object", "<init>", "()V")};
  expectBoth("accepted", "()V", {kAload0, callSuper, kReturn}, "<init>");
  expectBoth("must call super()", "()V", kReturn, "<init>");
  expectBoth("found uninitialized", "()LT;", {kNew, c.type("T"), kAreturn});
  expectBoth("wrong <init>", "()V", {kNew, c.type("T"), callSuper, kReturn});
}

TEST_F(Verifier, GuardsProtectedMembers) {
  const Blob clone = {kAload0, kInvokevirtual,
                      c.member("java/lang/Object", "clone", "()Ljava/lang/Object;"), kReturn};
  expectBoth("accepted", "(LT;)V", clone);
  expectBoth("accepted", "([I)V", clone);
  expectBoth("protected data", "(LCat;)V", clone);
}

TEST_F(Verifier, InfersTheCommonSuperclass) {
  const Blob either = {kAload0, kIload2, kIfeq, u2(5), kPop, kAload1, kAreturn};
  EXPECT_EQ(verdict(kInferred, "(LCat;LDog;I)LPet;", {either}), "accepted");
  EXPECT_THAT(verdict(kInferred, "(LCat;LDog;I)LCat;", {either}), HasSubstr("found Pet"));
}

TEST_F(Verifier, WantsTrueFramesExceptInVersion50) {
  const Blob code = {kGoto, u2(3), kReturn};
  const Blob claimsAnInt = stackMap({{252, u2(3), 1}});
  EXPECT_EQ(verdict(kChecked, "()V", {code, {}, {stackMap({3})}}), "accepted");
  EXPECT_THAT(verdict(kChecked, "()V", {code}), HasSubstr("Expecting a stackmap frame"));
  EXPECT_THAT(verdict(kChecked, "()V", {code, {}, {claimsAnInt}}), HasSubstr("locals[0]"));
  EXPECT_THAT(verdict(kChecked, "()V", {code, {}, {stackMap({128})}}),
              StartsWith("ClassFormatError"));
  EXPECT_EQ(verdict(50, "()V", {code, {}, {claimsAnInt}}), "accepted");
}

TEST_F(Verifier, LetsAnUninitializedObjectCrossALoop) {
  const Blob frame = {64 + 3, 8, u2(0)};
  EXPECT_EQ(
      verdict(kChecked, "(I)V",
              {{kNew, c.type("T"), kIload0, kIfeq, u2(-1), kReturn}, {}, {stackMap({frame})}}),
      "accepted");
}

TEST_F(Verifier, ShowsHandlersEveryStateOfTheLocals) {
  const auto covering = [&](int end) {
    return verdict(
        kInferred, "(I)V",
        {{kFconst0, kFstore0, kReturn, kIload0, kReturn}, {{u2(0), u2(end), u2(3), u2(0)}}});
  };
  EXPECT_EQ(covering(2), "accepted");
  EXPECT_THAT(covering(3), HasSubstr("Bad local variable type"));
}

TEST_F(Verifier, ChecksReturnAddresses) {
  const auto calling = [&](const Blob& body) {
    return verdict(kInferred, "(I)V", {{kJsr, u2(4), kReturn, kAstore1, body}});
  };
  EXPECT_EQ(calling({kRet, 1}), "accepted");
  EXPECT_EQ(calling({kIload0, kIfeq, u2(-6), kRet, 1}), "accepted");
  EXPECT_THAT(calling({kRet, 0}), HasSubstr("expected a return address"));
  EXPECT_THAT(calling({kAload1, kReturn}), HasSubstr("found returnAddress"));
  EXPECT_THAT(calling({kJsr, u2(-1), kRet, 1}), HasSubstr("Recursive"));
  EXPECT_THAT(
      verdict(kInferred, "()V", {{kJsr, u2(8), kIconst0, kJsr, u2(4), kReturn, kAstore0, kRet, 0}}),
      HasSubstr("Inconsistent stack height"));
}

TEST_F(Verifier, RefusesSubroutinesThatMultiplyWithoutBound) {
  Blob code = {kJsr, u2(4), kReturn};
  for (int level = 0; level < 40; ++level) {
    code += {kAstore, level, kJsr, u2(8), kJsr, u2(5), kRet, level};
  }
  code += {kAstore, 40, kRet, 40};
  EXPECT_THAT(verdict(kInferred, "()V", {.bytes = code, .maxLocals = 41}), HasSubstr("Too many"));
}

// Runs the few instructions that randomProgram uses. Returns the original offset of each iinc.
std::vector<uint32_t> trace(Bytes code, std::span<const ExceptionHandler> handlers,
                            std::span<const uint32_t> originalBci) {
  std::vector<uint32_t> visited;
  std::array<uint32_t, 8> locals{};
  uint32_t operand = 0;
  for (uint32_t bci = 0;;) {
    const Instruction at(code, bci);
    bci = at.nextBci();
    switch (at.opcode()) {
      case kIinc:
        locals[0] += at.increment();
        visited.push_back(originalBci.empty() ? at.bci() : originalBci[at.bci()]);
        break;
      case kIload0: operand = locals[0] % 2; break;
      case kAstore: locals[at.localOperand()] = operand; break;
      case kIfeq:
      case kIfne:
        if ((operand == 0) == (at.opcode() == kIfeq)) bci = at.branchTarget();
        break;
      case kLookupswitch:
        bci = operand == 1 ? at.switchTable().target(0) : at.switchTable().defaultTarget();
        break;
      case kJsrW: operand = bci; [[fallthrough]];
      case kGoto:
      case kGotoW: bci = at.branchTarget(); break;
      case kRet: bci = locals[at.localOperand()]; break;
      case kAthrow:
        bci =
            std::ranges::find_if(handlers, [&](auto row) { return row.covers(at.bci()); })->handler;
        break;
      case kReturn: return visited;
      default: break;
    }
  }
}

// A main body and three subroutines of equal size, each of which calls only later ones.
CodeParts randomProgram(std::mt19937& random, int padding) {
  constexpr int kLevels = 4;
  const int levelSize = 256 + padding;
  CodeParts program;
  Blob& code = program.bytes;
  for (int level = 0; level < kLevels; ++level) {
    if (level > 0) code += {kAstore, level};
    code.bytes.resize(code.size() + padding);
    for (int statement = 0; statement < 6; ++statement) {
      const Blob count = {kIinc, 0, static_cast<int>(random() % 4)};
      const int here = code.size();
      const uint32_t choice = random() % 6;
      if (choice == 0) {
        code += {kIload0, kIfeq, u2(6), count};
      } else if (choice == 1) {
        const int gap = (2 - here) & 3;
        code += {kIload0, kLookupswitch};
        code.bytes.resize(code.size() + gap);
        code += {u4(gap + 20), u4(1), u4(1), u4(gap + 17), count};
      } else if (choice == 2) {
        code += {kAconstNull, kAthrow, kPop};
        program.handlers.push_back({u2(here), u2(here + 2), u2(here + 2), u2(0)});
      } else if (level + 1 < kLevels) {
        const int callee = level + 1 + static_cast<int>(random() % (kLevels - level - 1));
        code += {kJsrW, u4(callee * levelSize - here)};
      }
      code += count;
    }
    code += level == 0 ? Blob(kReturn) : Blob({kWide, kRet, u2(level)});
    code.bytes.resize(static_cast<size_t>(level + 1) * levelSize);
  }
  return program;
}

TEST_F(Verifier, ExpansionKeepsTheMeaning) {
  std::mt19937 random(2);
  int widened = 0;
  for (int round = 0; round < 200; ++round) {
    const ClassFile& file =
        classWith(kInferred, "(I)V", randomProgram(random, round % 10 == 0 ? 5000 : 0));
    const Code code = file.code(file.methods()[0]);
    const std::optional<ExpandedCode> expanded = expandSubroutines(file, file.methods()[0]);
    if (!expanded) continue;
    widened += expanded->bytes.size() > 0x8000 ? 1 : 0;
    ASSERT_EQ(trace(expanded->bytes, expanded->handlers, expanded->originalBci),
              trace(code.bytes, code.handlers, {}));
    if (expanded->bytes.size() > 0xFFFF) continue;
    CodeParts copy;
    copy.bytes.bytes = expanded->bytes;
    for (const ExceptionHandler& row : expanded->handlers) {
      const auto offset = [](uint32_t bci) { return u2(static_cast<int>(bci)); };
      copy.handlers.push_back({offset(row.start), offset(row.end), offset(row.handler), u2(0)});
    }
    const ClassFile& again = classWith(kInferred, "(I)V", copy);
    ASSERT_EQ(verdictOf([&] { verify(again, pets); }), "accepted");
    ASSERT_FALSE(expandSubroutines(again, again.methods()[0]));
  }
  EXPECT_GT(widened, 0);
}

TEST_F(Verifier, GivesEveryMutantAVerdict) {
  std::mt19937 random(3);
  const Blob construct = {
      kNew,  c.type("Cat"), kDup,    kInvokespecial, c.member("Cat", "<init>", "()V"),
      kGoto, u2(3),         kAreturn};
  const Blob frame = {255, u2(10), u2(1), 1, u2(1), 7, c.type("Pet")};
  const std::array seeds = {
      classWith(kChecked, "(I)LPet;", {construct, {}, {stackMap({frame})}}).bytes(),
      classWith(kInferred, "(I)V", randomProgram(random, 0)).bytes()};
  std::set<std::string> outcomes;
  for (size_t round = 0; round < 6000; ++round) {
    std::vector<uint8_t> bytes(seeds[round % 2].begin(), seeds[round % 2].end());
    bytes[random() % bytes.size()] = random() % (round % 3 == 0 ? 16 : 256);
    const std::string outcome = verdictOf([&] {
      Arena scratch;
      const ClassFile& file = ClassFile::parse(bytes, scratch, {});
      verify(file, pets);
      for (const MemberInfo& method : file.methods()) {
        if (hasCode(method.flags)) {
          EXPECT_NO_THROW(expandSubroutines(file, method));
        }
      }
    });
    outcomes.insert(outcome.substr(0, outcome.find(':')));
  }
  EXPECT_THAT(outcomes, testing::IsSupersetOf({"accepted", "ClassFormatError", "VerifyError"}));
}

}  // namespace
}  // namespace breve
