import java.io.IOException;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/**
 * Small uses of the language and the library, each timed warm in a process of its own, on Breve and on
 * the HotSpot that runs this. Usage: Cliffs BREVE [CASE...]
 */
public class Cliffs {
  private static final long WARM_UP_NANOS = 1_200_000_000, TIMED_NANOS = 300_000_000;
  private static final Class<?>[] GROUPS = {Language.class, Library.class, Threads.class};

  /** A class nested in one of the groups. Every round does the same work and gives the same checksum. */
  interface Case {
    long round() throws Throwable;
  }

  static int[] numbers(int count, int bound) { return new Random(count).ints(count, 0, bound).toArray(); }

  static String[] words(int count) {
    return Arrays.stream(numbers(count, 1 << 24)).mapToObj(n -> Integer.toString(n >> n % 12, 36)).toArray(String[]::new);
  }

  private static List<Class<?>> cases() {
    return Arrays.stream(GROUPS).flatMap(group -> Arrays.stream(group.getDeclaredClasses())).filter(Case.class::isAssignableFrom)
        .sorted(Comparator.comparing(Class::getSimpleName)).toList();
  }

  /** Prints the median nanoseconds of a round, and the checksum. */
  private static void time(Class<?> type) throws Throwable {
    Constructor<?> constructor = type.getDeclaredConstructor();
    Case subject = (Case) constructor.newInstance();
    long checksum = subject.round();
    for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP_NANOS; ) subject.round();
    List<Long> nanos = new ArrayList<>();
    for (long first = System.nanoTime(), start; (start = System.nanoTime()) - first < TIMED_NANOS; ) {
      if (subject.round() != checksum) throw new AssertionError("the result changed");
      nanos.add(System.nanoTime() - start);
    }
    nanos.sort(null);
    System.out.println(nanos.get(nanos.size() / 2) + " " + checksum);
    System.exit(0); // a case may have left threads
  }

  private static String[] run(Class<?> type, String... machine) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(machine));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), "Cliffs", "--time", type.getName()));
    ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes());
    if (process.waitFor() != 0) throw new IOException(command + " failed");
    return output.strip().split(" ");
  }

  public static void main(String[] args) throws Throwable {
    if (args[0].equals("--time")) time(Class.forName(args[1]));
    double logs = 0;
    int count = 0;
    for (Class<?> type : cases()) {
      if (args.length > 1 && !List.of(args).contains(type.getSimpleName())) continue;
      String[] ours = run(type, args[0], "-Xshare:off");
      String[] theirs = run(type, System.getProperty("java.home") + "/bin/java", "-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch");
      if (!ours[1].equals(theirs[1])) throw new IOException("the machines disagree on " + type.getSimpleName());
      double breve = Long.parseLong(ours[0]) / 1e3, hotSpot = Long.parseLong(theirs[0]) / 1e3;
      System.out.printf("%-20s %9.1f us %9.1f us %6.2f%n", type.getSimpleName(), breve, hotSpot, breve / hotSpot);
      logs += Math.log(breve / hotSpot);
      count++;
    }
    System.out.printf("%d cases, geometric mean %.2f%n", count, Math.exp(logs / count));
  }
}
