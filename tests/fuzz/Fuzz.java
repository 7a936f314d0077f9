package fuzz;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Compares Breve with the JDK's own machine on a range of seeds. See docs/fuzzing.md. */
public final class Fuzz {
  private static final String USAGE = """
      usage: java [-Dmodes=MODE[/N],...] [-Dmutants=N] [-Dfailures=FOLDER] [-Dreduce=false] fuzz.Fuzz FIRST COUNT BREVE...
      Runs COUNT seeds from FIRST. BREVE is the command that starts Breve. MODE/N runs one program in N.
      """;
  private static final int BATCH = 100;
  private static final int MUTANTS_EACH = Integer.getInteger("mutants", 0);
  /** A mutant that takes HotSpot longer is thought never to end, and is left out. */
  private static final long MUTANT_MILLISECONDS = 1000;
  /** A small young generation makes collections frequent, and they move objects under compiled frames. */
  private static final String ALWAYS = "-XX:+CheckOptimizer -Xmn256k -Xmx256m -Xshare:off ";
  private static final String EAGER = "-XX:+EagerOptimizer -XX:-BackgroundCompilation";
  /** The agent lies beside the folder of these classes, and calls `Variants`. */
  private static final String MEDDLED = " --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED -agentpath:"
      + Path.of(System.getProperty("java.class.path")).resolveSibling("libbreve_test_meddler.so");
  /** The programs themselves are only interpreted there, which is also cheaper than compiling them. */
  private static final String REFERENCE = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmn4m -XX:CompileCommand=quiet -XX:CompileCommand=exclude,seed*::*";

  private record Mode(Machine machine, int interval) {
    /** Neighbours stay together, so each mode gets both kinds of program. */
    boolean runs(Program program) { return program.seed / 2 % interval == 0; }

    boolean usesCache() { return machine.name.equals("saved"); }
  }

  private final Javac javac = new Javac();
  private final Machine reference = new Machine("hotspot", List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()), REFERENCE);
  private final List<Mode> modes = new ArrayList<>();
  private int programs, sources, differing, sinceDifference, mutants, acceptedMutants;

  private static Map<String, String> optionsOfModes() {
    Map<String, String> options = new LinkedHashMap<>();
    options.put("eager", EAGER);
    options.put("background", "-XX:+EagerOptimizer");
    options.put("studies", "-XX:+StressStudies -XX:-BackgroundCompilation");
    options.put("default", "");
    options.put("int", "-Xint");
    options.put("template", "-XX:TopTier=template");
    options.put("comp", "-Xcomp");
    options.put("deopt", "-XX:+StressDeopt");
    options.put("far", EAGER + " -XX:+FarForms -XX:+BaselineCpu");
    options.put("gc", EAGER + " -XX:+StressGC");
    options.put("saved", EAGER + " -Xshare:auto");
    options.put("agent", EAGER + MEDDLED);
    options.put("agent-background", "-XX:+EagerOptimizer" + MEDDLED);
    return options;
  }

  private Fuzz(List<String> launcher) {
    Map<String, String> options = optionsOfModes();
    for (String mode : System.getProperty("modes", String.join(",", options.keySet())).split(",")) {
      String[] words = mode.split("/");
      if (!options.containsKey(words[0])) throw new IllegalArgumentException("the modes are " + options.keySet() + ", not " + mode);
      modes.add(new Mode(new Machine(words[0], launcher, ALWAYS + options.get(words[0])), words.length > 1 ? Integer.parseInt(words[1]) : 1));
    }
  }

  private void run(long first, long end) throws IOException, InterruptedException {
    for (long start = first; start < end; start += BATCH) {
      List<Program> batch = new ArrayList<>();
      for (long seed = start; seed < Math.min(start + BATCH, end); seed++) batch.add(new Program(seed, Set.of()));
      javac.compile(batch);
      for (Mode mode : modes) {
        if (mode.usesCache()) fillCache(mode, batch);
      }
      for (Program program : batch) check(program);
      System.out.printf("seeds %d to %d: %d programs (%d from source), %d differ, the last %d agree%n",
          first, first + programs - 1, programs, sources, differing, sinceDifference);
    }
    if (mutants != 0) System.out.printf("%d mutants, of which the verifier accepted %d%n", mutants, acceptedMutants);
    for (Mode mode : modes) {
      Machine machine = mode.machine;
      String summary = machine.stop();
      System.out.printf("%-16s %7d runs %5d differ %8.1f s  %s%n", machine.name, machine.runs, machine.differences, machine.nanoseconds / 1e9, summary);
    }
    System.out.printf("%-16s %7d runs %21.1f s%n", reference.name, programs, reference.nanoseconds / 1e9);
  }

  /** A process saves its code as it ends, and the next one is checked. */
  private static void fillCache(Mode mode, List<Program> batch) throws IOException, InterruptedException {
    mode.machine.stop();
    for (Program program : batch) {
      if (mode.runs(program)) mode.machine.run(program);
    }
    mode.machine.stop();
  }

  private void check(Program program) throws IOException, InterruptedException {
    String expected = reference.run(program);
    if (!Runner.isDigest(expected)) throw new IllegalStateException("seed " + program.seed + " fails on HotSpot: " + expected);
    boolean differs = differs(program, program.packageName(), expected);
    for (int number = 0; number < MUTANTS_EACH; number++) {
      Program mutant = program.mutant(number);
      String verdict = reference.run(mutant, MUTANT_MILLISECONDS);
      if (!verdict.startsWith(Runner.RESULT)) continue;
      mutants++;
      if (!verdict.matches(".*(Verify|ClassFormat)Error")) acceptedMutants++;
      differs |= differs(mutant, program.packageName() + "-mutant" + number, verdict);
    }
    programs++;
    if (program.source != null) sources++;
    if (differs) differing++;
    sinceDifference = differs ? 0 : sinceDifference + 1;
  }

  private boolean differs(Program program, String name, String expected) throws IOException, InterruptedException {
    boolean differs = false;
    for (Mode mode : modes) {
      if (!mode.runs(program)) continue;
      mode.machine.runs++;
      String actual = mode.machine.run(program);
      if (expected.equals(actual)) continue;
      mode.machine.differences++;
      System.out.printf("%s differs in mode %s: expected %s, got %s%n", name, mode.machine.name, expected, actual);
      if (!differs) keep(program, name, mode.machine);
      differs = true;
    }
    return differs;
  }

  private void keep(Program program, String name, Machine machine) throws IOException, InterruptedException {
    boolean reduces = Boolean.parseBoolean(System.getProperty("reduce", "true"));
    Program kept = reduces ? new Reducer(javac, reference, machine).reduce(program) : program;
    Path folder = Path.of(System.getProperty("failures", "failures"), name);
    kept.save(folder);
    System.out.printf("kept %d of its %d parts. To repeat: %s %s %d %d%n", kept.parts.size(), program.parts.size(),
        String.join(" ", machine.command), folder, program.seed, program.rounds());
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    if (args.length < 3 || !args[0].matches("\\d{1,18}") || !args[1].matches("\\d{1,9}")) {
      System.err.print(USAGE);
      System.exit(2);
    }
    Fuzz fuzz = new Fuzz(List.of(args).subList(2, args.length));
    // A machine that hangs would outlive an interrupted run.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly)));
    long first = Long.parseLong(args[0]);
    try {
      fuzz.run(first, first + Long.parseLong(args[1]));
    } finally {
      fuzz.reference.stop();
      for (Mode mode : fuzz.modes) mode.machine.stop();
    }
    System.exit(fuzz.differing == 0 ? 0 : 1);
  }
}
