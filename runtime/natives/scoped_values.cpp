// The natives of java.lang.Thread that serve ScopedValue.
#include "runtime/natives/builtin.h"

namespace breve::runtime {
namespace {

Object* cache(Thread& thread) { return thread.scopedValueCache; }

void setCache(Thread& thread, Handle entries) { thread.scopedValueCache = entries.get(); }

const Builtins threadBuiltins{
    "java/lang/Thread",
    {builtin<cache>("scopedValueCache"), builtin<setCache>("setScopedValueCache"),
     noOperation("ensureMaterializedForStackWalk")}};

}  // namespace
}  // namespace breve::runtime
