// The cache between runs, as this VM uses it. docs/cache.md describes the whole.
#pragma once

#include "runtime/cache/store.h"

namespace breve::runtime {

class BootImage;
class RecordTable;

struct Cache {
  Store store;
  // The installation's store. If it can be written, it holds the boot image, which is too large to
  // copy at each start.
  Store installation;
  // Stands for this build of Breve and this JDK. Every key starts with it.
  Digest platform;
  // Stands for the platform and the name of the program's main class or jar. It only says where to
  // look: programs may share a name, so what is found there must still be checked by content.
  Digest program;
};

// Null under -Xshare:off, or if there is no safe folder. The configuration is set.
const Cache* cache();

// The BootImage exists with or without a cache.
BootImage& bootImage();

// What Flight Recorder has made of the JDK's class files, by their digests. Null without a cache,
// or if a patch may have changed how it does that.
RecordTable* instrumentedLibrary();

// Connects the cache to class loading and the compilers. Call before the first class is loaded.
void startRecollecting();
// As the process ends. Other threads may still be running.
void saveWhatWasLearned();

}  // namespace breve::runtime
