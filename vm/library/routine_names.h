// What the routines that stand in for library methods must know of the library.
#pragma once

#include "vm/library/names.h"

namespace breve::library {

// A private field that an update of the JDK may rename or give another type. A routine declines
// without it. Every use is on an instance of the holder, and none is a safepoint.
class PrivateField {
 public:
  constexpr PrivateField(const LibraryClass& holder, std::string_view name,
                         std::string_view descriptor)
      : holder_(holder), name_(name), descriptor_(descriptor) {}

  // These three give null if there is no such field.
  template <typename Primitive>
  Primitive* placeIn(Object* object) const {
    const uint32_t at = offset();
    return at == kMissing ? nullptr : static_cast<Primitive*>(object->addressOf(at));
  }
  Object* objectIn(Object* object) const {
    const uint32_t at = offset();
    return at == kMissing ? nullptr : object->get<Object*>(at);
  }
  Array* arrayIn(Object* object) const { return static_cast<Array*>(objectIn(object)); }

 private:
  static constexpr uint32_t kMissing = UINT32_MAX;

  uint32_t offset() const {
    const uint32_t known = offset_.load(std::memory_order_relaxed);
    return known != 0 ? known : find();
  }
  [[gnu::noinline]] uint32_t find() const {
    uint32_t found = kMissing;
    if (const Class* type = holder_.ifLoaded()) {
      for (const Field& field : type->fields) {
        if (field.name() == name_ && field.descriptor() == descriptor_) found = field.offset;
      }
    }
    offset_.store(found, std::memory_order_relaxed);
    return found;
  }

  const LibraryClass& holder_;
  std::string_view name_;
  std::string_view descriptor_;
  mutable std::atomic<uint32_t> offset_ = 0;
};

inline constinit LibraryClass digestBase{"sun/security/provider/DigestBase"};
inline constinit PrivateField digestBlockSize{digestBase, "blockSize", "I"};
inline constinit LibraryClass md5{"sun/security/provider/MD5"};
inline constinit PrivateField md5State{md5, "state", "[I"};
inline constinit LibraryClass sha1{"sun/security/provider/SHA"};
inline constinit PrivateField sha1State{sha1, "state", "[I"};
inline constinit LibraryClass sha256{"sun/security/provider/SHA2"};
inline constinit PrivateField sha256State{sha256, "state", "[I"};
inline constinit LibraryClass sha512{"sun/security/provider/SHA5"};
inline constinit PrivateField sha512State{sha512, "state", "[J"};
inline constinit LibraryClass sha3{"sun/security/provider/SHA3"};
// A release has one of these. Both hold the same little-endian bytes.
inline constinit PrivateField sha3Lanes{sha3, "state", "[J"};
inline constinit PrivateField sha3Bytes{sha3, "state", "[B"};

inline constinit LibraryClass aes{"com/sun/crypto/provider/AESCrypt"};
// Big-endian words. For decrypting they are those of FIPS 197's equivalent inverse cipher, in the
// order of their use, except that the last round's come first.
inline constinit PrivateField aesRoundKeys{aes, "K", "[I"};
inline constinit LibraryClass cipherMode{"com/sun/crypto/provider/FeedbackCipher"};
inline constinit PrivateField modeCipher{cipherMode, "embeddedCipher",
                                         "Lcom/sun/crypto/provider/SymmetricCipher;"};
inline constinit LibraryClass cbcMode{"com/sun/crypto/provider/CipherBlockChaining"};
inline constinit PrivateField cbcLastBlock{cbcMode, "r", "[B"};
inline constinit LibraryClass counterMode{"com/sun/crypto/provider/CounterMode"};
inline constinit PrivateField counterBlock{counterMode, "counter", "[B"};
inline constinit PrivateField counterKeyStream{counterMode, "encryptedCounter", "[B"};
inline constinit PrivateField counterKeyStreamUsed{counterMode, "used", "I"};

inline constinit LibraryClass chaCha{"com/sun/crypto/provider/ChaCha20Cipher"};
inline constinit PrivateField chaChaState{chaCha, "startState", "[I"};
inline constinit PrivateField chaChaCounter{chaCha, "counter", "J"};
inline constinit PrivateField chaChaLastCounter{chaCha, "finalCounterValue", "J"};
inline constinit PrivateField chaChaKeyStream{chaCha, "keyStream", "[B"};
inline constinit PrivateField chaChaKeyStreamUsed{chaCha, "keyStrOffset", "I"};
// Where this is missing, as in JDK 17, the key stream is one block and fills its array.
inline constinit PrivateField chaChaKeyStreamEnd{chaCha, "keyStrLimit", "I"};

inline constinit LibraryClass poly1305{"com/sun/crypto/provider/Poly1305"};
inline constinit PrivateField polyBlock{poly1305, "block", "[B"};
inline constinit PrivateField polyBlockFilled{poly1305, "blockOffset", "I"};
inline constinit PrivateField polyKey{poly1305, "r", "Lsun/security/util/math/IntegerModuloP;"};
inline constinit PrivateField polySum{poly1305, "a",
                                      "Lsun/security/util/math/MutableIntegerModuloP;"};
inline constinit LibraryClass fieldElement{
    "sun/security/util/math/intpoly/IntegerPolynomial$Element"};
inline constinit PrivateField elementLimbs{fieldElement, "limbs", "[J"};

// StringUTF16.compress returns the index of the first char beyond Latin-1, or else zero for it.
inline bool compressTellsWhereItStopped() { return since(21); }

}  // namespace breve::library
