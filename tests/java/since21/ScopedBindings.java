// Scoped values follow a virtual thread from carrier to carrier, and outlast a stack overflow.
// options: -Xss256k
public class ScopedBindings {
  static final ScopedValue<String> NAME = ScopedValue.newInstance();

  static void rebindEndlessly() {
    ScopedValue.where(NAME, "deep").run(ScopedBindings::rebindEndlessly);
  }

  static void check() {
    String mine = Thread.currentThread().toString();
    ScopedValue.where(NAME, mine).run(() -> {
      for (int i = 0; i < 20; i++) {
        Thread.yield();
        Check.same(mine, NAME.get());
      }
      if (Check.scaled(100) == 100) Check.fails(StackOverflowError.class, ScopedBindings::rebindEndlessly);
      Check.same(mine, NAME.get());
    });
    Check.that(!NAME.isBound());
  }

  public static void main(String[] args) throws InterruptedException {
    check();
    Virtual.run(2, ScopedBindings::check);
  }
}
