// JNI: strings. Native code always gets a copy, which ends in a NUL.
#include "vm/objects/strings.h"

#include <algorithm>

#include "runtime/jni/function_table.h"
#include "vm/library/core_names.h"

namespace breve::runtime {
namespace {

Object* newUtf16String(Thread& thread, const jchar* units, jsize length) {
  if (length < 0) raise(thread, library::negativeArraySizeException, std::to_string(length));
  return newString(thread, std::u16string_view(reinterpret_cast<const char16_t*>(units), length));
}

Object* newUtf8String(Thread& thread, const char* text) {
  return text == nullptr ? nullptr : newString(thread, std::string_view(text));
}

jsize utf16Length(Thread& thread, Handle string) { return stringLength(nonNull(thread, string)); }

template <typename Length>
Length utf8Length(Thread& thread, Handle string) {
  return static_cast<Length>(toModifiedUtf8(nonNull(thread, string)).size());
}

template <typename Unit>
const Unit* copyForNativeCode(const auto& text, jboolean* isCopy) {
  auto* copy = new Unit[text.size() + 1];
  *std::ranges::copy(text, copy).out = 0;
  if (isCopy != nullptr) *isCopy = JNI_TRUE;
  return copy;
}

const jchar* getUtf16(Thread& thread, Handle string, jboolean* isCopy) {
  return copyForNativeCode<jchar>(toUtf16(nonNull(thread, string)), isCopy);
}

const char* getUtf8(Thread& thread, Handle string, jboolean* isCopy) {
  return copyForNativeCode<char>(toModifiedUtf8(nonNull(thread, string)), isCopy);
}

template <typename Unit>
void releaseCopy(JNIEnv* /*native*/, jstring /*string*/, const Unit* copy) {
  delete[] copy;
}

std::u16string regionOf(Thread& thread, Handle string, jsize start, jsize count) {
  const jsize length = utf16Length(thread, string);
  if (start < 0 || count < 0 || start > length - count) {
    raise(thread, library::stringIndexOutOfBoundsException);
  }
  const std::span<uint8_t> bytes = library::stringValue.get(string)->asArray()->elements<uint8_t>();
  if (bytes.size() == static_cast<size_t>(length)) {  // Latin-1
    return {bytes.begin() + start, bytes.begin() + start + count};
  }
  return {reinterpret_cast<const char16_t*>(bytes.data()) + start, static_cast<size_t>(count)};
}

void getUtf16Region(Thread& thread, Handle string, jsize start, jsize count, jchar* buffer) {
  std::ranges::copy(regionOf(thread, string, start, count), buffer);
}

// The JDK's own libraries count on the NUL, which the specification does not promise.
void getUtf8Region(Thread& thread, Handle string, jsize start, jsize count, char* buffer) {
  const std::string text = toModifiedUtf8(regionOf(thread, string, start, count));
  if (buffer != nullptr) std::copy_n(text.c_str(), text.size() + 1, buffer);
}

}  // namespace

void addStringFunctions(FunctionTable& table) {
  exposeAllocator<newUtf16String>(table.NewString);
  exposeAllocator<newUtf8String>(table.NewStringUTF);
  expose<utf16Length>(table.GetStringLength);
  expose<utf8Length<jsize>>(table.GetStringUTFLength);
  expose<utf8Length<jlong>>(table.getStringUtfLengthAsLong);
  expose<getUtf16>(table.GetStringChars);
  expose<getUtf16>(table.GetStringCritical);
  expose<getUtf8>(table.GetStringUTFChars);
  expose<getUtf16Region>(table.GetStringRegion);
  expose<getUtf8Region>(table.GetStringUTFRegion);
  table.ReleaseStringChars = releaseCopy<jchar>;
  table.ReleaseStringCritical = releaseCopy<jchar>;
  table.ReleaseStringUTFChars = releaseCopy<char>;
}

}  // namespace breve::runtime
