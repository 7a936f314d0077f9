// Objects, classes, loaders, modules and strings. "Injected" fields are in injected_fields.h.
#pragma once

#include <array>

#include "vm/library/names.h"

namespace breve::library {

inline constinit LibraryClass object{"java/lang/Object"};
inline constinit LibraryClass cloneable{"java/lang/Cloneable"};
inline constinit LibraryClass serializable{"java/io/Serializable"};

inline constinit LibraryClass mirror{"java/lang/Class"};
inline constinit LibraryField<Object*> mirrorLoader{mirror, "classLoader"};
inline constinit LibraryField<Object*> mirrorModule{mirror, "module"};
inline constinit LibraryField<Object*> mirrorComponentType{mirror, "componentType"};
inline constinit LibraryField<Object*> mirrorClassData{mirror, "classData"};
inline constinit LibraryField<Object*> mirrorName{mirror, "name"};
inline constinit LibraryField<Object*> mirrorProtectionDomain{mirror, "protectionDomain"};
inline constinit LibraryField<Object*> mirrorSigners{mirror, "signers"};
inline constinit LibraryField<uint16_t> mirrorModifiers{mirror, "modifiers"};
inline constinit LibraryField<bool> mirrorIsPrimitive{mirror, "primitive"};

inline constinit LibraryClass classLoader{"java/lang/ClassLoader"};
inline constinit LibraryField<Object*> loaderParent{classLoader, "parent"};
inline constinit LibraryField<Object*> loaderName{classLoader, "name"};

inline constinit LibraryClass module{"java/lang/Module"};

inline constinit LibraryClass string{"java/lang/String"};
inline constinit LibraryField<Object*> stringValue{string, "value"};
inline constinit LibraryField<int8_t> stringCoder{string, "coder"};

// In the order of BasicType.
inline constinit std::array<LibraryClass, 8> boxes = {
    LibraryClass{"java/lang/Boolean"}, LibraryClass{"java/lang/Character"},
    LibraryClass{"java/lang/Float"},   LibraryClass{"java/lang/Double"},
    LibraryClass{"java/lang/Byte"},    LibraryClass{"java/lang/Short"},
    LibraryClass{"java/lang/Integer"}, LibraryClass{"java/lang/Long"},
};

// Each has a static array `cache` of the boxes that valueOf shares.
inline constinit LibraryClass characterCache{"java/lang/Character$CharacterCache"};
inline constinit LibraryClass shortCache{"java/lang/Short$ShortCache"};
inline constinit LibraryClass integerCache{"java/lang/Integer$IntegerCache"};
inline constinit LibraryClass longCache{"java/lang/Long$LongCache"};
inline constexpr std::string_view kBoxCacheName = "cache";

inline constinit LibraryClass system{"java/lang/System"};

inline constinit LibraryClass finalizer{"java/lang/ref/Finalizer"};
inline constinit LibraryMethod registerFinalizer{finalizer, "register", "(Ljava/lang/Object;)V"};

}  // namespace breve::library
