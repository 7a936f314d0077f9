// Java code encodes its own events, through an EventWriter, into a native buffer of its platform
// thread. What it has committed there is moved to the journal by whoever needs it.
#pragma once

#include "runtime/flight/journal.h"

namespace breve::runtime::flight {

// The calling thread's EventWriter, ready for the virtual thread that it carries. Null if it has
// none.
Object* currentWriter(Thread& thread);
Object* newWriter(Thread& thread);
// Empties the buffer, but for the `used` bytes of an unfinished event, and makes room for more.
void makeRoom(Thread& thread, int32_t used, int32_t requested);
// Returns `end`, or else the address at which the event must be written again.
int64_t commitEvent(Thread& thread, int64_t end);
// For a thread that ends.
void freeThreadBuffer();

void setThreadBufferSize(size_t bytes);

void drainThreadBuffers(const LockedJournal& journal);
// Drains them too, and has unfinished events written again, since their keys are those of an epoch
// that ends.
void restartThreadBuffers(const LockedJournal& journal);

// An excluded thread records nothing. That keeps a reader of events from causing more of them.
void setExcluded(Object* javaThread, bool isExcluded);
bool isExcluded(const LockedJournal& journal, Object* javaThread);

}  // namespace breve::runtime::flight
