// The exceptions that the VM throws or tests for.
#pragma once

#include "vm/library/names.h"

namespace breve::library {

inline constinit LibraryClass throwable{"java/lang/Throwable"};
inline constinit LibraryClass error{"java/lang/Error"};
inline constinit LibraryClass exception{"java/lang/Exception"};
inline constinit LibraryClass runtimeException{"java/lang/RuntimeException"};
inline constinit LibraryClass linkageError{"java/lang/LinkageError"};
inline constinit LibraryClass abstractMethodError{"java/lang/AbstractMethodError"};
inline constinit LibraryClass arithmeticException{"java/lang/ArithmeticException"};
inline constinit LibraryClass arrayIndexOutOfBoundsException{
    "java/lang/ArrayIndexOutOfBoundsException"};
inline constinit LibraryClass arrayStoreException{"java/lang/ArrayStoreException"};
inline constinit LibraryClass bootstrapMethodError{"java/lang/BootstrapMethodError"};
inline constinit LibraryClass classCastException{"java/lang/ClassCastException"};
inline constinit LibraryClass classCircularityError{"java/lang/ClassCircularityError"};
inline constinit LibraryClass classFormatError{"java/lang/ClassFormatError"};
inline constinit LibraryClass classNotFoundException{"java/lang/ClassNotFoundException"};
inline constinit LibraryClass cloneNotSupportedException{"java/lang/CloneNotSupportedException"};
inline constinit LibraryClass exceptionInInitializerError{"java/lang/ExceptionInInitializerError"};
inline constinit LibraryClass illegalAccessError{"java/lang/IllegalAccessError"};
inline constinit LibraryClass illegalAccessException{"java/lang/IllegalAccessException"};
inline constinit LibraryClass illegalArgumentException{"java/lang/IllegalArgumentException"};
inline constinit LibraryClass illegalMonitorStateException{
    "java/lang/IllegalMonitorStateException"};
inline constinit LibraryClass illegalStateException{"java/lang/IllegalStateException"};
inline constinit LibraryClass illegalThreadStateException{"java/lang/IllegalThreadStateException"};
inline constinit LibraryClass incompatibleClassChangeError{
    "java/lang/IncompatibleClassChangeError"};
inline constinit LibraryClass indexOutOfBoundsException{"java/lang/IndexOutOfBoundsException"};
inline constinit LibraryClass instantiationError{"java/lang/InstantiationError"};
inline constinit LibraryClass instantiationException{"java/lang/InstantiationException"};
inline constinit LibraryClass internalError{"java/lang/InternalError"};
inline constinit LibraryClass interruptedException{"java/lang/InterruptedException"};
inline constinit LibraryClass negativeArraySizeException{"java/lang/NegativeArraySizeException"};
inline constinit LibraryClass noClassDefFoundError{"java/lang/NoClassDefFoundError"};
inline constinit LibraryClass noSuchFieldError{"java/lang/NoSuchFieldError"};
inline constinit LibraryClass noSuchMethodError{"java/lang/NoSuchMethodError"};
inline constinit LibraryClass nullPointerException{"java/lang/NullPointerException"};
inline constinit LibraryClass outOfMemoryError{"java/lang/OutOfMemoryError"};
inline constinit LibraryClass securityException{"java/lang/SecurityException"};
inline constinit LibraryClass stackOverflowError{"java/lang/StackOverflowError"};
inline constinit LibraryClass stringIndexOutOfBoundsException{
    "java/lang/StringIndexOutOfBoundsException"};
inline constinit LibraryClass unsatisfiedLinkError{"java/lang/UnsatisfiedLinkError"};
inline constinit LibraryClass unsupportedOperationException{
    "java/lang/UnsupportedOperationException"};
inline constinit LibraryClass virtualMachineError{"java/lang/VirtualMachineError"};

}  // namespace breve::library
