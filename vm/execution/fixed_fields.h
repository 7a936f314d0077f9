// The final fields whose values compilers may rely on.
#pragma once

#include "vm/model/class.h"

namespace breve {

// A static field that is final and that nothing writes once its class is initialized.
bool isFixedStatic(const Field& field);

// A final instance field of the library's own machinery, which programs cannot reach. A value that
// has been read from it stays true across any call.
inline bool isImmutableField(const Field& field) { return field.hints.has(Hint::kImmutable); }

// A final field of a string, a box, a record or a hidden class, of which no write has been
// announced. Its value in a constant object may be folded, given relyOnNotRewritten.
bool isUsuallyFixed(const Field& field);

// Whether expectWrites has withdrawn the trust in the field.
bool isRewritten(const Field& field);

// False if the field is rewritten. Otherwise the Engine is told when it first is.
bool relyOnNotRewritten(Field& field);

// Announces that Unsafe, a method handle or JNI may write the field, final or not. A safepoint.
void expectWrites(Thread& thread, Field& field);

}  // namespace breve
