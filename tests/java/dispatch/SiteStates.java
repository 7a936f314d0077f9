// A site widens as receivers arrive, in compiled code as in the interpreter, and never narrows.
// expect-log: SiteStates::virtual.* empty -> monomorphic receiver=SiteStates.A .*tier=interpreter
// expect-log: compiled SiteStates::virtual
// expect-log: SiteStates::virtual.* monomorphic -> polymorphic receiver=SiteStates.B .*tier=template
// expect-log: SiteStates::virtual.* polymorphic -> polymorphic receiver=SiteStates.C target=SiteStates.B::id
// expect-log: SiteStates::virtual.* polymorphic -> polymorphic receiver=SiteStates.D
// expect-log: SiteStates::virtual.* polymorphic -> megamorphic receiver=SiteStates.E .*tier=template
// expect-log: SiteStates::throughInterface.* empty -> monomorphic
// expect-log: SiteStates::throughInterface.* monomorphic -> polymorphic .*tier=template
// expect-log: SiteStates::throughInterface.* polymorphic -> megamorphic .*tier=template
// expect-log: SiteStates::wideFromTheStart.* polymorphic -> megamorphic .*tier=interpreter
// expect-log: compiled SiteStates::wideFromTheStart
// expect-log: compiled SiteStates::firstReachedLate
// expect-log: SiteStates::firstReachedLate.* empty -> monomorphic .*tier=template
// reject-log: SiteStates::.* megamorphic ->
// reject-log: SiteStates::steady.* -> (poly|mega)morphic
// reject-log: SiteStates::direct.* ->
public class SiteStates {
  interface HasId { int id(); }
  static class A implements HasId {
    int field = 1;
    public int id() { return field; }
    final int fixed() { return 10; }
    private int hidden() { return 20; }
  }
  static class B extends A { public int id() { return 2; } }
  static class C extends B {}
  static class D extends A { public synchronized int id() { return 4; } }
  static class E extends D { public int id() { return super.id() + 1; } }
  static class F extends A { public int id() { return hashCode() * 0 + 6; } }

  static int virtual(A receiver) { return receiver.id(); }
  static int throughInterface(HasId receiver) { return receiver.id(); }
  static int wideFromTheStart(A receiver) { return receiver.id(); }
  static int firstReachedLate(A receiver) { return receiver == null ? 0 : receiver.id(); }
  static int steady(A receiver) { return receiver.id(); }
  static int direct(A receiver) { return receiver.fixed() + receiver.hidden(); }

  static void widen(A[] receivers, java.util.function.ToIntFunction<A> site, int fromWidth) {
    int[] ids = {1, 2, 2, 4, 5, 6};
    for (int width = fromWidth; width <= receivers.length; width++) {
      for (int i = 0; i < Check.HOT; i++) Check.equal(ids[i % width], site.applyAsInt(receivers[i % width]));
      Check.fails(NullPointerException.class, () -> site.applyAsInt(null));
    }
  }

  public static void main(String[] args) {
    A[] receivers = {new A(), new B(), new C(), new D(), new E(), new F()};
    widen(receivers, SiteStates::virtual, 1);
    widen(receivers, SiteStates::throughInterface, 1);
    widen(receivers, SiteStates::wideFromTheStart, receivers.length);
    for (int i = 0; i < Check.HOT; i++) {
      Check.equal(0, firstReachedLate(null));
      Check.equal(2, steady(receivers[1]));
      Check.equal(30, direct(receivers[i % receivers.length]));
    }
    Check.equal(5, firstReachedLate(receivers[4]));
    Check.fails(NullPointerException.class, () -> direct(null));
  }
}
