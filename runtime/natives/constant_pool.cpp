// The natives of jdk.internal.reflect.ConstantPool, by which the library reads annotations.
// Each is passed the class that owns the pool.
#include <array>
#include <bit>

#include "runtime/binding/builtin.h"
#include "runtime/binding/object_arrays.h"
#include "runtime/reflection/added_constants.h"
#include "runtime/reflection/attributes.h"
#include "runtime/reflection/reflected.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolution.h"
#include "vm/objects/strings.h"

namespace breve::runtime {
namespace {

using enum ConstantTag;

int32_t getSize(Thread& /*thread*/, Handle /*self*/, Class& owner) {
  return static_cast<int32_t>(owner.file->poolSize());
}

int8_t getTag(Thread& thread, Handle /*self*/, Class& owner, int32_t index) {
  return static_cast<int8_t>(owner.file->tag(checkedIndex(thread, *owner.file, index, {})));
}

template <typename T, ConstantTag kTag>
T getNumber(Thread& thread, Handle /*self*/, Class& owner, int32_t index) {
  using Bits = std::conditional_t<sizeof(T) == sizeof(uint64_t), uint64_t, uint32_t>;
  if (const auto added = addedConstant(owner, index); added && added->tag == kTag)
    return std::bit_cast<T>(static_cast<Bits>(added->bits));
  const PoolIndex entry = checkedIndex(thread, *owner.file, index, {kTag});
  if constexpr (sizeof(T) == sizeof(uint64_t)) {
    return std::bit_cast<T>(owner.file->bits64(entry));
  } else {
    return std::bit_cast<T>(owner.file->bits32(entry));
  }
}

Object* getUtf8(Thread& thread, Handle /*self*/, Class& owner, int32_t index) {
  if (const auto added = addedConstant(owner, index); added && added->tag == kUtf8)
    return newString(thread, added->text);
  return newString(thread, owner.file->utf8(checkedIndex(thread, *owner.file, index, {kUtf8})));
}

Object* getString(Thread& thread, Handle /*self*/, Class& owner, int32_t index) {
  return internString(thread,
                      owner.file->text(checkedIndex(thread, *owner.file, index, {kString})));
}

// Whether a lookup loads a class, or gives null for one that is not loaded.
enum class Loading : uint8_t { kLoad, kIfLoaded };

Class* classAt(Thread& thread, Class& owner, PoolIndex entry, Loading loading) {
  if (loading == Loading::kLoad || entry == owner.file->thisClass()) {
    return &loadClassAt(thread, owner, entry);
  }
  return owner.loader->findLoaded(owner.file->className(entry));
}

template <Loading kLoading>
Object* getClass(Thread& thread, Handle /*self*/, Class& owner, int32_t index) {
  const Class* type =
      classAt(thread, owner, checkedIndex(thread, *owner.file, index, {kClass}), kLoading);
  return type == nullptr ? nullptr : type->mirror.get();
}

template <Loading kLoading>
Object* getMethod(Thread& thread, Handle /*self*/, Class& owner, int32_t index) {
  const PoolIndex entry = checkedIndex(thread, *owner.file, index, {kMethod, kInterfaceMethod});
  const Class* type = classAt(thread, owner, owner.file->memberClass(entry), kLoading);
  if (type == nullptr) return nullptr;
  const auto [name, descriptor] = owner.file->nameAndType(entry);
  Method* method = lookUpMethod(*type, name, descriptor);
  if (method == nullptr) {
    raise(thread, library::runtimeException, "Unable to look up method in target class");
  }
  return reflectMethod(thread, *method);
}

template <Loading kLoading>
Object* getField(Thread& thread, Handle /*self*/, Class& owner, int32_t index) {
  const PoolIndex entry = checkedIndex(thread, *owner.file, index, {kField});
  const Class* type = classAt(thread, owner, owner.file->memberClass(entry), kLoading);
  if (type == nullptr) return nullptr;
  const auto [name, descriptor] = owner.file->nameAndType(entry);
  Field* field = lookUpField(*type, name, descriptor);
  if (field == nullptr || field->isInjected()) {
    raise(thread, library::runtimeException, "Unable to look up field in target class");
  }
  return reflectField(thread, *field);
}

PoolIndex checkedMember(Thread& thread, const Class& owner, int32_t index) {
  return checkedIndex(thread, *owner.file, index, {kField, kMethod, kInterfaceMethod});
}

Object* getMemberInfo(Thread& thread, Handle /*self*/, Class& owner, int32_t index) {
  const PoolIndex entry = checkedMember(thread, owner, index);
  const auto [name, descriptor] = owner.file->nameAndType(entry);
  return newStrings(
      thread, std::array{owner.file->className(owner.file->memberClass(entry)), name, descriptor});
}

int32_t getClassIndex(Thread& thread, Handle /*self*/, Class& owner, int32_t index) {
  return static_cast<int32_t>(owner.file->memberClass(checkedMember(thread, owner, index)));
}

int32_t getNameAndTypeIndex(Thread& thread, Handle /*self*/, Class& owner, int32_t index) {
  return static_cast<int32_t>(owner.file->nameAndTypeIndex(checkedIndex(
      thread, *owner.file, index, {kField, kMethod, kInterfaceMethod, kInvokeDynamic})));
}

Object* getNameAndType(Thread& thread, Handle /*self*/, Class& owner, int32_t index) {
  const auto [name, descriptor] =
      owner.file->nameAndType(checkedIndex(thread, *owner.file, index, {kNameAndType}));
  return newStrings(thread, std::array{name, descriptor});
}

const Builtins constantPoolBuiltins{
    "jdk/internal/reflect/ConstantPool",
    {
        builtin<getSize>("getSize0"),
        builtin<getTag>("getTagAt0"),
        builtin<getNumber<int32_t, kInteger>>("getIntAt0"),
        builtin<getNumber<int64_t, kLong>>("getLongAt0"),
        builtin<getNumber<float, kFloat>>("getFloatAt0"),
        builtin<getNumber<double, kDouble>>("getDoubleAt0"),
        builtin<getUtf8>("getUTF8At0"),
        builtin<getString>("getStringAt0"),
        builtin<getClass<Loading::kLoad>>("getClassAt0"),
        builtin<getClass<Loading::kIfLoaded>>("getClassAtIfLoaded0"),
        builtin<getMethod<Loading::kLoad>>("getMethodAt0"),
        builtin<getMethod<Loading::kIfLoaded>>("getMethodAtIfLoaded0"),
        builtin<getField<Loading::kLoad>>("getFieldAt0"),
        builtin<getField<Loading::kIfLoaded>>("getFieldAtIfLoaded0"),
        builtin<getMemberInfo>("getMemberRefInfoAt0"),
        builtin<getClassIndex>("getClassRefIndexAt0"),
        builtin<getNameAndTypeIndex>("getNameAndTypeRefIndexAt0"),
        builtin<getNameAndType>("getNameAndTypeRefInfoAt0"),
    }};

}  // namespace
}  // namespace breve::runtime
