#include "vm/debugging/versions.h"

#include "vm/base/settings.h"
#include "vm/classes/creation.h"
#include "vm/classes/event_classes.h"
#include "vm/classes/linking.h"
#include "vm/classes/registry.h"
#include "vm/classes/resolution.h"
#include "vm/classfile/comparison.h"
#include "vm/library/core_names.h"
#include "vm/library/exception_names.h"
#include "vm/objects/exceptions.h"

namespace breve {
namespace {

using enum RefusedVersion::Reason;

const ClassFile& parse(const Class& type, Bytes bytes, Arena& arena) {
  try {
    return ClassFile::parse(bytes, arena,
                            {.expectedName = type.name,
                             .honourHints = type.loader->isPrivileged(),
                             .previewFeatures = settings.previewFeatures || type.loader->isBoot(),
                             .newestVersion = library::release.newestClassFile});
  } catch (const ClassFileError& error) {
    throw RefusedVersion{error.errorClass.ends_with("UnsupportedClassVersionError")
                             ? kUnsupportedVersion
                             : kMalformed};
  }
}

void requireSameShape(const ClassFile& former, const ClassFile& later) {
  const FileComparison both(former, later);
  if (former.name() != later.name()) throw RefusedVersion{kOtherName};
  if (!both.haveSameSupertypes()) throw RefusedVersion{kOtherSupertypes};
  if (former.flags().bits != later.flags().bits) throw RefusedVersion{kOtherModifiers};
  if (!both.haveSameRelations()) throw RefusedVersion{kOtherRelations};
  if (!both.haveSameFields()) throw RefusedVersion{kOtherFields};
}

// An agent's file is not trusted even for a class of the JDK.
void requireVerifiable(Thread& thread, Class& type, const ClassFile& file, bool isTrusted) {
  try {
    link(thread, type);
    if (settings.verification != Verification::kNone && !type.isReflectionAccessor && !isTrusted)
      verifyVersion(thread, type, file);
  } catch (const ClassFileError&) {
    throw RefusedVersion{kUnverifiable};
  } catch (const PendingException&) {
    if (!library::linkageError.isInstance(thread.pendingException)) throw;
    takeException(thread);
    throw RefusedVersion{kUnverifiable};
  }
}

}  // namespace

Class& makeVersion(Thread& thread, const NewVersion& wanted) {
  Class& type = *wanted.type;
  auto memory = std::make_unique<LoneMemory>();
  const ClassFile& given = parse(type, wanted.bytes, memory->arena);
  const ClassFile& file = eventConfigurationField(type) != nullptr && takesEventMembers(given)
                              ? parse(type, withEventMembers(given), memory->arena)
                              : given;
  requireSameShape(*type.file, file);
  requireVerifiable(thread, type, file, wanted.isTrusted);

  Class& version = beginClass(file, {}, *type.loader, memory->arena);
  version.original = &type;
  version.definingModule = type.definingModule;
  if (!wanted.untransformed.empty())
    historyOf(version).untransformed = memory->arena.copy<uint8_t>(wanted.untransformed);
  createMethods(version);
  version.indexMembers();
  for (Method& method : version.methods) {
    method.holder = &type;
    method.version = &version;
  }
  prepareConstantPool(version);
  version.state = ClassState::kLinked;
  createMirror(thread, version);
  recordVersion(version, std::move(memory));
  return version;
}

}  // namespace breve
