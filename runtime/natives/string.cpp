// The natives of java.lang.String and its helpers.
#include <bit>

#include "runtime/binding/builtin.h"
#include "vm/objects/strings.h"

namespace breve::runtime {
namespace {

Object* intern(Thread& thread, Handle self) { return internString(thread, self); }

bool isBigEndian(Thread& /*thread*/) { return std::endian::native == std::endian::big; }

const Builtins stringBuiltins{"java/lang/String", {builtin<intern>("intern")}};
const Builtins utf16Builtins{"java/lang/StringUTF16", {builtin<isBigEndian>("isBigEndian")}};

}  // namespace
}  // namespace breve::runtime
