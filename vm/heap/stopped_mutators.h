// The VM's threads and classes, as a collection sees them.
#pragma once

#include "vm/heap/collection.h"

namespace breve {

class StoppedWorld;

class StoppedMutators final : public Mutators {
 public:
  explicit StoppedMutators(const StoppedWorld& world) : world_(world) {}

  void visitRoots(RootVisitor visit) override;
  void visitRecentRoots(FunctionRef<bool(Object*&)> visit, bool marks) override;
  bool markIdleFrames(RootVisitor visit, TimeIsUp timeIsUp) override;
  void forgetMarkedFrames() override;
  void forEachPinnedArray(FunctionRef<void(Object*)> visit) override;
  void unloadClasses(FunctionRef<bool(Object*)> isLive) override;

 private:
  const StoppedWorld& world_;
};

}  // namespace breve
