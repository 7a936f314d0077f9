import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Builds text, and takes it apart with a regular expression. */
public class LogLines {
  static final Pattern LINE = Pattern.compile("(GET|PUT) /([a-z]+)/(\\d+) took (\\d+)ms");

  public static void main(String[] args) {
    Kernel.time(() -> {
      StringBuilder log = new StringBuilder();
      for (int i = 0; i < 10_000; i++) log.append((i % 5 == 0 ? "PUT" : "GET") + " /items/" + i + " took " + i % 97 + "ms\n");
      long total = 0;
      for (Matcher match = LINE.matcher(log); match.find(); ) total += Integer.parseInt(match.group(4)) + match.group(1).hashCode();
      return total;
    });
  }
}
