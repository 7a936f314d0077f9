// Flight Recorder's options, and the commands of jcmd for it. The library parses and runs most.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace breve {
class Thread;
}

namespace breve::runtime::flight {

// Its text is for the user.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Follows -XX:FlightRecorderOptions and -XX:StartFlightRecording. Refuses to start if one is wrong.
void startRecordings(Thread& thread);

// `name` is that of a command without its "JFR.". These throw Refusal, and return the output.
std::string runCommand(Thread& thread, std::string_view name, std::string_view options);
std::string describeCommand(Thread& thread, std::string_view name);

}  // namespace breve::runtime::flight
