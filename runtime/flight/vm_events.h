// Turns the VM's events into those of a recording.
#pragma once

namespace breve::runtime::flight {

// Called once, when the library first uses Flight Recorder.
void startListening();
// After an event has been enabled or disabled.
void followSettings();

}  // namespace breve::runtime::flight
