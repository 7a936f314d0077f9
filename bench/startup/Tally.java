import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.Map;
import java.util.TreeMap;

/** Uses lambdas, a stream and string concatenation, each for the first time. */
final class Tally {
  public static void main(String[] args) {
    "abracadabra".chars()
        .mapToObj(letter -> (char) letter)
        .collect(groupingBy(letter -> letter, TreeMap::new, counting()))
        .entrySet()
        .stream()
        .sorted(Map.Entry.comparingByValue())
        .forEach(entry -> System.out.println(entry.getKey() + " occurs " + entry.getValue() + " times"));
  }
}
