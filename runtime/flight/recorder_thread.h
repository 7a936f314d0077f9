// The thread that takes samples while a recording runs, and sees that the journal is written.
#pragma once

namespace breve {
class Thread;
}

namespace breve::runtime::flight {

// Starts the thread, or has it look at the settings again. Callers take turns.
void wakeRecorderThread(Thread& thread);

}  // namespace breve::runtime::flight
