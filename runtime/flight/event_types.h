// The classes of the events that Java code records (see vm/classes/event_classes.h).
//
// A class registers itself as it is initialized. One that was initialized before the library first
// used Flight Recorder does so when the library asks for it, so a program that only defines events
// does not pay for the library's start.
#pragma once

#include "vm/model/class.h"

namespace breve::runtime::flight {

// Does nothing the second time, or if the class is annotated with @Registered(false).
void registerIfAutomatic(Thread& thread, Class& type);

// For any class that an agent has replaced. An event's new file has only empty methods to record
// with.
void instrumentAgain(Thread& thread, Class& type);

// For any class that is unloaded.
void forgetEventType(const Class& type);

}  // namespace breve::runtime::flight
