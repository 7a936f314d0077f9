// Chooses objects for AllocationSampled. Each byte is as likely as any other to be chosen, and an
// object that is not costs nothing: only the slow path of allocation looks.
#pragma once

#include <cstddef>

namespace breve {

class Thread;
struct Object;

// The mean number of bytes that a thread allocates between two samples. Zero chooses every object.
void setAllocationSampleInterval(size_t bytes);

// The size of a buffer that starts with an object of `size` and reaches the thread's next sample.
size_t bytesBeforeSample(Thread& thread, size_t size);

// For an object that the thread has just made. A safepoint, so it returns the object.
Object* sampleIfDue(Thread& thread, Object* object);

}  // namespace breve
