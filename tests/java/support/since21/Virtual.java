/** Helpers for programs that test virtual threads. */
public final class Virtual {
  public static final boolean ON_BREVE = System.getProperty("java.vm.name").equals("Breve");

  private Virtual() {}

  /** Runs `action` on `count` virtual threads at once, and passes on a failure. */
  public static void run(int count, Check.Action action) throws InterruptedException {
    Check.inThreads(count, Thread.ofVirtual().factory(), action);
  }

  public static void await(Thread thread, Thread.State state) {
    Check.eventually(() -> thread.getState() == state);
  }
}
