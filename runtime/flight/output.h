// Where the journal goes: to the chunk that the library has named, or else to a ring in memory,
// which the next chunk takes over. A function that takes a Thread is a safepoint.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace breve {
class Thread;
}

namespace breve::runtime::flight {

bool isRecording();
void beginRecording();
void endRecording(Thread& thread);

// Finishes the present chunk, and begins one in that file.
void setOutput(Thread& thread, const std::optional<std::string>& path);
void markChunkFinal();
void setMetadata(Thread& thread, std::vector<uint8_t> bytes);
// Lets readers of the chunk see all that has been recorded.
void flush(Thread& thread);

// Moves the journal on if it has grown large. Those who record much call this, and so wait for a
// slow disk rather than lose events.
void keepUp(Thread& thread);

// In nanoseconds since 1970. A later chunk has a later time.
int64_t chunkBeginTime();
int64_t timeNow();

void setMemorySize(uint64_t bytes);
void setChunkSize(uint64_t bytes);
bool isChunkFull();

}  // namespace breve::runtime::flight
