import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.instrument.*;
import java.security.ProtectionDomain;

// Verifies only while Cat extends Animal. Tests edit the names and texts in these classes.
public class Pets {
  static class Animal {}
  static class Violin {}
  static class Cat extends Animal {}
  static class Voice {
    static String sound() { return "meow"; }
  }

  // An agent. Given OLD,NEW it replaces the one text with the other in Voice.
  public static class Trainer implements ClassFileTransformer {
    static String[] texts;

    public static void premain(String argument, Instrumentation instrumentation) {
      texts = argument.split(",");
      instrumentation.addTransformer(new Trainer());
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain,
        byte[] bytes) {
      if (!"Pets$Voice".equals(name)) return null;
      return new String(bytes, ISO_8859_1).replace(texts[0], texts[1]).getBytes(ISO_8859_1);
    }
  }

  static Animal adopt() { return new Cat(); }

  public static void main(String[] args) {
    adopt();
    for (int i = Integer.getInteger("calls", 0); i > 0; i--) Voice.sound();
    System.out.println(Voice.sound());
  }
}
