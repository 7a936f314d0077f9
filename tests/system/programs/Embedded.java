/** What tests/native/embedder.cpp calls. */
public class Embedded {
  static void finish() {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
    System.out.println(System.getProperty("java.vm.name"));
  }

  static void exit() { System.exit(5); }
}
