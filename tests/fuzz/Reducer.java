package fuzz;

import java.io.IOException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Omits parts of a program, the largest first, for as long as two machines still disagree on it. */
final class Reducer {
  /** Bounds the time that one failure takes. */
  private static final int MOST_TRIALS = 400;

  private final Javac javac;
  private final Machine reference, tested;
  private final Set<Long> omitted = new HashSet<>();
  private Program smallest;
  private int trials;

  Reducer(Javac javac, Machine reference, Machine tested) {
    this.javac = javac;
    this.reference = reference;
    this.tested = tested;
  }

  Program reduce(Program program) throws IOException, InterruptedException {
    smallest = program;
    int deepest = program.parts.stream().map(Choices.Part::depth).max(Comparator.naturalOrder()).orElse(0);
    for (int depth = 0; depth <= deepest; depth++) {
      int level = depth;
      omit(smallest.parts.stream().filter(part -> part.depth() == level).map(Choices.Part::id).toList());
    }
    return smallest;
  }

  /** All of them, or else what can go of each half. */
  private void omit(List<Long> parts) throws IOException, InterruptedException {
    if (parts.isEmpty() || trials++ >= MOST_TRIALS) return;
    omitted.addAll(parts);
    Program candidate = new Program(smallest.seed, omitted);
    javac.compile(List.of(candidate));
    String expected = reference.run(candidate);
    if (Runner.isDigest(expected) && !expected.equals(tested.run(candidate))) {
      smallest = candidate;
      return;
    }
    parts.forEach(omitted::remove);
    if (parts.size() == 1) return;
    omit(parts.subList(0, parts.size() / 2));
    omit(parts.subList(parts.size() / 2, parts.size()));
  }
}
