// How -Xcheck:jni reports. The first words of each report are HotSpot's, which test harnesses
// search for. The calling thread's Java stack follows.
#pragma once

#include <string_view>

namespace breve::runtime {

// `culprit` is the JNI function or the native method. The caller is running, or is not attached.
void warnOfMisuse(std::string_view culprit, std::string_view problem);
[[noreturn]] void abortForMisuse(std::string_view culprit, std::string_view problem);

}  // namespace breve::runtime
