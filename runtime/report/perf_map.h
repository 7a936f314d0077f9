// -XX:+PerfMap: names compiled code for Linux's perf, in /tmp/perf-PID.map.
#pragma once

namespace breve::runtime {

// After the stubs are generated. Refuses to start if the file cannot be written.
void startPerfMap();

}  // namespace breve::runtime
