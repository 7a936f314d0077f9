// JNI: method IDs, calls of Java methods, and the making of objects.
#include <fmt/core.h>

#include <array>
#include <cstdarg>

#include "runtime/jni/function_table.h"
#include "runtime/reflection/invocation.h"
#include "runtime/reflection/reflected.h"
#include "vm/classes/dispatch.h"
#include "vm/classes/linking.h"
#include "vm/classes/resolution.h"

namespace breve::runtime {
namespace {

// The arguments of one call, as an array or as C's variable arguments.
class NativeArguments {
 public:
  explicit NativeArguments(const jvalue* values) : values_(values) {}
  explicit NativeArguments(va_list* list) : list_(list) {}

  Slot next(BasicType type) {
    switch (type) {
      case BasicType::kBoolean: return take<jint>(&jvalue::z);
      case BasicType::kByte: return take<jint>(&jvalue::b);
      case BasicType::kChar: return take<jint>(&jvalue::c);
      case BasicType::kShort: return take<jint>(&jvalue::s);
      case BasicType::kInt: return take<jint>(&jvalue::i);
      case BasicType::kLong: return take<jlong>(&jvalue::j);
      case BasicType::kFloat: return take<jdouble>(&jvalue::f);
      case BasicType::kDouble: return take<jdouble>(&jvalue::d);
      default: return take<jobject>(&jvalue::l);
    }
  }

 private:
  template <typename Promoted, typename T>
  Slot take(T jvalue::* member) {
    return slotOf(list_ != nullptr ? static_cast<T>(va_arg(*list_, Promoted)) : values_++->*member);
  }

  const jvalue* values_ = nullptr;
  va_list* list_ = nullptr;
};

TypedValue invokeWith(Thread& thread, Method& method, Handle receiver, NativeArguments arguments) {
  std::array<Slot, kMostArgumentSlots> slots;
  size_t count = 0;
  if (!method.flags.isStatic()) slots[count++] = Slot::of(nonNull(thread, receiver));
  forEachParameter(method.descriptor(), [&](std::string_view type) {
    slots[count] = arguments.next(basicTypeOf(type[0]));
    count += slotCount(kindOf(type));
  });
  return {method.result, invoke(thread, method, {slots.data(), count})};
}

TypedValue callVirtual(Thread& thread, Handle receiver, Method& method, NativeArguments arguments) {
  Method& selected = selectOrThrow(thread, *nonNull(thread, receiver)->type, method);
  return invokeWith(thread, selected, receiver, arguments);
}

TypedValue callNonvirtual(Thread& thread, Handle receiver, jclass /*type*/, Method& method,
                          NativeArguments arguments) {
  return invokeWith(thread, method, receiver, arguments);
}

// Getting the ID has initialized the class.
TypedValue callStatic(Thread& thread, jclass /*type*/, Method& method, NativeArguments arguments) {
  return invokeWith(thread, method, {}, arguments);
}

Object* newObject(Thread& thread, Class& type, Method& constructor, NativeArguments arguments) {
  const Rooted instance(thread, allocateInstance(thread, type));
  invokeWith(thread, constructor, instance, arguments);
  return instance.get();
}

template <bool kStatic>
Method* findMethod(Thread& thread, Class& type, const char* name, const char* descriptor) {
  const std::string_view wanted = name == nullptr ? "<init>" : name;
  Method* method = nullptr;
  if (!type.isPrimitive()) {
    initialize(thread, type);
    method = wanted.starts_with('<') ? type.findMethod(wanted, descriptor)
                                     : lookUpMethod(type, wanted, descriptor);
  }
  if (method == nullptr || method->flags.isStatic() != kStatic) {
    raise(
        thread, library::noSuchMethodError,
        fmt::format("{}{}.{}{}", kStatic ? "static " : "", type.descriptor(), wanted, descriptor));
  }
  return method;
}

Method* fromReflected(Thread& thread, Handle executable) {
  Method& method = methodOfReflected(nonNull(thread, executable));
  initialize(thread, *method.holder);
  return &method;
}

Object* toReflected(Thread& thread, jclass /*type*/, Method& method, jboolean /*isStatic*/) {
  return reflectMethod(thread, method);
}

// The three ways in which JNI passes arguments to `kCall`. `Leading` comes before the method's ID.
template <auto kCall, typename Result, typename... Leading>
struct CallForms {
  static Result withArray(JNIEnv* native, Leading... leading, jmethodID method,
                          const jvalue* values) {
    return callFromNative<Result>(kCall, native, leading..., method, NativeArguments(values));
  }

  static Result withList(JNIEnv* native, Leading... leading, jmethodID method, va_list list) {
    VariableArguments copy;
    va_copy(copy.list, list);
    return callFromNative<Result>(kCall, native, leading..., method, NativeArguments(&copy.list));
  }

  static Result variadic(JNIEnv* native, Leading... leading, jmethodID method, ...) {
    VariableArguments rest;
    va_start(rest.list, method);
    return withList(native, leading..., method, rest.list);
  }

  struct VariableArguments {
    ~VariableArguments() { va_end(list); }
    va_list list;
  };
};

template <auto kCall, typename... Leading, typename Variadic, typename WithList, typename WithArray>
void exposeCall(Variadic& variadic, WithList& withList, WithArray& withArray) {
  using Result = std::invoke_result_t<WithArray, JNIEnv*, Leading..., jmethodID, const jvalue*>;
  using Forms = CallForms<kCall, Result, Leading...>;
  variadic = Forms::variadic;
  withList = Forms::withList;
  withArray = Forms::withArray;
}

}  // namespace

void addCallFunctions(FunctionTable& table) {
#define BREVE_FORMS(Name) table.Name, table.Name##V, table.Name##A
#define BREVE_CALLS(Type)                                                                 \
  exposeCall<callVirtual, jobject>(BREVE_FORMS(Call##Type##Method));                      \
  exposeCall<callNonvirtual, jobject, jclass>(BREVE_FORMS(CallNonvirtual##Type##Method)); \
  exposeCall<callStatic, jclass>(BREVE_FORMS(CallStatic##Type##Method));
  BREVE_JNI_PRIMITIVES(BREVE_CALLS)
  BREVE_CALLS(Object)
  BREVE_CALLS(Void)
  exposeCall<newObject, jclass>(BREVE_FORMS(NewObject));
#undef BREVE_CALLS
#undef BREVE_FORMS
  exposeAllocator<allocateInstance>(table.AllocObject);
  expose<findMethod<false>>(table.GetMethodID);
  expose<findMethod<true>>(table.GetStaticMethodID);
  expose<fromReflected>(table.FromReflectedMethod);
  expose<toReflected>(table.ToReflectedMethod);
}

}  // namespace breve::runtime
