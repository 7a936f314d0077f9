import java.lang.invoke.MethodHandles;
import java.util.*;

/** Keeps copies of a class until there is no room, and prints their number and the error's words. */
public class ClassCount extends ClassLoader {
  static class Small {}

  public static void main(String[] args) throws Exception {
    String file = args[0].equals("large") ? "com/sun/tools/javac/jvm/ClassReader" : "ClassCount$Small";
    byte[] bytes = getSystemResourceAsStream(file + ".class").readAllBytes();
    List<Class<?>> kept = new ArrayList<>();
    try {
      while (true) {
        kept.add(args[0].equals("hidden")
            ? MethodHandles.lookup().defineHiddenClass(bytes, false).lookupClass()
            : new ClassCount().defineClass(null, bytes, 0, bytes.length));
      }
    } catch (OutOfMemoryError error) {
      int count = kept.size();
      kept.clear();
      // The room is there again.
      new ClassCount().defineClass(null, bytes, 0, bytes.length);
      System.out.println(count + " " + error.getMessage());
    }
  }
}
