import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/**
 * Times whole runs of short programs on HotSpot, with its default archive and with a trained one,
 * and on Breve in each state of its cache. Usage: CompareStarts BREVE [RUNS]
 */
final class CompareStarts {
  private static final List<String> PROGRAMS = List.of("Greet", "Tally", "Compile");
  private static final int UNTIMED_RUNS = 2;

  /** Before each run, the entries of its cache whose names match `forgotten` are removed. */
  private record Machine(String name, List<String> command, String forgotten) {}

  private final Path folder;

  private CompareStarts(Path folder) {
    this.folder = folder;
  }

  private static void remove(Path root, String names) throws IOException {
    if (!Files.exists(root)) return;
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        if (path.getFileName().toString().matches(names)) Files.delete(path);
      }
    }
  }

  /** Returns the milliseconds from its start to its end. */
  private double run(Machine machine, String program) throws IOException, InterruptedException {
    Path caches = folder.resolve(machine.name);
    remove(caches.resolve("breve/entries"), machine.forgotten);
    List<String> command = new ArrayList<>(machine.command);
    command.addAll(List.of("-cp", "programs.jar", program));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("XDG_CACHE_HOME", caches.toString());
    builder.redirectOutput(ProcessBuilder.Redirect.DISCARD);
    builder.redirectError(ProcessBuilder.Redirect.INHERIT);
    long start = System.nanoTime();
    if (builder.start().waitFor() != 0) throw new IOException("failed: " + command);
    return (System.nanoTime() - start) / 1e6;
  }

  /** The machines take turns, and each gets its median. */
  private void compare(String program, List<Machine> machines, int runs)
      throws IOException, InterruptedException {
    double[][] times = new double[machines.size()][runs];
    for (int turn = -UNTIMED_RUNS; turn < runs; turn++) {
      for (int i = 0; i < machines.size(); i++) {
        times[i][Math.max(turn, 0)] = run(machines.get(i), program);
      }
    }
    System.out.printf("%-9s", program);
    for (double[] each : times) {
      Arrays.sort(each);
      System.out.printf("%9.1f %4.2fx", each[runs / 2], each[runs / 2] / times[0][runs / 2]);
    }
    System.out.println();
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String breve = Path.of(args[0]).toAbsolutePath().toString();
    Machine trainer = new Machine("trainer", List.of(java, "-XX:ArchiveClassesAtExit=a.jsa"), "");
    List<Machine> machines =
        List.of(
            new Machine("HotSpot", List.of(java), ""),
            new Machine("trained", List.of(java, "-XX:SharedArchiveFile=a.jsa"), ""),
            new Machine("Breve off", List.of(breve, "-Xshare:off"), ""),
            new Machine("empty cache", List.of(breve), ".*-.*"),
            new Machine("first run", List.of(breve), "(?!boot|modules).*-.*"),
            new Machine("warm", List.of(breve), ""));
    System.out.printf("%-9s", "ms");
    for (Machine machine : machines) System.out.printf("%15s", machine.name);
    System.out.println();

    CompareStarts bench = new CompareStarts(Files.createTempDirectory("starts"));
    // HotSpot archives only classes that come from a jar.
    String jar = bench.folder.resolve("programs.jar").toString();
    ToolProvider.findFirst("jar").orElseThrow()
        .run(System.out, System.err, "cf", jar, "-C", System.getProperty("java.class.path"), ".");
    for (String program : PROGRAMS) {
      bench.run(trainer, program);
      bench.compare(program, machines, args.length > 1 ? Integer.parseInt(args[1]) : 11);
    }
    remove(bench.folder, ".*");
  }
}
