// Method.invoke without method handles, since JDK 21.
//
// The library's accessor checks the receiver and the number of arguments, words the errors, and
// leaves the call itself to a chain of method handles. Those are dear to make, and the first costs
// a third of a short run. So the VM writes a hidden subclass of that accessor for each method that
// is invoked, whose one method casts and unboxes the arguments and calls the target.
#pragma once

#include "vm/model/class.h"

namespace breve::runtime {

// For a java.lang.reflect.Method. Initializes its class.
Object* newMethodAccessor(Thread& thread, Handle reflected, bool isCallerSensitive);

}  // namespace breve::runtime
