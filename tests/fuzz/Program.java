package fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** What a seed stands for: even ones are Java source, and odd ones bytecode. */
final class Program {
  /** Enough for -XX:+EagerOptimizer to optimize within the tame half, and again after each phase. */
  private static final int ROUNDS = 480;
  /** Some programs run for long enough to be optimized under the default limits. */
  private static final int LONG_ROUNDS = 8000, SEEDS_PER_LONG_RUN = 101;

  final long seed;
  final List<Choices.Part> parts;
  /** Null for a program that is generated as bytecode. */
  final String source;
  final Map<String, byte[]> classes = new HashMap<>();

  Program(long seed, Set<Long> omitted) {
    this.seed = seed;
    Choices choices = new Choices(seed, omitted);
    source = seed % 2 == 0 ? SourceGenerator.generate(packageName(), choices) : null;
    if (source == null) classes.put(packageName() + ".Main", BytecodeGenerator.generate(packageName(), choices));
    parts = choices.parts();
  }

  private Program(Program original) {
    seed = original.seed;
    parts = List.of();
    source = null;
    classes.putAll(original.classes);
  }

  String packageName() { return "seed" + seed; }
  int rounds() { return seed % SEEDS_PER_LONG_RUN == 0 ? LONG_ROUNDS : ROUNDS; }
  Runner.Job job() { return new Runner.Job(seed, rounds(), classes); }

  /** The same program with one instruction changed. */
  Program mutant(int number) {
    Program mutant = new Program(this);
    Random random = new Random(seed * 1_000_003 + number);
    mutant.classes.compute(packageName() + ".Main", (name, bytes) -> Mutation.of(bytes, random));
    return mutant;
  }

  /** Writes a folder that `Runner` can run by itself. */
  void save(Path folder) throws IOException {
    Files.createDirectories(folder);
    if (source != null) Files.writeString(folder.resolve("Main.java"), source);
    for (var entry : classes.entrySet()) Files.write(folder.resolve(entry.getKey() + ".class"), entry.getValue());
  }
}
