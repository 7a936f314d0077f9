// The final fields that neither reflection nor a method handle may write.
#pragma once

#include "vm/model/class.h"

namespace breve {

inline bool isRecord(const Class& type) {
  return type.file != nullptr && type.flags.isFinal() && type.superclass != nullptr &&
         type.superclass->name == "java/lang/Record" && type.file->recordComponents().has_value();
}

inline bool isTrustedFinal(const Field& field) {
  return field.flags.isFinal() &&
         (field.flags.isStatic() || field.holder->isHidden || isRecord(*field.holder));
}

}  // namespace breve
