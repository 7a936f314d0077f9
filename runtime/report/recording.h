// -XX:Report: records a run from the VM's events and from samples, and saves it as JSON at the end.
// breve-compare and breve-inspect start the VM with these options, and read the file.
#pragma once

#include "runtime/options/options.h"

namespace breve {
class Thread;
}

namespace breve::runtime {

// Before any class is loaded. Refuses to start if the file cannot be written.
void startRecording(const ReportRequest& request);

// Does nothing unless a recording is under way. A safepoint.
void finishRecording(Thread& thread);
// Like finishRecording, for a VM that has run out of memory: loads and compiles nothing for the
// report's sake.
void cutRecordingShort(Thread& thread);

}  // namespace breve::runtime
