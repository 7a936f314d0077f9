// Verifies a class file, and gives the methods of one that passes to the analyses that all tiers
// build on. Those trust their input, so any failure there is the verifier's.
#include "vm/verifier/verifier.h"

#include "tests/fuzz/readers/fuzz_target.h"
#include "tests/fuzz/readers/parsed_copy.h"
#include "vm/classfile/descriptor.h"
#include "vm/classfile/modifiers.h"
#include "vm/methods/assigned_locals.h"
#include "vm/verifier/subroutines.h"

namespace breve::test {
namespace {

// Agrees to most things, so that verification goes on. Names decide the rest.
class LenientHierarchy final : public Hierarchy {
 public:
  bool isInterface(std::string_view name) override { return name.ends_with("le"); }
  bool isSubclass(std::string_view name, std::string_view /*superclass*/) override {
    return !name.ends_with('!');
  }
  std::vector<std::string_view> superclassesOf(std::string_view name) override {
    if (name == "java/lang/Object") return {};
    if (name.ends_with("Exception")) return {"java/lang/Throwable", "java/lang/Object"};
    return {"java/lang/Object"};
  }
  bool isForeignProtected(std::string_view /*name*/, const NameAndType& member) override {
    return member.name == "clone";
  }
};

void analyse(Class& type, const MemberInfo& info) {
  const ClassFile& file = *type.file;
  Method& method = *type.arena->make<Method>();
  method.holder = &type;
  method.info = &info;
  method.flags = info.flags;
  method.kind = MethodKind::kBytecode;
  const std::string_view descriptor = file.utf8(info.descriptor);
  method.descriptorText = descriptor.data();
  method.descriptorLength = descriptor.size();
  method.result = basicTypeOf(forEachParameter(descriptor, [](std::string_view) {})[0]);
  makeBody(method);
  const ControlFlow flow(method);
  const AssignedLocals references(flow, Kind::kReference);
  for (const Block& block : flow.blocks()) {
    if (!block.isReachable) continue;
    if (flow.stackBefore(block.last).size() > flow.body().maxStack) std::abort();
    for (const uint32_t local : references.before(block.last)) {
      if (local >= flow.body().maxLocals) std::abort();
    }
  }
}

}  // namespace

void readInput(Bytes input) {
  try {
    LenientHierarchy hierarchy;
    verify(ParsedCopy(input).file(), hierarchy);
  } catch (const ClassFileError&) {
    return;
  }
  Arena arena;
  Class& type = *arena.make<Class>();
  type.arena = &arena;
  type.file = &ClassFile::parse(input, arena, {.previewFeatures = true, .newestVersion = 69});
  for (const MemberInfo& info : type.file->methods()) {
    if (hasCode(info.flags)) analyse(type, info);
  }
}

}  // namespace breve::test
