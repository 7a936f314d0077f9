// How a class is laid out, and how calls find its methods.
#pragma once

#include "runtime/report/format/report.h"

namespace breve {
struct Class;
}

namespace breve::runtime {

// The class is linked, and has a class file.
report::Class describeClass(const Class& type);

}  // namespace breve::runtime
