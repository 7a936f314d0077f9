// The cache between runs, as this VM uses it. docs/cache.md describes the whole.
#pragma once

#include "runtime/cache/store.h"

namespace breve::runtime {

class BootImage;

struct Cache {
  Store store;
  // Holds the boot classes, which are too large to copy at each start, if it can be written.
  Store installation;
  // Stands for this build of Breve and this JDK. Every key starts with it.
  Digest platform;
  // Stands for the platform and the name of the program's main class or jar. It only says where to
  // look: programs may share a name, so what is found there must still be checked by content.
  Digest program;
};

// Null under -Xshare:off, or if there is no safe folder. The configuration is set.
const Cache* cache();

// This exists with or without a cache.
BootImage& bootImage();

// Before the first class is loaded.
void startRecollecting();
// As the process ends. Other threads may still be running.
void saveWhatWasLearned();

}  // namespace breve::runtime
