import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Runs each workload on Breve and on HotSpot's G1 collector, at equal -Xmx, and reads
 * the pauses from their logs. Usage: CompareCollectors BREVE [WORKLOAD:LIVE_MIB:MAX_MIB...]
 */
final class CompareCollectors {
  private static final List<String> DEFAULT_CASES =
      List.of(
          "short-lived:0:512",
          "live-tree:2000:6000",
          "mutated-cache:200:600",
          "mutated-cache:1000:3000",
          "queue:1000:3000",
          "crowded:50:1000");
  private static final Pattern PAUSE = Pattern.compile("(?:pause=|Pause .* )([0-9.]+)ms");
  private static final Pattern FULL = Pattern.compile("\\] full |Pause Full ");
  private static final String ROW = "%-24s%-8s%7s%9s%10s%7s%9s%9s%9s%6s%9s%n";

  private record Machine(String name, List<String> command) {}

  /** The pauses are in milliseconds. G1's remark and cleanup count as young. */
  private record Run(String checksum, double seconds, List<Double> young, List<Double> full) {
    double paused() {
      return sum(young) + sum(full);
    }
  }

  private CompareCollectors() {}

  private static double sum(List<Double> pauses) {
    return pauses.stream().mapToDouble(pause -> pause).sum();
  }

  private static String quantile(List<Double> pauses, double part) {
    if (pauses.isEmpty()) return "-";
    List<Double> sorted = pauses.stream().sorted().toList();
    return "%.2f".formatted(sorted.get((int) (part * (sorted.size() - 1))));
  }

  private static Run run(Machine machine, String[] workload, Path log)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(machine.command);
    command.addAll(List.of("-Xmx" + workload[2] + "m", "-Xlog:gc:file=" + log));
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of("Workloads", workload[0], workload[1]));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    long start = System.nanoTime();
    Process process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String checksum = new String(process.getInputStream().readAllBytes());
    if (process.waitFor() != 0) throw new IOException("failed: " + String.join(" ", command));
    Run run =
        new Run(checksum, (System.nanoTime() - start) / 1e9, new ArrayList<>(), new ArrayList<>());
    for (String line : Files.readAllLines(log)) {
      Matcher pause = PAUSE.matcher(line);
      if (!pause.find()) continue;
      (FULL.matcher(line).find() ? run.full : run.young).add(Double.valueOf(pause.group(1)));
    }
    Files.delete(log);
    return run;
  }

  private static void compare(String name, List<Machine> machines, Path log)
      throws IOException, InterruptedException {
    Run first = null;
    for (Machine machine : machines) {
      Run run = run(machine, name.split(":"), log);
      if (first == null) first = run;
      if (!run.checksum.equals(first.checksum)) throw new AssertionError("results differ: " + name);
      System.out.printf(
          ROW,
          run == first ? name : "",
          machine.name,
          "%.2f".formatted(run.seconds),
          "%.0f".formatted(run.paused()),
          "%.2f".formatted(run.paused() / first.paused()),
          run.young.size(),
          quantile(run.young, 0.5),
          quantile(run.young, 1),
          quantile(run.young, 0.99),
          run.full.size(),
          quantile(run.full, 1));
    }
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<Machine> machines =
        List.of(
            new Machine("G1", List.of(java, "-XX:+UseG1GC")),
            new Machine("Breve", List.of(args[0])));
    System.out.printf(
        ROW, "workload:live:max MiB", "", "run s", "GC ms", "/ G1", "young", "median", "worst",
        "99%", "full", "worst");
    Path folder = Files.createTempDirectory("collectors");
    for (String name : args.length > 1 ? List.of(args).subList(1, args.length) : DEFAULT_CASES) {
      compare(name, machines, folder.resolve("gc.log"));
    }
    Files.delete(folder);
  }
}
