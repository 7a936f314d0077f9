package fuzz;

import java.util.ArrayList;
import java.util.List;

/**
 * Random Java code in which arrays, classes and interfaces of different types meet in one value,
 * which is then tested, cast and stored into. The optimizer must find a type for each such merge.
 */
final class TypeMerges {
  /** A static field or a local. A method is one too, with its call for a name. */
  private record Source(String text, ReferenceType type) {}

  private static final int MERGES_IN_EVERY_ROUND = 6;

  private final Choices choose;
  private final Expressions expressions;
  /** A program keeps to one family of types, so that its tests concern its values. */
  private final ReferenceType family;
  private final List<Source> members = new ArrayList<>();
  private int names;

  TypeMerges(Choices choose, Expressions expressions) {
    this.choose = choose;
    this.expressions = expressions;
    family = new ReferenceType(choose.of("C", "C", "C", "B", "Integer", "Integer", "String"), choose.of(0, 1, 1, 1, 2, 2, 3));
  }

  /**
   * Fields, of whose values only the declared type is known; methods whose returns merge once they
   * are inlined; and `merges`, which is called in every round.
   */
  String members(Scope scope) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < 2; i++) {
      ReferenceType field = declaredType(), result = declaredType();
      text.append("static %1$s held%2$d = hold%2$d(1); static %1$s hold%2$d(int n) { return %3$s; }\n".formatted(field, i, creation(field)));
      members.add(new Source("held" + i, field));
      text.append("static %s pick%d(final int n) { if (%s) return %s;\nreturn %s; }\n"
          .formatted(result, i, condition(scope), value(result, members, scope, 0), value(result, members, scope, 1)));
      members.add(new Source("pick" + i + "(n)", result));
    }
    text.append("static void merges(final int n) {\n");
    for (int i = 0; i < MERGES_IN_EVERY_ROUND; i++) text.append(choose.part(() -> statement(scope), () -> ""));
    return text + "}\n";
  }

  /** Declares a local, perhaps assigns it again in a branch, a loop or a handler, and uses it. */
  String statement(Scope scope) {
    Source local = new Source("r" + names++, declaredType());
    String text = "{ " + local.type + " " + local.text + " = " + value(local.type, members, scope, choose.of(0, 1, 1, 2)) + ";\n";
    List<Source> sources = new ArrayList<>(members);
    sources.add(local);
    String assignment = local.text + " = " + value(local.type, sources, scope, choose.below(2)) + ";\n";
    text += choose.part(() -> switch (choose.below(5)) {
      case 0 -> "";
      case 1 -> "for (int %1$s = n & 3; %1$s > 0; %1$s--) {\n".formatted(local.text + "Left") + uses(local, scope) + assignment + "}\n";
      case 2 -> "try { see(6 / (n & 1)); } catch (ArithmeticException %sFault) { ".formatted(local.text) + assignment + "}\n";
      default -> "if (" + condition(scope) + ") " + assignment;
    }, () -> "");
    for (ReferenceType type : crossing(local.type)) text += choose.part(() -> "see((Object) " + local.text + " instanceof " + type + ");\n", () -> "");
    return text + uses(local, scope) + "}\n";
  }

  /** Mostly with as many dimensions as the family has, and often of an interface. */
  private ReferenceType declaredType() {
    int fewest = choose.oneIn(4) ? 0 : family.dimensions();
    boolean wantsInterface = choose.oneIn(2);
    return choose.among(family.supertypes().stream()
        .filter(type -> type.dimensions() >= fewest && (type.hasInterfaceBase() || !wantsInterface)).toList());
  }

  /** Mostly of the family. */
  private ReferenceType subtypeOf(ReferenceType type) {
    List<ReferenceType> related = type.subtypes().stream().filter(family::isSubtypeOf).toList();
    if (related.isEmpty() || choose.oneIn(5)) return choose.among(type.subtypes());
    return choose.of(family, type, choose.among(related));
  }

  /** Mostly one that goes both ways while the inputs are tame, or the optimizer would leave a branch out. */
  private String condition(Scope scope) {
    return choose.oneIn(4) ? expressions.of(Type.BOOLEAN, scope, 1) : choose.of("(n & 1) == 0", "n > 3", "n < 3");
  }

  private String creation(ReferenceType type) { return subtypeOf(type).creation(); }

  private String value(ReferenceType type, List<Source> sources, Scope scope, int depth) {
    return "((" + type + ") " + choose.part(() -> {
      if (depth == 0) {
        List<Source> fitting = sources.stream().filter(source -> source.type.isSubtypeOf(type)).toList();
        return !fitting.isEmpty() && choose.oneIn(3) ? choose.among(fitting).text : choose.oneIn(16) ? "null" : creation(type);
      }
      ReferenceType narrower = subtypeOf(type);
      return switch (choose.below(8)) {
        case 0 -> "(" + narrower + ") (Object) " + value(narrower, sources, scope, depth - 1);
        case 1 -> "new " + narrower.array() + " {" + value(narrower, sources, scope, depth - 1) + "}[0]";
        default -> "(" + condition(scope) + " ? " + value(type, sources, scope, depth - 1) + " : "
            + value(choose.of(type, narrower), sources, scope, depth - 1) + ")";
      };
    }, type::creation) + ")";
  }

  private String uses(Source local, Scope scope) {
    StringBuilder text = new StringBuilder();
    for (int count = choose.between(1, 2); count > 0; count--) text.append(choose.part(() -> use(local, scope), () -> ""));
    return text.toString();
  }

  /** Those that are neither above nor below the declared type, but that a value may have. They are the hardest to decide. */
  private List<ReferenceType> crossing(ReferenceType declared) {
    return family.supertypes().stream().filter(type -> !type.isSubtypeOf(declared) && !declared.isSubtypeOf(type)).toList();
  }

  private String use(Source local, Scope scope) {
    ReferenceType tested = choose.of(choose.among(ReferenceType.ALL), subtypeOf(local.type), declaredType(), declaredType());
    // Through Object, javac takes any test, and emits no instruction for the step.
    String value = "((Object) " + local.text + ")", array = "((Object[]) " + value + ")";
    ReferenceType element = new ReferenceType(family.base(), Math.max(family.dimensions() - 1, 0));
    return switch (choose.below(10)) {
      case 0, 1, 2 -> "see(" + value + " instanceof " + tested + ");\n";
      case 3 -> "see(" + tested + ".class.isInstance(" + value + "));\n";
      case 4, 5 -> attempt("see((" + tested + ") " + value + " == null);");
      case 6 -> attempt(choose.of("see(%s.getClass() == (Object) " + tested + ".class);", "see(%s.getClass().getName().hashCode());").formatted(value));
      case 7 -> attempt("System.arraycopy(" + value(declaredType(), members, scope, 0) + ", 0, " + value + ", 0, 1); see(1);");
      default -> "if (" + value + " instanceof Object[]) " + attempt(array + "[0] = "
          + value(choose.among(element.supertypes()), members, scope, choose.below(2)) + "; see(" + array + "[0] instanceof " + element + ");");
    };
  }

  /** These fail often, so only the exception's class is digested, which is cheap. */
  private String attempt(String code) {
    return "try { %1$s } catch (RuntimeException %2$s) { see(%2$s.getClass().getName().hashCode()); }\n".formatted(code, "failure" + names++);
  }
}
