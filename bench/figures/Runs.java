import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Runs programs in a folder of their own, on machines that take turns. */
final class Runs implements AutoCloseable {
  /** Each has a cache of its own. Before each run, the entries whose names match `forgotten` are removed, from the installation too. */
  record Machine(String name, List<String> command, String forgotten) {
    Machine(String name, String... command) { this(name, List.of(command), ""); }
  }

  record Result(double milliseconds, double mebibytes, String output) {}

  final Path folder = Files.createTempDirectory("figures");

  Runs() throws IOException {}

  private static void remove(Path root, String names) throws IOException {
    if (!Files.exists(root)) return;
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        if (path.getFileName().toString().matches(names)) Files.delete(path);
      }
    }
  }

  Result once(Machine machine, List<String> arguments) throws IOException, InterruptedException {
    Path caches = folder.resolve("caches").resolve(machine.name), peak = folder.resolve("peak"), output = folder.resolve("output");
    remove(caches.resolve("breve/entries"), machine.forgotten);
    remove(Path.of(machine.command.get(0)).resolveSibling("../lib/breve/images"), machine.forgotten);
    Files.createDirectories(caches);
    // Truncating a file can wait for the disk.
    for (Path old : List.of(peak, output)) Files.deleteIfExists(old);
    List<String> command = new ArrayList<>(List.of("/usr/bin/time", "-f", "%M", "-o", peak.toString()));
    command.addAll(machine.command);
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("XDG_CACHE_HOME", caches.toString());
    builder.redirectErrorStream(true).redirectOutput(output.toFile());
    long start = System.nanoTime();
    int status = builder.start().waitFor();
    double milliseconds = (System.nanoTime() - start) / 1e6;
    if (status != 0) throw new IOException("failed: " + command + "\n" + Files.readString(output));
    return new Result(milliseconds, Double.parseDouble(Files.readString(peak)) / 1024, Files.readString(output));
  }

  /** For each machine, its results. */
  List<List<Result>> inTurns(List<Machine> machines, List<String> arguments, int count) throws IOException, InterruptedException {
    List<List<Result>> results = machines.stream().<List<Result>>map(machine -> new ArrayList<>()).toList();
    for (int turn = 0; turn < count; turn++) {
      for (int i = 0; i < machines.size(); i++) results.get(i).add(once(machines.get(i), arguments));
    }
    return results;
  }

  static double[] medians(List<List<Result>> results, ToDoubleFunction<Result> quantity) {
    return results.stream().mapToDouble(own -> own.stream().mapToDouble(quantity).sorted().toArray()[own.size() / 2]).toArray();
  }

  @Override
  public void close() throws IOException { remove(folder, ".*"); }
}
