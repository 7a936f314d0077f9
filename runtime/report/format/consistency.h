// The rules of a report that the types of its members do not express.
#pragma once

#include "runtime/report/format/report.h"

namespace breve::runtime::report {

// Throws FormatError.
void checkConsistency(const Report& report);

}  // namespace breve::runtime::report
