// Has a method optimized with all that saved code could get wrong: an inlined constant, a folded
// static, a call that relies on the hierarchy, and an object that is removed. Tests edit its classes.
public class Hotspots {
  static final boolean LOUD = Boolean.getBoolean("loud");
  static final long PIN = Long.getLong("pin", 0);

  static class Voice {
    String sound() { return "meow"; }
  }

  static class Echo extends Voice {
    @Override String sound() { return "echo"; }
  }

  record Call(Voice voice, int times) {}

  static String speak(Voice voice, int times) {
    Call call = new Call(voice, times);
    if (call.times() < 0) return call.voice().sound() + call.times();
    return LOUD ? "ROAR" : call.voice().sound();
  }

  static long unlock(long key) { return key ^ PIN; }

  public static void main(String[] args) throws ReflectiveOperationException {
    Voice last = args.length == 0 ? new Voice() : (Voice) Class.forName(args[0]).getDeclaredConstructor().newInstance();
    Voice usual = new Voice();
    java.util.Map<Integer, String> heard = new java.util.TreeMap<>();
    for (int i = 0; i < 50_000; i++) heard.put((int) (unlock(i) & 63), speak(usual, i));
    System.out.println(heard.get(0) + " " + speak(last, 1) + " " + speak(usual, -1) + " " + unlock(0));
  }
}
