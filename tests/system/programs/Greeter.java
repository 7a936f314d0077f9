import java.lang.instrument.*;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;

/** An agent that puts its options, of five letters, in place of a word in the class that it runs. */
public class Greeter implements ClassFileTransformer {
  static Instrumentation instrumentation;
  static String word;

  static class Subject {
    static String text() { return "plain"; }
  }

  public static void premain(String options, Instrumentation given) {
    if (options == null) throw new IllegalStateException("no options");
    instrumentation = given;
    word = options;
    given.addTransformer(new Greeter(), true);
  }

  public static void agentmain(String options, Instrumentation given) { premain("inner", given); }

  @Override
  public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
    if (!"Greeter$Subject".equals(name)) return null;
    return new String(bytes, StandardCharsets.ISO_8859_1).replace("plain", word).getBytes(StandardCharsets.ISO_8859_1);
  }

  public static void main(String[] args) throws Exception {
    System.out.println(Subject.text());
    for (String name : args) System.out.println(Class.forName(name).getClassLoader());
    word = "again";
    instrumentation.retransformClasses(Subject.class);
    System.out.println(Subject.text());
  }
}
