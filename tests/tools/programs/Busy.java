import java.lang.invoke.MethodHandles;

/** Uses the CPU in known places. Its argument says how. */
public class Busy {
  static class Cell {
    Object content;
  }

  static volatile Object escaped;

  static int work(Cell cell, int rounds) {
    int hash = 0;
    for (int i = 0; i < rounds; i++) {
      hash = hash * 31 + (hash >>> 7) + i;
      if (i == 500) cell.content = cell;
    }
    return hash;
  }

  static int cold(int value) {
    return value + 1;
  }

  static int guess(int value) {
    if (value == 90_000) return 0;
    if (value % 8 == 0) Runtime.getRuntime().freeMemory();
    return cold(value);
  }

  static void spin() {
    for (int i = 0; i < 600; i++) escaped = work(new Cell(), 100_000);
  }

  static void descend(int depth) {
    if (depth == 0) spin();
    else descend(depth - 1);
  }

  public static class Guest implements Runnable {
    public void run() {
      int hash = 0;
      for (int i = 0; i < 20_000_000; i++) hash = hash * 31 + (hash >>> 7) + i;
      escaped = hash;
    }
  }

  static void hostGuest() throws Exception {
    byte[] bytes = Busy.class.getResourceAsStream("Busy$Guest.class").readAllBytes();
    Class<?> guest = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
    ((Runnable) guest.getConstructor().newInstance()).run();
  }

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "spin" -> spin();
      case "deep" -> descend(3000);
      case "cold" -> System.out.println(cold(1));
      case "guess" -> {
        for (int i = 0; i < 100_000; i++) guess(i);
      }
      case "exit" -> System.exit(3);
      case "echo" -> System.in.transferTo(System.out);
      case "clock" -> System.out.println(System.nanoTime());
      case "machine" -> System.out.println(System.getProperty("java.vm.name"));
      case "unload" -> {
        for (int i = 0; i < 3; i++) {
          hostGuest();
          System.gc();
        }
      }
      case "threads" -> {
        for (int i = 0; i < 3; i++) new Thread(Busy::spin).start();
      }
      default -> throw new IllegalArgumentException(args[0]);
    }
  }
}
