// What earlier runs learned of methods with the same bytecode. It changes when a method is compiled
// and what the optimizer guesses, and never a result. No call is a safepoint.
#pragma once

namespace breve {

struct Method;

class Foresight {
 public:
  virtual ~Foresight() = default;

  // Whether it was called often enough to be compiled.
  virtual bool wasHot(const Method& method) = 0;
  // For a method that has just got its template code: records the guesses that failed before.
  virtual void recallFailures(Method& method) = 0;
};

// Null without a cache, and in the modes that fix when methods are compiled.
inline constinit Foresight* foresight = nullptr;

}  // namespace breve
