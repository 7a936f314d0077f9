import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Prints the tables of docs/performance.md. Usage: Figures SOURCE-FOLDER BUILD-FOLDER [TABLE...] */
final class Figures {
  private static final String JARS = "/usr/share/java/", JAVA = System.getProperty("java.home") + "/bin/java";
  private static final String JACKSON = JARS + "jackson-databind.jar:" + JARS + "jackson-core.jar:" + JARS + "jackson-annotations.jar";
  private static final String ASM = "java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED";
  private static final int RUNS = Integer.getInteger("runs", 3);
  private static final Runs.Machine HOTSPOT = new Runs.Machine("HotSpot", JAVA), C1 = new Runs.Machine("C1", JAVA, "-XX:TieredStopAtLevel=1");

  private final Runs runs;
  private final Path source, build;
  private final String breve;
  private final Runs.Machine uncached, warm;

  private Figures(Runs runs, Path source, Path build) {
    this.runs = runs;
    this.source = source;
    this.build = build;
    breve = build.resolve("bin/breve").toString();
    uncached = new Runs.Machine("uncached", breve, "-Xshare:off");
    warm = new Runs.Machine("warm", breve);
  }

  private static void tool(String name, String... arguments) throws IOException {
    if (ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments) != 0) throw new IOException(name + " failed");
  }

  private List<Path> javaFilesIn(String... folders) throws IOException {
    List<Path> files = new ArrayList<>();
    for (String folder : folders) {
      try (Stream<Path> entries = Files.list(source.resolve(folder))) {
        entries.filter(entry -> entry.toString().endsWith(".java")).sorted().forEach(files::add);
      }
    }
    return files;
  }

  private static String nameOf(Path file) { return file.getFileName().toString().replace(".java", ""); }

  private static void requireAgreement(String name, List<List<Runs.Result>> results, Function<String, String> answer) throws IOException {
    if (results.stream().flatMap(List::stream).map(result -> answer.apply(result.output())).distinct().count() != 1) {
      throw new IOException("the machines disagree on " + name);
    }
  }

  private String input(String name) { return source.resolve("bench/applications").resolve(name).toString(); }

  private List<String> compiled(String main, String jars) throws IOException {
    tool("javac", "-cp", jars, "-d", runs.folder.resolve(main).toString(), input(main + ".java"));
    return List.of("-cp", main + ":" + jars, main);
  }

  private Map<String, List<String>> applications() throws IOException {
    // The compilers translate most of this project's own Java.
    List<Path> files = javaFilesIn("tests/fuzz", "tests/java/support", "tests/java/bytecodes", "tests/java/compiler",
        "tests/java/intrinsics", "tests/java/optimizer", "tests/java/threads", "tests/java/invoke", "tests/java/memory");
    for (Path file : List.copyOf(files)) {
      if (Files.readString(file).contains("jdk.incubator")) files.remove(file);
    }
    Files.write(runs.folder.resolve("sources"), files.stream().map(file -> '"' + file.toString() + '"').toList());
    String exports = " --add-exports " + ASM + " --add-exports java.base/jdk.internal.misc=ALL-UNNAMED"
        + " --add-exports java.base/jdk.internal.vm.annotation=ALL-UNNAMED -nowarn -encoding UTF-8 @sources";
    Map<String, List<String>> all = new LinkedHashMap<>();
    all.put("Clojure", List.of("-cp", JARS + "clojure.jar", "clojure.main", input("graph.clj")));
    all.put("Ecj", List.of(("-cp " + JARS + "eclipse-jdt-core.jar org.eclipse.jdt.internal.compiler.batch.Main -17 -proc:none -d none" + exports).split(" ")));
    all.put("Groovy", List.of("-cp", JARS + "groovy-all.jar", "groovy.ui.GroovyMain", input("orders.groovy")));
    all.put("H2", List.of("-cp", JARS + "h2.jar", "org.h2.tools.RunScript", "-url", "jdbc:h2:mem:", "-showResults", "-script", input("sales.sql")));
    all.put("Jackson", compiled("Documents", JACKSON));
    all.put("Javac", List.of(("com.sun.tools.javac.Main -XDignore.symbol.file -d out" + exports).split(" ")));
    all.put("Jython", List.of("-Dpython.home=/usr/share/jython", "-Dpython.cachedir.skip=true", "-cp", JARS + "jython.jar", "org.python.util.jython", input("anagrams.jy")));
    all.put("Lucene", compiled("Search", JARS + "lucene-core-8.7.0.jar"));
    all.put("Rhino", List.of("-cp", JARS + "js.jar", "org.mozilla.javascript.tools.shell.Main", input("collatz.js")));
    all.put("Saxon", List.of("-cp", JARS + "Saxon-HE.jar", "net.sf.saxon.Query", "-q:" + input("library.xq")));
    return all;
  }

  private void programs() throws IOException, InterruptedException {
    Table table = new Table("program", "HotSpot, ms", "HotSpot, MiB", "no cache / C1", "no cache / default", "warm / default", "memory / default");
    for (var program : applications().entrySet()) {
      runs.inTurns(List.of(warm), program.getValue(), 2);
      var results = runs.inTurns(List.of(HOTSPOT, C1, uncached, warm), program.getValue(), RUNS);
      requireAgreement(program.getKey(), results, output -> output);
      double[] time = Runs.medians(results, Runs.Result::milliseconds), memory = Runs.medians(results, Runs.Result::mebibytes);
      table.add(program.getKey(), time[0], memory[0], time[2] / time[1], time[2] / time[0], time[3] / time[0], memory[3] / memory[0]);
    }
    table.addMeans();
  }

  private void addSustained(Table table, String main, String jars, int seconds, String... options) throws IOException, InterruptedException {
    Path folder = source.resolve("bench/sustained");
    tool("javac", "-proc:none", "-nowarn", "-cp", jars, "-d", runs.folder.resolve(main).toString(),
        folder.resolve(main + ".java").toString(), folder.resolve("Rounds.java").toString());
    List<String> arguments = new ArrayList<>(List.of(options));
    arguments.addAll(List.of("-cp", main + ":" + jars, main));
    // C2 needs longer to finish.
    var results = runs.inTurns(List.of(new Runs.Machine("settled", JAVA, "-Dseconds=" + 3 * seconds),
        new Runs.Machine("sustained", breve, "-Dseconds=" + seconds)), arguments, 1);
    Function<String, String[]> round = output -> output.lines().filter(line -> line.startsWith("round ")).findFirst().orElseThrow().split(" ");
    requireAgreement(main, results, output -> round.apply(output)[2]);
    double[] time = Runs.medians(results, result -> Double.parseDouble(round.apply(result.output())[1]));
    double[] memory = Runs.medians(results, Runs.Result::mebibytes);
    table.add(main, time[0], memory[0], time[1] / time[0], memory[1] / memory[0]);
  }

  private static Table tableOfRounds() { return new Table("program", "HotSpot, ms", "HotSpot, MiB", "time / default", "memory / default"); }

  private void sustained() throws IOException, InterruptedException {
    Table table = tableOfRounds();
    addSustained(table, "Bank", JARS + "h2.jar", 15);
    addSustained(table, "Scripts", JARS + "js.jar", 15);
    addSustained(table, "Timetable", JACKSON, 15);
    table.addMeans();
  }

  private void spark() throws IOException, InterruptedException {
    try (Stream<Path> jars = Files.list(Path.of(System.getProperty("spark"), "jars"))) {
      addSustained(tableOfRounds(), "Trips", String.join(":", jars.map(Path::toString).sorted().toList()), 60,
          "-Xmx2g", "-Dspark.master=local[2]", "--add-opens=java.base/java.nio=ALL-UNNAMED",
          "--add-opens=java.base/java.lang.invoke=ALL-UNNAMED", "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED");
    }
  }

  private void kernels() throws IOException, InterruptedException {
    Table table = new Table("kernel", "Breve, ms", "/ C1", "/ default", "template JIT / C1", "interpreter / HotSpot's");
    List<Runs.Machine> machines = List.of(uncached, C1, HOTSPOT, new Runs.Machine("template", breve, "-XX:TopTier=template"),
        new Runs.Machine("interpreter", breve, "-Xint"), new Runs.Machine("HotSpot's", JAVA, "-Xint"));
    for (Path file : javaFilesIn("bench/kernels")) {
      if (nameOf(file).equals("Kernel")) continue;
      var results = runs.inTurns(machines, List.of("-cp", build.resolve("bench/kernels/classes").toString(), nameOf(file)), 1);
      requireAgreement(nameOf(file), results, output -> output.split(" ")[1]);
      double[] time = Runs.medians(results, result -> Double.parseDouble(result.output().split(" ")[0]));
      table.add(nameOf(file), time[0], time[0] / time[1], time[0] / time[2], time[3] / time[1], time[4] / time[5]);
    }
    table.addMeans();
  }

  private void starts() throws IOException, InterruptedException {
    Table table = new Table("program", "HotSpot, ms", "trained archive / HotSpot", "no cache / HotSpot", "empty cache / HotSpot",
        "first run / HotSpot", "warm / HotSpot", "warm memory / HotSpot");
    boolean hasAotCache = Runtime.version().feature() >= 25;
    Runs.Machine trainer = new Runs.Machine("trainer", JAVA, hasAotCache ? "-XX:AOTCacheOutput=trained" : "-XX:ArchiveClassesAtExit=trained");
    Runs.Machine trained = new Runs.Machine("trained", JAVA, hasAotCache ? "-XX:AOTCache=trained" : "-XX:SharedArchiveFile=trained");
    List<Runs.Machine> machines = List.of(HOTSPOT, trained, uncached,
        new Runs.Machine("empty", List.of(breve), ".*-.*"), new Runs.Machine("first", List.of(breve), "(?!boot|modules).*-.*"), warm);
    // HotSpot archives only classes that come from a jar.
    tool("jar", "cf", runs.folder.resolve("starts.jar").toString(), "-C", build.resolve("bench/startup/classes").toString(), ".");
    for (Path file : javaFilesIn("bench/startup")) {
      List<String> arguments = List.of("-cp", "starts.jar", nameOf(file));
      runs.once(trainer, arguments);
      runs.inTurns(machines, arguments, 2);
      var results = runs.inTurns(machines, arguments, 3 * RUNS);
      requireAgreement(nameOf(file), results, output -> output);
      double[] time = Runs.medians(results, Runs.Result::milliseconds), memory = Runs.medians(results, Runs.Result::mebibytes);
      table.add(nameOf(file), time[0], time[1] / time[0], time[2] / time[0], time[3] / time[0], time[4] / time[0], time[5] / time[0], memory[5] / memory[0]);
    }
    table.addMeans();
  }

  private void sizes() throws IOException, InterruptedException {
    Table table = new Table("what grows", "usual size", "ms", "MiB", "ten times: ms", "ten times: MiB");
    for (String row : List.of("superclasses 200", "superinterfaces 100", "methodBytes 6500", "backwardJumps 1000", "handlers 500",
        "switchCases 500", "classes 10000")) {
      String name = row.split(" ")[0];
      int size = Integer.parseInt(row.split(" ")[1]);
      List<List<Runs.Result>> results = new ArrayList<>();
      for (int each : new int[] {size, 10 * size}) {
        results.addAll(runs.inTurns(List.of(uncached), List.of("--add-exports=" + ASM, "-cp", build.resolve("java/limits").toString(), "Sizes", name, "" + each), RUNS));
      }
      double[] time = Runs.medians(results, Runs.Result::milliseconds), memory = Runs.medians(results, Runs.Result::mebibytes);
      table.add(name, size, time[0], memory[0], time[1], memory[1]);
    }
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    List<String> all = List.of("programs", "sustained", "spark", "kernels", "starts", "sizes");
    try (Runs runs = new Runs()) {
      Figures figures = new Figures(runs, Path.of(args[0]).toAbsolutePath(), Path.of(args[1]).toAbsolutePath());
      for (String table : args.length > 2 ? List.of(args).subList(2, args.length) : all) {
        switch (table) {
          case "programs" -> figures.programs();
          case "sustained" -> figures.sustained();
          case "spark" -> figures.spark();
          case "kernels" -> figures.kernels();
          case "starts" -> figures.starts();
          case "sizes" -> figures.sizes();
          default -> throw new IllegalArgumentException("the tables are " + all + ", not " + table);
        }
      }
    }
  }
}
