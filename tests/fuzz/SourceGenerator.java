package fuzz;

import static fuzz.Type.*;

import fuzz.Scope.Method;
import fuzz.Scope.Role;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A random Java program: a class hierarchy, static methods that call earlier ones, and a loop that
 * feeds the last of them. Class Late is first used after the others have been optimized.
 */
final class SourceGenerator {
  private final Choices choose;
  private final Expressions expressions;
  private final TypeMerges merges;
  private final Statements statements;
  private final Set<Type> elements;
  private final List<Method> methods = new ArrayList<>();

  private SourceGenerator(Choices choose) {
    this.choose = choose;
    expressions = new Expressions(choose);
    merges = new TypeMerges(choose, expressions);
    statements = new Statements(choose, expressions, merges);
    elements = new LinkedHashSet<>(expressions.elements);
  }

  static String generate(String packageName, Choices choose) {
    return "package " + packageName + ";\nimport static fuzz.Probe.*;\nimport java.io.Serializable;\nimport java.util.Arrays;\nimport java.util.Objects;\n"
        + "public class Main implements Runnable {\n" + new SourceGenerator(choose).members() + "}\n";
  }

  private String members() {
    StringBuilder text = new StringBuilder(hierarchy());
    text.append("static A[] sharedA;\nstatic ").append(choose.of("", "", "volatile ")).append("int counter;\n");
    int wideLength = choose.between(20, 60);
    for (Type type : elements) {
      text.append("static %1$s[] shared%1$s; static final %1$s[] wide%1$s = new %1$s[%2$d];\n".formatted(type, wideLength));
      text.append("static %1$s[] fill(%1$s[] a) { for (int i = 0; i < a.length; i++) a[i] = %2$s; return a; }\n".formatted(type, input(type)));
    }
    text.append(merges.members(globals(false, null)));
    for (int i = choose.between(1, 2); i > 0; i--) text.append(method(choose.between(1, 2), 1, 0));
    text.append(method(choose.between(1, 2), 2, 1));
    text.append(method(choose.between(2, 4), 3, 2));
    return text + run();
  }

  private Scope globals(boolean dispatches, Type result) {
    Scope scope = new Scope(List.of(), dispatches ? List.copyOf(methods) : List.of(), 0, result, dispatches);
    for (Type type : elements) scope = scope.with("shared" + type, type.array(), Role.VARIABLE);
    return scope.with("sharedA", OBJECT.array(), Role.VARIABLE).with("counter", INT, Role.VARIABLE).with("n", INT, Role.CONSTANT);
  }

  private String hierarchy() {
    StringBuilder fields = new StringBuilder();
    for (Type type : new LinkedHashSet<>(PRIMITIVES)) fields.append(choose.oneIn(12) ? "volatile " : "").append(type + " " + type.field() + "; ");
    return """
        interface I { int f(int x); default int twice(int x) { return f(f(x) & 7); } }
        interface Mark {}
        interface Both extends I, Mark {}
        record R(int a, long b) { long sum() { return a + b; } }
        static class Problem extends RuntimeException { Problem(int x) { super(null, null, false, x == 5); } }
        static class M { static final M NONE = new M(7, 7); static M kept = NONE; int a; final long b; M(int a, long b) { this.a = a; this.b = b; } }
        static class Root {}
        static class A extends Root implements I { %s A next = %s; I function;
        A(int x) { intField = x; }
        %s%s%s}
        static class B extends A { final long extra; B(int x) { super(x); extra = x; longField = extra * 3; }
        %s}
        static final class C extends %s implements Both { C(int x) { super(x + 1); next = this; }
        %s}
        static class Late extends %s { static { counter += 3; } static A make(int x) { return new Late(x); } Late(int x) { super(x); }
        %s%s}
        """.formatted(fields, choose.of("sharedA == null ? null : sharedA[0]", "first"), virtual("f"), virtual("g"), virtual("h"), virtual("f"),
            choose.of("A", "B"), virtual(choose.of("f", "g")), choose.of("A", "B"), virtual("g"), virtual("h"));
  }

  private String virtual(String name) {
    Scope scope = globals(false, INT).with("this", OBJECT, Role.COUNTER).with("intField", INT, Role.VARIABLE).with("x", INT, Role.VARIABLE);
    return "public " + (choose.oneIn(5) ? "synchronized " : "") + "int " + name + "(int x) { final int n = x % 4 + 4;\n"
        + statements.sequence(scope, choose.below(2), 0, 0) + "return " + expressions.of(INT, scope, 1) + "; }\n";
  }

  private Type anyType() {
    return choose.oneIn(3) ? choose.of(OBJECT, OBJECT, FUNCTION, choose.among(expressions.elements).array()) : choose.among(PRIMITIVES);
  }

  private String method(int length, int room, int loops) {
    List<Type> parameters = new ArrayList<>(List.of(OBJECT, INT.array()));
    for (int i = choose.below(choose.oneIn(5) ? 12 : 3); i > 0; i--) parameters.add(anyType());
    Method method = new Method("m" + methods.size(), choose.of(INT, INT, BOOLEAN, anyType()), parameters, loops > 0);
    Scope scope = globals(true, method.result());
    StringBuilder text = new StringBuilder("static " + (choose.oneIn(10) ? "synchronized " : "") + method.result() + " " + method.name() + "(final int n");
    for (int i = 0; i < parameters.size(); i++) {
      text.append(", " + parameters.get(i) + " a" + i);
      scope = scope.with("a" + i, parameters.get(i), Role.VARIABLE);
    }
    text.append(") {\n");
    // Sometimes there are more live values than registers.
    StringBuilder reports = new StringBuilder();
    for (int i = loops == 0 ? 0 : choose.between(1, choose.oneIn(4) ? 20 : 4); i > 0; i--) {
      Type type = anyType();
      text.append(type + " v" + i + " = " + expressions.of(type, scope, 1) + ";\n");
      scope = scope.with("v" + i, type, Role.VARIABLE);
      reports.append(report(type, "v" + i));
    }
    text.append(statements.sequence(scope, length, room, loops)).append(reports);
    methods.add(method);
    return text + "return " + expressions.of(method.result(), scope, 2) + ";\n}\n";
  }

  private String report(Type type, String value) {
    if (type == OBJECT) return choose.part(() -> "report(" + value + ");\n", () -> "");
    return choose.part(() -> "see(" + value + (type == FUNCTION ? " instanceof B" : "") + ");\n", () -> "");
  }

  private String input(Type type) {
    if (type.isArray()) return "orNull(shared" + type.element() + ")";
    if (type == BOOLEAN) return "below(2) == 0";
    if (type.isPrimitive()) return "(" + type + ") next" + (type.isReal() ? "Double()" : "Long()");
    return "orNull(sharedA[below(8)])";
  }

  /** The loop of rounds has code of its own, which only on-stack replacement reaches. */
  private String run() {
    StringBuilder renewals = new StringBuilder(), reports = new StringBuilder(), fields = new StringBuilder(), calls = new StringBuilder();
    for (Type type : elements) {
      renewals.append("see(shared%1$s); see(wide%1$s); shared%1$s = fill(new %1$s[nextLength()]); fill(wide%1$s);\n".formatted(type));
    }
    for (Type type : new LinkedHashSet<>(PRIMITIVES)) fields.append("see(a." + type.field() + "); ");
    for (Method method : methods.subList(methods.size() - 2, methods.size())) {
      StringBuilder call = new StringBuilder(method.name() + "(n");
      for (Type type : method.parameters()) call.append(", ").append(input(type));
      calls.append(guarded(report(method.result(), call + ")")));
    }
    calls.append(guarded("merges(n);\n"));
    Scope scope = globals(true, null).with("carried", LONG, Role.VARIABLE).with("kept.intField", INT, Role.VARIABLE);
    reports.append(guarded(statements.sequence(scope, choose.below(3), 2, 1)));
    String late = "phase > " + choose.below(Probe.LAST_PHASE) + " && kind == 3 ? Late.make(i)";
    return """
        static A first;
        static void report(A a) { if (a != null) { %s see(a.next == a); } }
        static void renew() {
        %sif (sharedA != null) for (A a : sharedA) report(a);
        boolean narrow = isWild();
        sharedA = null;
        A[] fresh = narrow ? new B[8] : new A[8];
        for (int i = 0; i < 8; i++) { int kind = narrow ? 1 : below(phase == 0 ? %d : 4);
        A a = fresh[i] = kind == 0 ? new A(i) : kind == 1 ? new B(i) : %s : new C(i); a.next = fresh[i / 2]; a.function = a; }
        sharedA = fresh; first = fresh[0];
        }
        public void run() {
        long carried = 1; A kept = new A(2);
        for (int round = 0; nextRound(); round++) {
        if (round %% 16 == 0) renew();
        final int n = nextInt();
        %s%s}
        renew(); see(carried); see(kept.intField); see(counter); see(Thread.holdsLock(Main.class));
        }
        """.formatted(fields, renewals, choose.between(1, 3), late, calls, reports);
  }

  private static String guarded(String code) { return "try {\n" + code + "} catch (RuntimeException e) { caught(e); }\n"; }
}
