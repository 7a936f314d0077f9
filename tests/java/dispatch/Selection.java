// Each kind of call selects the method that JVMS 5.4.6 names.
import java.util.List;
import java.util.function.Supplier;

public class Selection {
  interface Top {
    default String name() { return "Top"; }
    default String secret() { return own(); }
    private String own() { return "Top.own"; }
    static String shared() { return "Top.shared"; }
    String toString();
  }
  interface Left extends Top { default String name() { return "Left<" + Top.super.name(); } }
  interface Right extends Top {}
  interface Again extends Top { String name(); }

  static class Plain implements Right { public String own() { return "Plain.own"; } }
  static class Diamond extends Plain implements Right, Left {}
  static class Named { public String name() { return "Named"; } }
  static class ClassWins extends Named implements Left {}
  abstract static class Gap implements Again { String viaGap() { return name(); } }
  static class Filled extends Gap { public String name() { return "Filled"; } }
  static class Deferring extends Diamond { public String name() { return "Deferring<" + super.name(); } }
  static class Deeper extends Deferring {}
  static class Deepest extends Deeper { public String name() { return "Deepest<" + super.name(); } }

  static class Parent implements Supplier<Object> {
    final String seenByConstructor = describe();
    String label = "parent";
    String describe() { return "Parent"; }
    static String hidden() { return "Parent"; }
    private String own() { return "Parent"; }
    public Object get() { return "Parent"; }
    String accept(Object o) { return "Object"; }
  }

  static class Child extends Parent {
    String label = "child";
    String describe() { return "Child " + label; }
    static String hidden() { return "Child"; }
    String own() { return "Child"; }
    public String get() { return "Child"; }
    String accept(String s) { return "String"; }
  }

  static void defaults() {
    Top[] receivers = {new Plain(), new Diamond(), new ClassWins(), new Filled(), new Deeper(), new Deepest(), (Again) () -> "lambda"};
    String[] names = {"Top", "Left<Top", "Named", "Filled", "Deferring<Left<Top", "Deepest<Deferring<Left<Top", "lambda"};
    for (int i = 0; i < receivers.length; i++) {
      Check.equal(names[i], receivers[i].name());
      Check.equal("Top.own", receivers[i].secret());
      Check.equal(System.identityHashCode(receivers[i]), receivers[i].hashCode());
      Check.that(receivers[i].toString().startsWith("Selection$"));
      if (receivers[i] instanceof Plain plain) Check.equal(names[i], plain.name());
      if (receivers[i] instanceof Right right) Check.equal(names[i], right.name());
    }
    Check.equal("Filled", new Filled().viaGap());
    Check.equal("Top.shared", Top.shared());
  }

  static void hiding() {
    Parent object = new Child();
    Check.equal(List.of("Child null", "Child child", "parent", "Parent", "Parent", "Child", "Object", "String"),
        List.of(object.seenByConstructor, object.describe(), object.label, object.hidden(), object.own(),
            object.get(), object.accept(""), ((Child) object).accept("")));
    Check.equal("Parent", ((Parent) null).hidden());
  }

  static void arrays() {
    int[] numbers = {1, 2};
    for (Object array : new Object[] {numbers, new String[0][]}) {
      Check.that(array.equals(array) && array.toString().startsWith("["));
    }
    Check.that(numbers.clone() != numbers && numbers.clone()[1] == 2);
  }

  public static void main(String[] args) {
    Check.hot(() -> {
      defaults();
      hiding();
      arrays();
    });
  }
}
