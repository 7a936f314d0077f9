// The methods and classes that a report was asked about by name.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace breve {
class Thread;
struct Class;
struct Method;
}  // namespace breve

namespace breve::runtime {

// Makes sure that the classes which match are loaded and linked, though the program may not have
// used them. Initializes none. Returns what went wrong, if anything. A safepoint.
std::string prepareClasses(Thread& thread, std::string_view pattern);

// These search the loaded classes, and all but classesNear only the linked ones. None is a
// safepoint.
std::vector<Class*> classesMatching(std::string_view pattern);
std::vector<Method*> methodsMatching(std::string_view pattern);
std::vector<Class*> classesNear(std::string_view pattern);
std::vector<Method*> methodsNear(std::string_view pattern);

}  // namespace breve::runtime
