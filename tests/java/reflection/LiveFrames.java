// LiveStackFrame shows a frame's locals, operands and monitors, whichever tier runs it.
// options: --add-opens=java.base/java.lang=ALL-UNNAMED
import java.lang.StackWalker.StackFrame;
import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

public class LiveFrames {
  static final boolean IS_BREVE = System.getProperty("java.vm.name").equals("Breve");
  static final Object OUTER = new Object(), INNER = new Object();
  static final StackWalker WALKER = (StackWalker) call("LiveStackFrame", "getStackWalker", null);

  static List<StackFrame> frames;
  static MonitorInfo[] reported;
  static boolean walks;
  static long sink;

  static Object call(String type, String name, Object receiver) {
    try {
      Method method = Class.forName("java.lang." + type).getDeclaredMethod(name);
      method.setAccessible(true);
      return method.invoke(receiver);
    } catch (ReflectiveOperationException failure) {
      throw new AssertionError(failure);
    }
  }

  static Object[] part(String getter, String method) {
    StackFrame frame = frames.stream().filter(each -> each.getMethodName().equals(method)).findFirst().orElseThrow();
    return (Object[]) call("LiveStackFrame", getter, frame);
  }

  static long bits(Object slot) {
    Check.equal(8, (int) call("LiveStackFrame$PrimitiveSlot", "size", slot));
    return (long) call("LiveStackFrame$PrimitiveSlot", "longValue", slot);
  }

  /** Reached through a table of many receivers, so its callers have a real call to stand at. */
  static final Runnable[] LOOKS = {() -> {}, () -> sink++, () -> sink--, () -> sink += 2, () -> sink -= 2, () -> {
    if (!walks) return;
    frames = WALKER.walk(stream -> stream.toList());
    long[] self = {Thread.currentThread().getId()};
    reported = ManagementFactory.getThreadMXBean().getThreadInfo(self, true, false)[0].getLockedMonitors();
  }};

  static int look(int round) {
    LOOKS[round % LOOKS.length].run();
    return 1;
  }

  static long add(Object first, long second, int third, int fourth) { return first.hashCode() + second + third + fourth; }

  synchronized long inner(int round, long wide, String text) {
    float half = round / 2f;
    double third = wide / 3.0;
    synchronized (INNER) {
      sink += add(text, wide + 1, 7, look(round));
    }
    return round + wide + text.length() + (long) half + (long) third + hashCode();
  }

  /** The optimizer removes `cell` and its monitor. */
  static long outer(LiveFrames self, int round) {
    int[] cell = {round};
    synchronized (cell) {
      synchronized (OUTER) {
        return self.inner(round, -5L << 40 | round, "text") + cell[0];
      }
    }
  }

  static void checkValues(LiveFrames self, int round) {
    long wide = -5L << 40 | round;
    Object[] locals = part("getLocals", "inner");
    Check.equal(10, locals.length);
    Check.same(self, locals[0]);
    Check.equal(round, (int) bits(locals[1]));
    Check.equal(wide, bits(locals[3]));
    Check.same("text", locals[4]);
    Check.equal(round / 2f, Float.intBitsToFloat((int) bits(locals[5])));
    Check.equal(wide / 3.0, Double.longBitsToDouble(bits(locals[7])));
    Check.same(INNER, locals[8]);

    Object[] operands = part("getStack", "inner");
    Check.equal(6, operands.length);
    Check.same("text", operands[2]);
    Check.equal(wide + 1, bits(operands[4]));
    Check.equal(7, (int) bits(operands[5]));

    Check.equal(new Object[] {self, INNER}, part("getMonitors", "inner"));
    Check.equal(0, part("getMonitors", "look").length);
    if (!IS_BREVE) return; // HotSpot does not make a removed object
    Object cell = part("getLocals", "outer")[2];
    Check.equal(new int[] {round}, cell);
    Check.equal(new Object[] {cell, OUTER}, part("getMonitors", "outer"));
  }

  /** A removed monitor, or one that is entered late, must not shift the others to wrong frames. */
  static void checkReportedMonitors() {
    for (Object lock : List.of(OUTER, INNER)) {
      MonitorInfo info = Arrays.stream(reported).filter(each -> each.getIdentityHashCode() == lock.hashCode()).findFirst().orElseThrow();
      Check.equal(lock == OUTER ? "outer" : "inner", info.getLockedStackFrame().getMethodName());
    }
  }

  static String modeOf(String method) {
    String text = frames.stream().filter(each -> each.getMethodName().equals(method)).findFirst().orElseThrow().toString();
    return text.substring(text.lastIndexOf('('));
  }

  static int descend(int depth) { return depth == 0 ? look(5) : descend(depth - 1) + depth; }

  /** A walk of several batches gives each frame its own values. */
  static void checkDeepWalk() {
    descend(Check.scaled(300));
    int expected = 0;
    for (StackFrame frame : frames) {
      if (!frame.getMethodName().equals("descend")) continue;
      if (expected != 0) Check.equal(expected, (int) bits(((Object[]) call("LiveStackFrame", "getLocals", frame))[0]));
      expected++;
    }
    Check.equal(Check.scaled(300) + 1, expected);
  }

  public static void main(String[] args) {
    LiveFrames self = new LiveFrames();
    List<String> options = ManagementFactory.getRuntimeMXBean().getInputArguments();
    Set<Integer> walkingRounds = Set.of(5, 125, 1805, Check.scaled(6000) * 6 - 1);
    for (int round = 0; round < Check.scaled(6000) * 6; round++) {
      walks = round % 6 == 5 && walkingRounds.contains(round);
      outer(self, round);
      if (!walks) continue;
      checkValues(self, round);
      checkReportedMonitors();
      if (round == 5 && !options.contains("-Xcomp")) Check.equal("( interpreted )", modeOf("inner"));
      if (round == 1805 && options.contains("-XX:TopTier=template")) Check.equal("( compiled )", modeOf("inner"));
    }
    checkDeepWalk();
  }
}
