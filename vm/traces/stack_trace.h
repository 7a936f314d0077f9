// The stack traces of Throwables: recorded cheaply, and turned into text only when asked for.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vm/execution/frames.h"
#include "vm/model/handle.h"

namespace breve {

class Thread;

// Whether traces leave the method out: it is @Hidden, or its class is hidden.
bool isHiddenFrame(const Method& method);

// The tier of a frame is not recorded.
std::vector<Frame> recordedFrames(Object* throwable);
std::vector<Frame> recordedFrames(Object* backtrace, int32_t depth);

// Empty if the class file does not say.
std::string_view sourceFileName(const Class& type);

// These fill in an array's java.lang.StackTraceElements, and a single one.
void describeFrames(Thread& thread, Handle elements, std::span<const Frame> frames);
void describeLine(Thread& thread, Handle element, const Method& method, int32_t line);

// What a NullPointerException that the VM threw says (JEP 358). Empty for any other.
std::string helpfulNullMessage(Object* throwable);

}  // namespace breve
