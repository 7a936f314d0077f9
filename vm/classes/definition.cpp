// Deriving a class from a class file (JVMS 5.3.5).
#include <fmt/core.h>

#include "vm/base/no_safepoint.h"
#include "vm/base/settings.h"
#include "vm/classes/access.h"
#include "vm/classes/creation.h"
#include "vm/classes/event_classes.h"
#include "vm/classes/failure.h"
#include "vm/classes/kept_objects.h"
#include "vm/classes/loader.h"
#include "vm/classes/prelinking.h"
#include "vm/classes/recollection.h"
#include "vm/classes/registry.h"
#include "vm/classes/resolution.h"
#include "vm/concurrency/stack_check.h"
#include "vm/heap/collector.h"
#include "vm/library/loading_names.h"
#include "vm/model/host.h"
#include "vm/model/thread_events.h"
#include "vm/objects/exceptions.h"

namespace breve {
namespace {

// Counts the class towards MaxMetaspaceSize. The JDK's boot classes are free: they cannot leak, and
// HotSpot has the usual ones in an archive.
void charge(Thread& thread, MetaspaceAccount& account, const Class& type,
            const Definition& definition) {
  if (!definition.isFromImage) account.charge(thread, *type.file, type.loader->isPermanent());
}

// One attempt to define a class that is to live as long as its loader. An arena gives nothing back,
// and a program may offer the same faulty class without end. So once a loader has refused many,
// each class starts in an arena of its own, which joins the loader's only if the class is accepted.
class Trial {
 public:
  explicit Trial(Loader& loader) : loader_(loader) {
    if (loader.tables().refusedClasses >= kMostWastefulRefusals) ownArena_.emplace();
  }
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() {
    if (!isAccepted_) ++loader_.tables().refusedClasses;
  }

  Arena& arena() { return ownArena_ ? *ownArena_ : loader_.arena(); }

  Class& accept(Thread& thread, Class& type, const Definition& definition) {
    charge(thread, loader_.tables().account, type, definition);
    isAccepted_ = true;
    if (ownArena_) {
      loader_.arena().absorb(*ownArena_);
      type.arena = &loader_.arena();
    }
    return type;
  }

 private:
  static constexpr uint64_t kMostWastefulRefusals = 64;

  Loader& loader_;
  std::optional<Arena> ownArena_;
  bool isAccepted_ = false;
};

// Hashing takes a good part of the time of loading, so it is skipped where possible.
Digest contentOf(const Definition& definition) {
  if (!settings.identifiesClasses) return {};
  return definition.isFromImage ? contentOfImageClass(definition.name)
                                : Digest::of(definition.bytes);
}

const ClassFile& parse(Thread& thread, Loader& loader, Arena& arena, const Definition& definition,
                       Digest content) {
  if (definition.prelinked != nullptr) return *definition.prelinked->file;
  const ParseOptions options{.expectedName = definition.name,
                             .checkFormat = isVerified(loader),
                             .honourHints = definition.honourHints || loader.isPrivileged(),
                             .previewFeatures = settings.previewFeatures,
                             .newestVersion = library::release.newestClassFile};
  try {
    return options.checkFormat && recollection != nullptr
               ? recollection->parse(definition.bytes, content, arena, options)
               : ClassFile::parse(definition.bytes, arena, options);
  } catch (const ClassFileError& error) {
    raise(thread, error);
  }
}

std::string_view nameFor(Thread& thread, const ClassFile& file, Arena& arena,
                         const Definition& definition) {
  static constinit std::atomic<uint64_t> hiddenClasses = 0;

  const std::string_view name = definition.name.empty() ? file.name() : definition.name;
  if (definition.hidden) return arena.copy(fmt::format("{}+0x{:016x}", name, ++hiddenClasses));
  if (name != file.name()) {
    raise(thread, library::noClassDefFoundError,
          fmt::format("{} (wrong name: {})", name, file.name()));
  }
  return file.name();
}

Class& derive(Thread& thread, Loader& loader, Arena& arena, Definition definition) {
  checkStack(thread);
  std::optional<TransformedClass> transformed;
  if (!definition.hidden) {
    transformed = host->transformClass(thread, loader, definition.name, definition.bytes,
                                       definition.protectionDomain);
  }
  if (transformed) {
    definition.bytes = transformed->bytes;
    definition.prelinked = nullptr;
    definition.isFromImage = false;
  }
  if (definition.prelinked != nullptr && adoptPrelinked(thread, *definition.prelinked))
    return *definition.prelinked;

  const Digest content = contentOf(definition);
  const ClassFile& file = parse(thread, loader, arena, definition, content);
  Class& type = beginClass(file, content, loader, arena);
  type.name = nameFor(thread, file, arena, definition);
  type.isHidden = definition.hidden;
  if (transformed && !transformed->untransformed.empty())
    historyOf(type).untransformed = arena.copy<uint8_t>(transformed->untransformed);
  if (!loader.isPrivileged() && type.name.starts_with("java/")) {
    raise(thread, library::securityException,
          "Prohibited package name: " + dottedName(type.packageName()));
  }
  type.definingModule = &moduleOfPackage(loader, type.packageName());

  resolveSupertypes(thread, type, definition.protectionDomain);
  if (type.superclass != nullptr && type.superclass->isEvent && takesEventMembers(file)) {
    const std::vector<uint8_t> extended = withEventMembers(file);
    definition.bytes = extended;
    definition.isFromImage = false;
    type.content = contentOf(definition);
    type.file = &parse(thread, loader, arena, definition, type.content);
  }
  completeClass(type, type.isInterface() ? takeInterfaceNumber() : 0);
  checkFinalMethods(thread, type);
  return type;
}

Class& deriveInLoader(Thread& thread, Loader& loader, const Definition& definition) {
  Trial trial(loader);
  return trial.accept(thread, derive(thread, loader, trial.arena(), definition), definition);
}

Object* createMirror(Thread& thread, Class& type, const Definition& definition) {
  if (!canMakeMirrors()) return nullptr;
  Object* mirror = createMirror(thread, type);
  library::mirrorProtectionDomain.set(mirror, definition.protectionDomain.get());
  library::mirrorClassData.set(mirror, definition.classData.get());
  return mirror;
}

void announceDefinition(Thread& thread, Class& type) {
  if (!isWanted<ClassDefined, ClassPrepared>()) return;
  const Rooted mirror(thread, type.mirror);
  const bool isPrelinked = type.isLinked();
  announce(thread, ClassDefined{&type});
  if (isPrelinked) announce(thread, ClassPrepared{&type});
}

// For a class that lives as long as its loader. Returns another class if that took the name first.
Class& install(Thread& thread, Class& type, const Definition& definition) {
  const Rooted mirror(thread, createMirror(thread, type, definition));
  if (!isPermanent(type)) {
    const Rooted javaLoader(thread, type.loader->javaLoader());
    library::loading::addClass.call(thread, javaLoader, mirror);
  }
  Class& standing = recordDefinition(thread, type, nullptr, definition.source);
  if (&standing == &type && !type.isHidden) announceDefinition(thread, type);
  return standing;
}

Class& defineHidden(Thread& thread, Loader& loader, const Definition& definition) {
  Class* nestHost = definition.nestmate ? &nestHostOf(thread, *definition.lookupClass) : nullptr;
  auto ownMemory = definition.strong ? nullptr : std::make_unique<LoneMemory>();
  Class& type = definition.strong ? deriveInLoader(thread, loader, definition)
                                  : derive(thread, loader, ownMemory->arena, definition);
  type.nestHost = nestHost != nullptr ? nestHost : &type;
  if (definition.strong) {
    install(thread, type, definition);
  } else {
    charge(thread, ownMemory->account, type, definition);
    createMirror(thread, type, definition);
    recordDefinition(thread, type, std::move(ownMemory), definition.source);
  }
  if (!outlives(*type.nestHost, type)) {
    const Rooted mirror(thread, type.mirror);
    keepWithClass(thread, type, Rooted(thread, type.nestHost->mirror));
  }
  announceDefinition(thread, type);
  return type;
}

[[noreturn]] void throwDuplicate(Thread& thread, const Loader& loader, const Class& standing) {
  const std::string_view kind = standing.isInterface()        ? "interface"
                                : standing.flags.isAbstract() ? "abstract class"
                                                              : "class";
  raise(thread, library::linkageError,
        fmt::format("loader {} attempted duplicate {} definition for {}. ({})",
                    loader.description(), kind, standing.externalName(), describePlace(standing)));
}

}  // namespace

Class& beginClass(const ClassFile& file, Digest content, Loader& loader, Arena& arena) {
  Class& type = *arena.make<Class>();
  type.name = file.name();
  type.file = &file;
  type.content = content;
  type.flags = file.flags();
  type.loader = &loader;
  type.arena = &arena;
  return type;
}

void completeClass(Class& type, int32_t interfaceNumber) {
  const NoSafepoint noSafepoint;
  if (settings.identifiesClasses) type.identity = identityOf(type);
  indexSupertypes(type, interfaceNumber);
  createMembers(type);
  noteIfEvent(type);
  layOutInstances(type);
}

ClassHistory& historyOf(Class& type) {
  ClassHistory* known = type.history.acquire();
  return known != nullptr ? *known : *type.history.publishOnce(type.arena->make<ClassHistory>());
}

bool isVerified(const Loader& loader) {
  return settings.verification == Verification::kAll ||
         (settings.verification == Verification::kUntrusted && !loader.isBoot());
}

Class& defineBootClass(Thread& thread, const Definition& definition) {
  return install(thread, deriveInLoader(thread, Loader::boot(), definition), definition);
}

Class& defineClass(Thread& thread, Loader& loader, const Definition& definition) {
  const Rooted javaLoader(thread, loader.javaLoader());
  collector().collectIfMetadataGrew(thread);
  if (definition.hidden) return defineHidden(thread, loader, definition);

  const LoaderLock lock(thread, loader);
  Trial trial(loader);
  Class& type = derive(thread, loader, trial.arena(), definition);
  const Class* standing = loader.findLoaded(type.name);
  if (standing == nullptr) {
    checkConstraintOn(thread, type);  // while the trial can still give the memory back
    standing = &install(thread, trial.accept(thread, type, definition), definition);
  }
  if (standing != &type) throwDuplicate(thread, loader, *standing);
  return type;
}

}  // namespace breve
