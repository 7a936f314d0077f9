import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/** The class library: strings, boxes, a hash table and a stream. */
public class WordCount {
  public static void main(String[] args) {
    StringBuilder words = new StringBuilder();
    new Random(1).ints(20_000, 0, 3000).forEach(n -> words.append(Integer.toString(n * n, 36)).append(' '));
    String text = words.toString();
    Kernel.time(() -> {
      Map<String, Integer> counts = new HashMap<>();
      for (String word : text.split(" ")) counts.merge(word, 1, Integer::sum);
      return counts.entrySet().stream().mapToLong(entry -> entry.getKey().length() * entry.getValue()).sum();
    });
  }
}
