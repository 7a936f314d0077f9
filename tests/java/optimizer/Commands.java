// The optimizer follows -XX:CompileCommand.
// options: -XX:+UnlockExperimentalVMOptions -XX:CompileCommand=quiet -XX:CompileCommand=blackhole,Commands::consume -XX:CompileCommand=dontinline,Commands::tiny -XX:CompileCommand=exclude,Commands::excluded -XX:CompileCommand=inline,Commands::large
public class Commands {
  static int sink;

  static void consume(int value) {}
  static int tiny(int x) { return x; }
  static int excluded(int x) { return x; }

  static int large(int x) {
    for (int i = 0; i < 4; i++) {
      sink += x * 3 + x * 5 + x * 7 + x * 9 + x * 11 + x * 13 + x * 15 + x * 17 + x * 19 + x * 21 + x * 23;
      sink += x / 3 + x / 5 + x / 7 + x / 9 + x / 11 + x / 13 + x / 15 + x / 17 + x / 19 + x / 21 + x / 23;
      sink += x % 3 + x % 5 + x % 7 + x % 9 + x % 11 + x % 13 + x % 15 + x % 17 + x % 19 + x % 21 + x % 23;
      sink += x * 4 + x * 6 + x * 8 + x * 10 + x * 12 + x * 14 + x * 16 + x * 18 + x * 20 + x * 22 + x * 24;
      sink += x / 4 + x / 6 + x / 8 + x / 10 + x / 12 + x / 14 + x / 16 + x / 18 + x / 20 + x / 22 + x / 24;
      sink += x % 4 + x % 6 + x % 8 + x % 10 + x % 12 + x % 14 + x % 16 + x % 18 + x % 20 + x % 22 + x % 24;
    }
    return x;
  }

  // graph: computesForNothing
  // holds: binary multiply
  // lacks: = call
  static int computesForNothing(int x) {
    consume(x * x);
    return 0;
  }

  // graph: calls
  // holds: = call Commands::tiny
  // holds: = call Commands::excluded
  // holds: Commands::large.*: inlined
  static int calls(int x) { return tiny(x) + excluded(x) + large(x); }

  public static void main(String[] args) {
    Hot hot = new Hot(Commands.class);
    hot.gives(0, "computesForNothing", 3);
    hot.gives(3, "calls", 1);
  }
}
