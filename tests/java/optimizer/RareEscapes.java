// An object that escapes on a rare path is allocated there, and keeps one identity.
public class RareEscapes {
  static final class Span {
    int low;
    int high;

    Span(int low, int high) {
      this.low = low;
      this.high = high;
    }
  }

  static Span kept;

  // graph: rarely
  // holds 1: = new RareEscapes.Span
  // lacks: B0 .*= new
  static int rarely(int x) {
    Span span = new Span(x, x + 1);
    span.high += 2;
    if (x % 8 != 0) return span.high - span.low;
    kept = span;
    span.low -= 10;
    return span == kept ? kept.high - kept.low : -1;
  }

  // graph: usedAfterwards
  // holds: B0 .*= new
  static int usedAfterwards(int x) {
    Span span = new Span(x, x);
    if (x % 8 == 0) kept = span;
    span.low = -x;
    return span == kept ? kept.low : 0;
  }

  // graph: widened
  // holds 1: = new RareEscapes.Span
  // lacks: in-loop.*= new
  static int widened(int[] values, int x) {
    Span span = new Span(x, x);
    for (int value : values) {
      span = value < span.low ? new Span(value, span.high) : value > span.high ? new Span(span.low, value) : span;
    }
    int width = span.high - span.low;
    if (x % 8 == 0) kept = span;
    return width;
  }

  // Each iteration that publishes the object publishes the same one.
  static int repeatedly(int rounds) {
    Span span = new Span(0, 0);
    kept = null;
    int changes = 0;
    for (int i = 0; i < rounds; i++) {
      if (i < 62) continue;
      Span before = kept;
      kept = span;
      if (kept != before) changes++;
    }
    return changes;
  }

  // The guard for the divisor fails with the copy in its state.
  static int failsLater(int x, int divisor) {
    Span span = new Span(x, x);
    if (x % 8 != 0) return span.low;
    kept = span;
    try {
      return span.low / divisor;
    } catch (ArithmeticException expected) {
      return span == kept ? -1 : -2;
    }
  }

  public static void main(String[] args) {
    Hot hot = new Hot(RareEscapes.class);
    int[] values = {-5, 3, 2000, 0, -7, 2500, 1, 4, 9};
    for (int x = 0; x < Check.scaled(1000); x++) {
      hot.givesOnce(x % 8 == 0 ? 13 : 3, "rarely", x);
      hot.givesOnce(x % 8 == 0 ? -x : 0, "usedAfterwards", x);
      hot.givesOnce(2507, "widened", values, x);
      if (x % 8 == 0) Check.equal(2500, kept.high);
      hot.givesOnce(x % 16 == 0 ? 1 : 0, "repeatedly", x % 16 == 0 ? 65 : 30);
      hot.givesOnce(x, "failsLater", x, 1);
    }
    hot.givesOnce(-1, "failsLater", 8, 0);
  }
}
