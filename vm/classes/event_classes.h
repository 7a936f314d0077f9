// The classes of Flight Recorder's events. The library expects the VM to give each of them a few
// fields and empty methods as it loads, and fills those in by redefinition once a recording wants
// the event.
#pragma once

#include <vector>

#include "vm/model/class.h"

namespace breve {

// Sets Class::isEvent, once the members are made.
void noteIfEvent(Class& type);

// Whether the file is that of an event of java.base, which is known without loading a class.
bool isEventOfBase(const ClassFile& file);

// For the file of a subclass of Event. False if it is abstract, or has one of the members already.
bool takesEventMembers(const ClassFile& file);
std::vector<uint8_t> withEventMembers(const ClassFile& file);

// The static field for the library's description of the event. Null unless the class has got the
// members.
const Field* eventConfigurationField(const Class& type);

}  // namespace breve
