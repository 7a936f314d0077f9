import java.lang.invoke.MethodHandles;
import java.nio.charset.StandardCharsets;

/** Has markup and control characters in a method's name, a string and its source. Lines end in CRLF. */
public class Hostile {
  public static class Guest implements Runnable {
    public void run() { placeholder_for_a_name(); }

    static String placeholder_for_a_name() {
      String text = null;
      for (int i = 0; i < 100_000; i++) {
        text = "</script><script>document.title='owned'</script>\033[2J\0\uD83D\uDE00"; // <!-- [31m ‮
      }
      return text;
    }
  }

  public static void main(String[] args) throws Exception {
    byte[] bytes = Hostile.class.getResourceAsStream("Hostile$Guest.class").readAllBytes();
    bytes = new String(bytes, StandardCharsets.ISO_8859_1)
        .replace("placeholder_for_a_name", "\" onclick='x' &lt\033\7\n\\$")
        .getBytes(StandardCharsets.ISO_8859_1);
    ((Runnable) MethodHandles.lookup().defineClass(bytes).getConstructor().newInstance()).run();
  }
}
