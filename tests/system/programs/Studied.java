import java.nio.file.Files;
import java.nio.file.Path;

/** Stays in one loop until the log that it is given shows that the loop has moved to deep code. */
public class Studied {
  static int step(int value) { return value % 3 == 0 ? value * 31 + 1 : value >>> 1 ^ 0x5bd1e995; }

  static boolean isDone(Path log) throws Exception {
    String text = Files.readString(log);
    int deep = text.indexOf("Studied::main([Ljava/lang/String;)V tier=optimizer reason=deep");
    return deep >= 0 && text.indexOf("cause=superseded", deep) >= 0;
  }

  public static void main(String[] args) throws Exception {
    int value = 1;
    for (long i = 1; (i & 0xfffff) != 0 || !isDone(Path.of(args[0])); i++) value = step(value);
    System.out.println(value == 0 ? "done!" : "done");
  }
}
