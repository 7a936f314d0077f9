// The first half of a young collection: turns the dirty cards into a list of places. It changes no
// object, so several workers can share it freely, and it can stop anywhere.
#pragma once

#include "vm/heap/collection.h"

namespace breve {

// A stretch of memory that has cards: within one space, or one large array.
struct CardedRange {
  std::byte* begin;
  std::byte* end;
  Object* largeArray;
};

// Cleans the cards of all that is tenured. Adds the places in them that refer to eden or a survivor
// space to `places`, and notes the large young arrays that they refer to. Shows `marker`, if there
// is one, what the marked objects among them refer to.
class CardScan {
 public:
  CardScan(Collection& collection, Marker* marker, WorkPool<Reference*>& places);

  // Goes on until it is done, or the time is up. No object may be half copied meanwhile.
  void run(TimeIsUp timeIsUp);
  bool isDone() const { return claimed_ >= chunkCount_; }
  size_t dirtyCards() const { return dirtyCards_; }

  // Whether this scan may be left unfinished. The next then begins where it stopped.
  bool mayBeLeft() const;
  void leave();

 private:
  struct Part {
    size_t firstChunk;
    CardedRange range;
  };

  void add(std::span<std::byte> memory, Object* largeArray);
  CardedRange chunk(size_t number) const;

  Collection& collection_;
  Marker* marker_;
  WorkPool<Reference*>& places_;
  Refinement refinement_;
  // Workers claim the parts in chunks, which are numbered in one sequence.
  std::vector<Part> parts_;
  size_t chunkCount_ = 0;
  std::atomic<size_t> claimed_ = 0;
  std::atomic<size_t> dirtyCards_ = 0;
};

}  // namespace breve
