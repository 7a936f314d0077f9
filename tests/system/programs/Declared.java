import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;

/** Prints those of its arguments, such as java/lang/Math.min(II)I, that the library declares. */
public class Declared {
  static boolean declares(String holder, String signature) {
    try {
      Class<?> type = Class.forName(holder.replace('/', '.'), false, null);
      for (Method each : type.getDeclaredMethods()) {
        if (signature.equals(each.getName())) return true;
        if (signature.equals(each.getName() + descriptor(each.getReturnType(), each.getParameterTypes())))
          return true;
      }
      for (Constructor<?> each : type.getDeclaredConstructors()) {
        if (signature.equals("<init>" + descriptor(void.class, each.getParameterTypes()))) return true;
      }
      return false;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  static String descriptor(Class<?> result, Class<?>[] parameters) {
    return MethodType.methodType(result, parameters).descriptorString();
  }

  public static void main(String[] args) {
    for (String method : args) {
      int dot = method.indexOf('.');
      if (declares(method.substring(0, dot), method.substring(dot + 1))) System.out.println(method);
    }
  }
}
