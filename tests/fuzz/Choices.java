package fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/**
 * A generator's decisions. A program is a tree of parts, each with a random stream of its own, so
 * that leaving one out changes nothing else. That is how a program of any kind is reduced.
 */
final class Choices {
  record Part(long id, int depth) {}

  private final Set<Long> omitted;
  private final List<Part> parts = new ArrayList<>();
  private SplittableRandom random;
  private int depth;

  Choices(long seed, Set<Long> omitted) {
    this.omitted = omitted;
    random = new SplittableRandom(seed);
  }

  List<Part> parts() { return parts; }

  /** `full`, or `least` if this part is omitted. Neither may change what later parts see. */
  <T> T part(Supplier<T> full, Supplier<T> least) {
    long id = random.nextLong();
    SplittableRandom outer = random;
    random = new SplittableRandom(id);
    boolean isKept = !omitted.contains(id);
    if (isKept) parts.add(new Part(id, depth));
    depth++;
    T result = (isKept ? full : least).get();
    depth--;
    random = outer;
    return result;
  }

  void emit(Runnable full, Runnable least) {
    part(() -> { full.run(); return null; }, () -> { least.run(); return null; });
  }

  int below(int bound) { return random.nextInt(bound); }
  int between(int low, int high) { return random.nextInt(low, high + 1); }
  boolean oneIn(int times) { return below(times) == 0; }
  <T> T among(List<T> options) { return options.get(below(options.size())); }

  @SafeVarargs
  final <T> T of(T... options) { return options[below(options.length)]; }

  /** Mostly a value at which some fold or strength reduction changes its mind. */
  long integer(int bits) {
    long power = 1L << below(bits);
    long value = switch (below(8)) {
      case 0 -> random.nextLong();
      case 1 -> of(power, -power);
      case 2 -> power + of(-1, -1, 1);
      case 3 -> (1L << bits - 1) + between(-2, 1);
      default -> between(-3, 9);
    };
    return value << 64 - bits >> 64 - bits;
  }

  double real() {
    if (oneIn(6)) return of(Double.NaN, -0.0, 0.0, 1 / 0.0, -1 / 0.0, 0x1p63, -0x1p31, 1e-42);
    return integer(32) / of(1.0, 2.0, 3.0);
  }
}
