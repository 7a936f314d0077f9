import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Writes records as JSON with Jackson, and reads them back as records and as trees. */
public class Documents {
  public record Line(String text, double weight) {}

  public record Page(int number, List<Line> lines, Map<String, Boolean> marks) {}

  public static void main(String[] args) throws IOException {
    ObjectMapper mapper = new ObjectMapper();
    long sum = 0;
    for (int number = 0; number < 30_000; number++) {
      List<Line> lines = IntStream.range(0, 12).mapToObj(i -> new Line("line \"" + i + '"', i / 8.0)).toList();
      String json = mapper.writeValueAsString(new Page(number, lines, Map.of("odd", number % 2 == 1)));
      sum += mapper.readValue(json, Page.class).number + mapper.readTree(json).get("lines").size();
    }
    System.out.println(sum);
  }
}
