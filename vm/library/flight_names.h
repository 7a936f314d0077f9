// What Flight Recorder needs of the class library. All but the first class are of jdk.jfr.
#pragma once

#include "vm/library/core_names.h"
#include "vm/library/names.h"

namespace breve::library::flight {

inline constinit LibraryClass baseEvent{"jdk/internal/event/Event"};
inline constinit LibraryClass publicEvent{"jdk/jfr/Event"};

inline constexpr const char* kModule = "jdk.jfr";
inline constexpr const char* kTypesFile = "jdk/jfr/internal/types/metadata.bin";
inline constexpr std::string_view kNativesClass = "jdk/jfr/internal/JVM";
inline constexpr std::string_view kInternalPackage = "jdk/jfr/internal";

// An event of java.base cannot name a class of jdk.jfr, which may be absent.
inline NameAndType configurationField(bool isOfBase) {
  return {since(21) ? "eventConfiguration" : "eventHandler",
          isOfBase    ? "Ljava/lang/Object;"
          : since(21) ? "Ljdk/jfr/internal/event/EventConfiguration;"
                      : "Ljdk/jfr/internal/handlers/EventHandler;"};
}

inline constinit LibraryClass natives{kNativesClass};
inline constinit LibraryField<Object*> rotationMonitor{natives, "CHUNK_ROTATION_MONITOR"};

// Its initializer makes the types of the VM's events.
inline constinit LibraryClass metadata{"jdk/jfr/internal/MetadataRepository"};

inline constinit LibraryClass recorder{"jdk/jfr/FlightRecorder"};
inline constinit LibraryMethod registerEvent{recorder, "register", "(Ljava/lang/Class;)V"};
inline constinit LibraryClass registered{"jdk/jfr/Registered"};
inline constinit LibraryMethod isRegistered{registered, "value", "()Z"};
inline constinit LibraryMethod annotationOf{mirror, "getAnnotation",
                                            "(Ljava/lang/Class;)Ljava/lang/annotation/Annotation;"};

inline constinit LibraryClass arrayList{"java/util/ArrayList"};
inline constinit LibraryMethod newList{arrayList, "<init>", "()V"};
inline constinit LibraryMethod addToList{arrayList, "add", "(Ljava/lang/Object;)Z"};

inline constinit LibraryClass logTag{"jdk/jfr/internal/LogTag"};
inline constinit LibraryField<int32_t> logLevel{logTag, "tagSetLevel"};
inline constexpr int32_t kWarningLevel = 4;

inline constinit LibraryClass upcalls{"jdk/jfr/internal/JVMUpcalls"};
inline constinit LibraryMethod instrument17{upcalls, "onRetransform", "(JZLjava/lang/Class;[B)[B"};
inline constinit LibraryMethod instrument21{upcalls, "onRetransform", "(JZZLjava/lang/Class;[B)[B"};

inline Object* instrument(Thread& thread, int64_t typeId, Handle type, Handle bytes) {
  return since(21) ? instrument21.call<Object*>(thread, typeId, false, false, type, bytes)
                   : instrument17.call<Object*>(thread, typeId, false, type, bytes);
}

// JDK 17's pool lets events use a string before the VM has got it, perhaps in an earlier chunk. So
// the VM answers for that class, and pools nothing.
inline constexpr std::string_view kStringPool17 = "jdk/jfr/internal/StringPool$SimpleStringIdPool";
inline constexpr int64_t kNotPooled = -1;
// Since JDK 21, a new generation makes the library hand each pooled string over again.
inline constinit LibraryClass stringPool{"jdk/jfr/internal/StringPool"};
inline constinit LibraryField<int16_t> stringGeneration{stringPool, "generation"};

// The Java object through which a thread writes its events into native memory.
struct WriterNames {
  LibraryClass type;
  LibraryField<int64_t> threadId{type, "threadID"};
  LibraryField<int64_t> start{type, "startPosition"};
  LibraryField<int64_t> position{type, "currentPosition"};
  LibraryField<int64_t> end{type, "maxPosition"};
  LibraryField<bool> isValid{type, "valid"};
  LibraryField<int64_t> placeOfStart{type, "startPositionAddress"};  // JDK 17
  LibraryField<bool> isNotified{type, "notified"};                   // JDK 17
  LibraryField<bool> isExcluded{type, "excluded"};                   // since JDK 21
  LibraryField<bool> pinsThread{type, "pinVirtualThread"};           // since JDK 25
};
inline constinit WriterNames writer17{LibraryClass{"jdk/jfr/internal/EventWriter"}};
inline constinit WriterNames writer21{LibraryClass{"jdk/jfr/internal/event/EventWriter"}};
inline const WriterNames& writer() { return since(21) ? writer21 : writer17; }

// The classes of the commands are this, followed by "Start" or the like.
inline constexpr std::string_view kCommandPrefix = "jdk/jfr/internal/dcmd/DCmd";
inline constinit LibraryClass command{"jdk/jfr/internal/dcmd/AbstractDCmd"};
inline constinit LibraryMethod runCommand{
    command, "execute", "(Ljava/lang/String;Ljava/lang/String;C)[Ljava/lang/String;"};
inline constinit LibraryMethod help17{command, "printHelp", "()[Ljava/lang/String;"};
inline constinit LibraryMethod help25{command, "getHelp", "()[Ljava/lang/String;"};
inline const LibraryMethod& commandHelp() { return since(25) ? help25 : help17; }
inline constinit LibraryClass commandFailure{"jdk/jfr/internal/dcmd/DCmdException"};
inline constinit LibraryClass configureCommand{"jdk/jfr/internal/dcmd/DCmdConfigure"};
inline constinit LibraryMethod configure{
    configureCommand, "execute",
    "(ZLjava/lang/String;Ljava/lang/String;Ljava/lang/Integer;Ljava/lang/Long;Ljava/lang/Long;"
    "Ljava/lang/Long;Ljava/lang/Long;Ljava/lang/Long;Ljava/lang/Boolean;)[Ljava/lang/String;"};
// The meaning of its last parameter.
inline std::string_view configuredSwitch() {
  return since(21) ? "preserve-repository" : "samplethreads";
}

}  // namespace breve::library::flight
