import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Streams, lambdas and boxed numbers. */
public class Pipeline {
  public static void main(String[] args) {
    Kernel.time(() -> IntStream.range(0, 200_000).boxed()
        .filter(n -> n % 3 != 0)
        .map(n -> n * 11 % 10_007)
        .collect(Collectors.groupingBy(n -> n % 100, Collectors.summingLong(n -> n)))
        .get(42));
  }
}
