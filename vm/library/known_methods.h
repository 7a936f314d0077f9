// The methods of the class library whose meaning the VM knows. When the boot loader makes a class,
// each of its methods in this table gets the row's id in Method::known. A row that the running JDK
// has no method for is ignored. One without a descriptor is for the only method of that name.
//
// What stands in for a method is found by that id, in one or more of three places:
//   jit/lowering/intrinsics.cpp            a few instructions, in both compilers
//   jit/optimizer/builder/intrinsics.cpp   a piece of graph, in the optimizer alone
//   jit/routines/                          a C function
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

#include "vm/model/class.h"

namespace breve {

// METHOD(id, class, name, descriptor) makes an id, and ALSO gives an earlier id to another method.
// NATIVE is a METHOD whose bytecode never runs: runtime/natives supplies it to every tier.
// OPEN is a private METHOD that the classes which the VM writes may override.
// clang-format off
#define BREVE_KNOWN_METHODS(METHOD, ALSO, NATIVE, OPEN) \
  METHOD(ObjectConstructor, kObject, "<init>", "()V") \
  METHOD(GetClass, kObject, "getClass", "()Ljava/lang/Class;") \
  METHOD(ObjectHashCode, kObject, "hashCode", "()I") \
  METHOD(Clone, kObject, "clone", "()Ljava/lang/Object;") \
  METHOD(IdentityHashCode, kSystem, "identityHashCode", "(Ljava/lang/Object;)I") \
  METHOD(ArrayCopy, kSystem, "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V") \
  \
  METHOD(IsInstance, kClass, "isInstance", "(Ljava/lang/Object;)Z") \
  METHOD(Cast, kClass, "cast", "(Ljava/lang/Object;)Ljava/lang/Object;") \
  METHOD(IsAssignableFrom, kClass, "isAssignableFrom", "(Ljava/lang/Class;)Z") \
  METHOD(IsArray, kClass, "isArray", "()Z") \
  METHOD(IsInterface, kClass, "isInterface", "()Z") \
  METHOD(IsPrimitive, kClass, "isPrimitive", "()Z") \
  METHOD(IsHidden, kClass, "isHidden", "()Z") \
  METHOD(GetModifiers, kClass, "getModifiers", "()I") \
  METHOD(GetSuperclass, kClass, "getSuperclass", "()Ljava/lang/Class;") \
  METHOD(GetCallerClass, kReflection, "getCallerClass", "()Ljava/lang/Class;") \
  NATIVE(NewMethodAccessor, "jdk/internal/reflect/ReflectionFactory", "newMethodAccessor", \
         "(Ljava/lang/reflect/Method;Z)Ljdk/internal/reflect/MethodAccessor;") \
  NATIVE(PoolEventString, "jdk/jfr/internal/StringPool$SimpleStringIdPool", "addString", "") \
  OPEN(ReflectiveCall, "jdk/internal/reflect/DirectMethodHandleAccessor", "invokeImpl", \
       "(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;") \
  METHOD(NewArray, kArray, "newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;") \
  METHOD(ArrayLength, kArray, "getLength", "(Ljava/lang/Object;)I") \
  \
  METHOD(CurrentThread, kThread, "currentThread", "()Ljava/lang/Thread;") \
  METHOD(CarrierThread, kThread, "currentCarrierThread", "()Ljava/lang/Thread;") \
  METHOD(SetCurrentThread, kThread, "setCurrentThread", "(Ljava/lang/Thread;)V") \
  METHOD(ScopedValueCache, kThread, "scopedValueCache", "()[Ljava/lang/Object;") \
  METHOD(SetScopedValueCache, kThread, "setScopedValueCache", "([Ljava/lang/Object;)V") \
  METHOD(NotifyJvmti, kVirtualThread, "notifyJvmtiMount", "(Z)V") \
  ALSO(NotifyJvmti, kVirtualThread, "notifyJvmtiUnmount", "(Z)V") \
  ALSO(NotifyJvmti, kVirtualThread, "notifyJvmtiHideFrames", "(Z)V") \
  ALSO(NotifyJvmti, kVirtualThread, "notifyJvmtiDisableSuspend", "(Z)V") \
  METHOD(OnSpinWait, kThread, "onSpinWait", "()V") \
  METHOD(RefersTo, kReference, "refersTo0", "(Ljava/lang/Object;)Z") \
  ALSO(RefersTo, "java/lang/ref/PhantomReference", "refersTo0", "(Ljava/lang/Object;)Z") \
  METHOD(ReachabilityFence, kReference, "reachabilityFence", "(Ljava/lang/Object;)V") \
  ALSO(ReachabilityFence, kThread, "ensureMaterializedForStackWalk", "(Ljava/lang/Object;)V") \
  METHOD(IsCompileConstant, kHandleImpl, "isCompileConstant", "(Ljava/lang/Object;)Z") \
  METHOD(ProfileBoolean, kHandleImpl, "profileBoolean", "(Z[I)Z") \
  \
  METHOD(Minimum, kMath, "min", "(II)I") \
  ALSO(Minimum, kMath, "min", "(JJ)J") \
  ALSO(Minimum, kMath, "min", "(FF)F") \
  ALSO(Minimum, kMath, "min", "(DD)D") \
  METHOD(Maximum, kMath, "max", "(II)I") \
  ALSO(Maximum, kMath, "max", "(JJ)J") \
  ALSO(Maximum, kMath, "max", "(FF)F") \
  ALSO(Maximum, kMath, "max", "(DD)D") \
  METHOD(FloorDivide, kMath, "floorDiv", "(II)I") \
  ALSO(FloorDivide, kMath, "floorDiv", "(JJ)J") \
  METHOD(FloorModulus, kMath, "floorMod", "(II)I") \
  ALSO(FloorModulus, kMath, "floorMod", "(JJ)J") \
  METHOD(Absolute, kMath, "abs", "(I)I") \
  ALSO(Absolute, kMath, "abs", "(J)J") \
  ALSO(Absolute, kMath, "abs", "(F)F") \
  ALSO(Absolute, kMath, "abs", "(D)D") \
  METHOD(MultiplyHigh, kMath, "multiplyHigh", "(JJ)J") \
  METHOD(SquareRoot, kMath, "sqrt", "(D)D") \
  ALSO(SquareRoot, "java/lang/StrictMath", "sqrt", "(D)D") \
  METHOD(Floor, kMath, "floor", "(D)D") \
  METHOD(Ceiling, kMath, "ceil", "(D)D") \
  METHOD(RoundToEven, kMath, "rint", "(D)D") \
  METHOD(FloatFma, kMath, "fma", "(FFF)F") \
  METHOD(DoubleFma, kMath, "fma", "(DDD)D") \
  NATIVE(Sin, kMath, "sin", "(D)D") \
  NATIVE(Cos, kMath, "cos", "(D)D") \
  NATIVE(Tan, kMath, "tan", "(D)D") \
  NATIVE(Log, kMath, "log", "(D)D") \
  NATIVE(Log10, kMath, "log10", "(D)D") \
  NATIVE(Exp, kMath, "exp", "(D)D") \
  NATIVE(Pow, kMath, "pow", "(DD)D") \
  \
  BREVE_BIT_METHODS(METHOD, kInteger, "I") \
  BREVE_BIT_METHODS(ALSO, kLong, "J") \
  METHOD(CompressInt, kInteger, "compress", "(II)I") \
  METHOD(CompressLong, kLong, "compress", "(JJ)J") \
  METHOD(ExpandInt, kInteger, "expand", "(II)I") \
  METHOD(ExpandLong, kLong, "expand", "(JJ)J") \
  METHOD(ValueOf, kInteger, "valueOf", "(I)Ljava/lang/Integer;") \
  ALSO(ValueOf, kLong, "valueOf", "(J)Ljava/lang/Long;") \
  ALSO(ValueOf, "java/lang/Short", "valueOf", "(S)Ljava/lang/Short;") \
  ALSO(ValueOf, "java/lang/Character", "valueOf", "(C)Ljava/lang/Character;") \
  METHOD(MoveBits, kFloat, "floatToRawIntBits", "(F)I") \
  ALSO(MoveBits, kFloat, "intBitsToFloat", "(I)F") \
  ALSO(MoveBits, kDouble, "doubleToRawLongBits", "(D)J") \
  ALSO(MoveBits, kDouble, "longBitsToDouble", "(J)D") \
  \
  METHOD(AllocateInstance, kUnsafe, "allocateInstance", "(Ljava/lang/Class;)Ljava/lang/Object;") \
  METHOD(LoadFence, kUnsafe, "loadFence", "()V") \
  METHOD(StoreFence, kUnsafe, "storeFence", "()V") \
  METHOD(FullFence, kUnsafe, "fullFence", "()V") \
  BREVE_UNSAFE_ACCESSES(METHOD, ALSO, "Int", "I") \
  BREVE_UNSAFE_ACCESSES(ALSO, ALSO, "Boolean", "Z") \
  BREVE_UNSAFE_ACCESSES(ALSO, ALSO, "Byte", "B") \
  BREVE_UNSAFE_ACCESSES(ALSO, ALSO, "Char", "C") \
  BREVE_UNSAFE_ACCESSES(ALSO, ALSO, "Short", "S") \
  BREVE_UNSAFE_ACCESSES(ALSO, ALSO, "Long", "J") \
  BREVE_UNSAFE_ACCESSES(ALSO, ALSO, "Float", "F") \
  BREVE_UNSAFE_ACCESSES(ALSO, ALSO, "Double", "D") \
  BREVE_UNSAFE_ACCESSES(ALSO, ALSO, "Reference", "Ljava/lang/Object;") \
  BREVE_UNALIGNED_ACCESSES(ALSO, "Char", "C") \
  BREVE_UNALIGNED_ACCESSES(ALSO, "Short", "S") \
  BREVE_UNALIGNED_ACCESSES(ALSO, "Int", "I") \
  BREVE_UNALIGNED_ACCESSES(ALSO, "Long", "J") \
  BREVE_UNSAFE_ATOMICS(METHOD, ALSO, "Int", "I") \
  BREVE_UNSAFE_ATOMICS(ALSO, ALSO, "Long", "J") \
  BREVE_UNSAFE_ATOMICS(ALSO, ALSO, "Reference", "Ljava/lang/Object;") \
  METHOD(UnsafeFetchAndAdd, kUnsafe, "getAndAddInt", "(Ljava/lang/Object;JI)I") \
  ALSO(UnsafeFetchAndAdd, kUnsafe, "getAndAddLong", "(Ljava/lang/Object;JJ)J") \
  \
  METHOD(VectorBroadcast, kVectorSupport, "broadcastCoerced", "") \
  ALSO(VectorBroadcast, kVectorSupport, "fromBitsCoerced", "") \
  METHOD(VectorMaskBelow, kVectorSupport, "indexPartiallyInUpperRange", "") \
  METHOD(VectorShuffleIota, kVectorSupport, "shuffleIota", "") \
  METHOD(VectorShuffleToVector, kVectorSupport, "shuffleToVector", "") \
  METHOD(VectorAddIndex, kVectorSupport, "indexVector", "") \
  METHOD(VectorReduce, kVectorSupport, "reductionCoerced", "") \
  METHOD(VectorExtract, kVectorSupport, "extract", "") \
  METHOD(VectorInsert, kVectorSupport, "insert", "") \
  METHOD(VectorUnary, kVectorSupport, "unaryOp", "") \
  METHOD(VectorBinary, kVectorSupport, "binaryOp", "") \
  METHOD(VectorTernary, kVectorSupport, "ternaryOp", "") \
  METHOD(VectorShift, kVectorSupport, "broadcastInt", "") \
  METHOD(VectorLoad, kVectorSupport, "load", "") \
  METHOD(VectorLoadMasked, kVectorSupport, "loadMasked", "") \
  METHOD(VectorStore, kVectorSupport, "store", "") \
  METHOD(VectorStoreMasked, kVectorSupport, "storeMasked", "") \
  METHOD(VectorTest, kVectorSupport, "test", "") \
  METHOD(VectorCompare, kVectorSupport, "compare", "") \
  METHOD(VectorRearrange, kVectorSupport, "rearrangeOp", "") \
  METHOD(VectorSelectFrom, kVectorSupport, "selectFromOp", "") \
  METHOD(VectorBlend, kVectorSupport, "blend", "") \
  METHOD(VectorConvert, kVectorSupport, "convert", "") \
  METHOD(VectorCompress, kVectorSupport, "compressExpandOp", "") \
  METHOD(VectorReduceMask, kVectorSupport, "maskReductionCoerced", "") \
  METHOD(VectorRebox, kVectorSupport, "maybeRebox", "") \
  \
  METHOD(FillBooleans, kArrays, "fill", "([ZZ)V") \
  METHOD(FillBytes, kArrays, "fill", "([BB)V") \
  METHOD(FillChars, kArrays, "fill", "([CC)V") \
  METHOD(FillInts, kArrays, "fill", "([II)V") \
  METHOD(FillLongs, kArrays, "fill", "([JJ)V") \
  METHOD(FillReferences, kArrays, "fill", "([Ljava/lang/Object;Ljava/lang/Object;)V") \
  METHOD(FillBooleanRange, kArrays, "fill", "([ZIIZ)V") \
  METHOD(FillByteRange, kArrays, "fill", "([BIIB)V") \
  METHOD(FillCharRange, kArrays, "fill", "([CIIC)V") \
  METHOD(FillIntRange, kArrays, "fill", "([IIII)V") \
  METHOD(FillLongRange, kArrays, "fill", "([JIIJ)V") \
  METHOD(FillReferenceRange, kArrays, "fill", "([Ljava/lang/Object;IILjava/lang/Object;)V") \
  METHOD(BytesEqual, kArrays, "equals", "([B[B)Z") \
  METHOD(CharsEqual, kArrays, "equals", "([C[C)Z") \
  METHOD(HashBytes, kArrays, "hashCode", "([B)I") \
  METHOD(HashChars, kArrays, "hashCode", "([C)I") \
  METHOD(HashInts, kArrays, "hashCode", "([I)I") \
  METHOD(SortInts, kQuicksort, "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[IIII)V") \
  METHOD(SortLongs, kQuicksort, "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[JIII)V") \
  METHOD(SortFloats, kQuicksort, "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[FIII)V") \
  METHOD(SortDoubles, kQuicksort, "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[DIII)V") \
  METHOD(Mismatch, kArraysSupport, "vectorizedMismatch", \
         "(Ljava/lang/Object;JLjava/lang/Object;JII)I") \
  METHOD(HashElements, kArraysSupport, "vectorizedHashCode", "(Ljava/lang/Object;IIII)I") \
  \
  METHOD(BigMultiply, kBigInteger, "implMultiplyToLen", "([II[II[I)[I") \
  METHOD(BigSquare, kBigInteger, "implSquareToLen", "([II[II)[I") \
  METHOD(BigMultiplyAndAdd, kBigInteger, "implMulAdd", "([I[IIII)I") \
  METHOD(BigMultiplyAndSubtract, "java/math/MutableBigInteger", "mulsub", "([I[IIII)I") \
  METHOD(BigShiftLeft, kBigInteger, "shiftLeftImplWorker", "([I[IIII)V") \
  METHOD(BigShiftRight, kBigInteger, "shiftRightImplWorker", "([I[IIII)V") \
  METHOD(MontgomeryMultiply, kBigInteger, "implMontgomeryMultiply", "([I[I[IIJ[I)[I") \
  METHOD(MontgomerySquare, kBigInteger, "implMontgomerySquare", "([I[IIJ[I)[I") \
  METHOD(Crc32, kCrc32, "updateBytes0", "(I[BII)I") \
  METHOD(Crc32OfByte, kCrc32, "update", "(II)I") \
  METHOD(Crc32OfBuffer, kCrc32, "updateByteBuffer0", "(IJII)I") \
  METHOD(Adler32, kAdler32, "updateBytes", "(I[BII)I") \
  METHOD(Adler32OfByte, kAdler32, "update", "(II)I") \
  METHOD(Adler32OfBuffer, kAdler32, "updateByteBuffer", "(IJII)I") \
  METHOD(Crc32c, kCrc32c, "updateBytes", "(I[BII)I") \
  METHOD(Crc32cOfBuffer, kCrc32c, "updateDirectByteBuffer", "(IJII)I") \
  METHOD(Base64Encode, "java/util/Base64$Encoder", "encodeBlock", "([BII[BIZ)V") \
  METHOD(Base64Decode, "java/util/Base64$Decoder", "decodeBlock", "([BII[BIZZ)I") \
  \
  METHOD(Md5, "sun/security/provider/MD5", "implCompress0", "([BI)V") \
  METHOD(Sha1, "sun/security/provider/SHA", "implCompress0", "([BI)V") \
  METHOD(Sha256, "sun/security/provider/SHA2", "implCompress0", "([BI)V") \
  METHOD(Sha512, "sun/security/provider/SHA5", "implCompress0", "([BI)V") \
  METHOD(Sha3, kSha3, "implCompress0", "([BI)V") \
  METHOD(KeccakOfDigest, kSha3, "keccak", "()V") \
  METHOD(Keccak, kSha3, "keccak", "([J)V") \
  METHOD(DoubleKeccak, "sun/security/provider/SHA3Parallel", "doubleKeccak", "([J[J)I") \
  METHOD(DigestBlocks, "sun/security/provider/DigestBase", "implCompressMultiBlock0", "([BII)I") \
  METHOD(AesEncrypt, kAes, "implEncryptBlock", "([BI[BI)V") \
  METHOD(AesDecrypt, kAes, "implDecryptBlock", "([BI[BI)V") \
  METHOD(EcbEncrypt, kEcb, "implECBEncrypt", "([BII[BI)I") \
  METHOD(EcbDecrypt, kEcb, "implECBDecrypt", "([BII[BI)I") \
  METHOD(CbcEncrypt, kCbc, "implEncrypt", "([BII[BI)I") \
  METHOD(CbcDecrypt, kCbc, "implDecrypt", "([BII[BI)I") \
  METHOD(CounterMode, "com/sun/crypto/provider/CounterMode", "implCrypt", "([BII[BI)I") \
  METHOD(Ghash, "com/sun/crypto/provider/GHASH", "processBlocks", "([BII[J[J)V") \
  METHOD(ChaCha20, "com/sun/crypto/provider/ChaCha20Cipher", "chaCha20Transform", "([BII[BI)V") \
  METHOD(Poly1305, "com/sun/crypto/provider/Poly1305", "engineUpdate", "([BII)V") \
  METHOD(MultiplyP256, "sun/security/util/math/intpoly/MontgomeryIntegerPolynomialP256", "mult", \
         "([J[J[J)V") \
  \
  METHOD(SetMemory, kUnsafe, "setMemory0", "(Ljava/lang/Object;JJB)V") \
  METHOD(CopyMemory, kUnsafe, "copyMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJ)V") \
  METHOD(CopySwapMemory, kUnsafe, "copySwapMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJJ)V") \
  METHOD(AllocateMemory, kUnsafe, "allocateMemory0", "(J)J") \
  METHOD(FreeMemory, kUnsafe, "freeMemory0", "(J)V") \
  METHOD(ParseDouble, kDouble, "parseDouble", "(Ljava/lang/String;)D") \
  METHOD(ParseFloat, kFloat, "parseFloat", "(Ljava/lang/String;)F") \
  METHOD(NanoTime, kSystem, "nanoTime", "()J") \
  METHOD(CurrentTimeMillis, kSystem, "currentTimeMillis", "()J") \
  METHOD(NanoTimeAdjustment, "jdk/internal/misc/VM", "getNanoTimeAdjustment", "(J)J") \
  \
  METHOD(Latin1Equals, kLatin1, "equals", "([B[B)Z") \
  METHOD(Latin1Compare, kLatin1, "compareTo", "([B[B)I") \
  METHOD(Utf16Compare, kUtf16, "compareTo", "([B[B)I") \
  METHOD(MixedCompare, kLatin1, "compareToUTF16", "([B[B)I") \
  METHOD(Latin1Hash, kLatin1, "hashCode", "([B)I") \
  METHOD(Utf16Hash, kUtf16, "hashCode", "([B)I") \
  METHOD(Latin1IndexOfChar, kLatin1, "indexOfChar", "([BIII)I") \
  METHOD(Utf16IndexOfChar, kUtf16, "indexOfChar", "([BIII)I") \
  METHOD(Latin1IndexOf, kLatin1, "indexOf", "([B[B)I") \
  METHOD(Utf16IndexOf, kUtf16, "indexOf", "([B[B)I") \
  METHOD(MixedIndexOf, kUtf16, "indexOfLatin1", "([B[B)I") \
  METHOD(Latin1IndexOfFrom, kLatin1, "indexOf", "([BI[BII)I") \
  METHOD(Utf16IndexOfFrom, kUtf16, "indexOf", "([BI[BII)I") \
  METHOD(MixedIndexOfFrom, kUtf16, "indexOfLatin1", "([BI[BII)I") \
  METHOD(InflateToChars, kLatin1, "inflate", "([BI[CII)V") \
  METHOD(InflateToBytes, kLatin1, "inflate", "([BI[BII)V") \
  METHOD(CompressChars, kUtf16, "compress", "([CI[BII)I") \
  METHOD(CompressBytes, kUtf16, "compress", "([BI[BII)I") \
  METHOD(Utf16GetChars, kUtf16, "getChars", "([BII[CI)V") \
  METHOD(Utf16ToBytes, kUtf16, "toBytes", "([CII)[B") \
  METHOD(HasNegatives, kCoding, "hasNegatives", "([BII)Z") \
  METHOD(CountPositives, kCoding, "countPositives", "([BII)I") \
  METHOD(EncodeAscii, kCoding, "implEncodeAsciiArray", "([CI[BII)I") \
  METHOD(EncodeIsoBytes, kCoding, "implEncodeISOArray", "([BI[BII)I") \
  METHOD(EncodeIsoChars, "sun/nio/cs/ISO_8859_1$Encoder", "implEncodeISOArray", "([CI[BII)I") \
  METHOD(Utf16GetChar, kUtf16, "getChar", "([BI)C") \
  METHOD(Utf16PutChar, kUtf16, "putChar", "([BII)V")

#define BREVE_BIT_METHODS(ROW, holder, T) \
  ROW(BitCount, holder, "bitCount", "(" T ")I") \
  ROW(LeadingZeros, holder, "numberOfLeadingZeros", "(" T ")I") \
  ROW(TrailingZeros, holder, "numberOfTrailingZeros", "(" T ")I") \
  ROW(ReverseBytes, holder, "reverseBytes", "(" T ")" T) \
  ROW(RotateLeft, holder, "rotateLeft", "(" T "I)" T) \
  ROW(RotateRight, holder, "rotateRight", "(" T "I)" T)

#define BREVE_UNSAFE_ACCESSES(ROW, ALSO, Type, T) \
  ROW(UnsafeGet, kUnsafe, "get" Type, "(Ljava/lang/Object;J)" T) \
  ROW(UnsafeGetOpaque, kUnsafe, "get" Type "Opaque", "(Ljava/lang/Object;J)" T) \
  ROW(UnsafeGetVolatile, kUnsafe, "get" Type "Volatile", "(Ljava/lang/Object;J)" T) \
  ALSO(UnsafeGetVolatile, kUnsafe, "get" Type "Acquire", "(Ljava/lang/Object;J)" T) \
  ROW(UnsafePut, kUnsafe, "put" Type, "(Ljava/lang/Object;J" T ")V") \
  ROW(UnsafePutOpaque, kUnsafe, "put" Type "Opaque", "(Ljava/lang/Object;J" T ")V") \
  ROW(UnsafePutRelease, kUnsafe, "put" Type "Release", "(Ljava/lang/Object;J" T ")V") \
  ROW(UnsafePutVolatile, kUnsafe, "put" Type "Volatile", "(Ljava/lang/Object;J" T ")V")

#define BREVE_UNALIGNED_ACCESSES(ALSO, Type, T) \
  ALSO(UnsafeGet, kUnsafe, "get" Type "Unaligned", "(Ljava/lang/Object;J)" T) \
  ALSO(UnsafePut, kUnsafe, "put" Type "Unaligned", "(Ljava/lang/Object;J" T ")V")

#define BREVE_UNSAFE_ATOMICS(ROW, ALSO, Type, T) \
  ROW(UnsafeCompareAndSet, kUnsafe, "compareAndSet" Type, "(Ljava/lang/Object;J" T T ")Z") \
  ALSO(UnsafeCompareAndSet, kUnsafe, "weakCompareAndSet" Type, "(Ljava/lang/Object;J" T T ")Z") \
  ROW(UnsafeExchange, kUnsafe, "getAndSet" Type, "(Ljava/lang/Object;J" T ")" T)

#define BREVE_ID(id, holder, name, descriptor) k##id,
#define BREVE_NO_ID(id, holder, name, descriptor)
enum class KnownMethod : uint16_t {
  kNone,
  BREVE_KNOWN_METHODS(BREVE_ID, BREVE_NO_ID, BREVE_ID, BREVE_ID)
  kCount
};
#undef BREVE_ID
#undef BREVE_NO_ID
// clang-format on

struct KnownMethodRow {
  enum class Change : uint8_t { kNone, kNative, kOpen };

  KnownMethod id;
  Change change;
  std::string_view holder;
  std::string_view name;
  std::string_view descriptor;
};

std::span<const KnownMethodRow> knownMethodRows();
// The first with this id.
const KnownMethodRow& rowOf(KnownMethod id);

// Set when an agent redefines one with other instructions. Saved code may still stand in for it.
inline constinit std::atomic<bool> hasChangedKnownMethod = false;

// For a boot class whose methods have just been made.
void markKnownMethods(Class& type);

}  // namespace breve
