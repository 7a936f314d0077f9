import java.util.*;

/** Keeps copies of its own class until metadata runs out. */
public class Hoarder extends ClassLoader {
  public static void main(String[] args) throws Exception {
    byte[] bytes = Hoarder.class.getResourceAsStream("Hoarder.class").readAllBytes();
    List<Class<?>> kept = new ArrayList<>();
    try {
      while (true) kept.add(new Hoarder().defineClass(null, bytes, 0, bytes.length));
    } catch (OutOfMemoryError e) {
      Runtime.getRuntime().halt(9);
    }
  }
}
