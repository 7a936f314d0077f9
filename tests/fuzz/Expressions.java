package fuzz;

import static fuzz.Type.*;

import fuzz.Scope.Method;
import fuzz.Scope.Role;
import fuzz.Scope.Variable;
import java.util.List;
import java.util.StringJoiner;

/** Random Java expressions. With tame inputs few of them throw, so the optimizer speculates. */
final class Expressions {
  private final Choices choose;
  /** The element types of this program's arrays. */
  final List<Type> elements;
  private int lambdas;

  Expressions(Choices choose) {
    this.choose = choose;
    elements = List.of(INT, choose.among(NUMBERS), choose.among(PRIMITIVES));
  }

  String of(Type type, Scope scope, int depth) {
    return choose.part(() -> depth <= 0 ? leaf(type, scope) : compound(type, scope, depth - 1), type::zero);
  }

  /** Of several, the latest is the likeliest. Null if there is none. */
  String latest(List<Variable> variables) {
    if (variables.isEmpty()) return null;
    return variables.get(Math.max(choose.below(variables.size()), choose.below(variables.size()))).text();
  }

  String leaf(Type type, Scope scope) {
    String variable = latest(scope.where(known -> known.type().equals(type)));
    if (!type.isPrimitive()) return variable == null ? type.zero() : variable;
    if (choose.oneIn(5)) return literal(type);
    if (variable != null) return variable;
    return type == BOOLEAN ? "(" + leaf(INT, scope) + " > 3)" : type == INT ? literal(type) : cast(type, leaf(INT, scope));
  }

  String literal(Type type) {
    if (type == BOOLEAN) return choose.of("true", "false");
    if (type.isReal()) {
      double value = choose.real();
      return cast(type, Double.isFinite(value) ? "(" + value + ")" : "(" + (Double.isNaN(value) ? 0 : Math.signum(value)) + " / 0)");
    }
    if (type == LONG) return "(" + choose.integer(64) + "L)";
    return type == INT ? "(" + choose.integer(32) + ")" : cast(type, "" + choose.integer(32));
  }

  private static String cast(Type type, String value) { return "((" + type + ") " + value + ")"; }

  /** Something to assign to. */
  String place(Type type, Scope scope, int depth) {
    String variable = latest(scope.where(known -> known.type().equals(type) && known.role() == Role.VARIABLE));
    return variable != null && !choose.oneIn(3) ? variable : memory(type, scope, depth);
  }

  private String memory(Type type, Scope scope, int depth) {
    if ((type == OBJECT || elements.contains(type)) && !choose.oneIn(3)) {
      String array = leaf(type.array(), scope);
      return "(" + array + ")[" + index(array, scope, depth) + "]";
    }
    if (type.isArray()) return "shared" + type.element();
    String object = of(OBJECT, scope, choose.oneIn(4) ? depth : 0);
    return object + "." + (type == OBJECT ? "next" : type == FUNCTION ? "function" : type.field());
  }

  String index(String array, Scope scope, int depth) {
    String counter = latest(scope.where(known -> known.role() == Role.INDEX));
    if (counter != null && choose.oneIn(6)) return choose.of("%s * 2", "(%s << 1) + 1", "%s * n", "7 - %s", "n - %s * -1", "(int) (%s * 2L)").formatted(counter);
    if (counter != null && !choose.oneIn(4))
      return counter + choose.of("", "", "", "", " + 1", " + 1", " - 1", " + n", " >> 1", " & 3");
    return switch (choose.below(8)) {
      case 0, 1 -> "" + choose.below(Probe.LENGTH);
      case 2, 3 -> "n";
      case 4 -> "(" + of(INT, scope, depth) + " >>> 1) % " + array + ".length";
      case 5 -> array + ".length - " + choose.of("1", "n");
      default -> of(INT, scope, depth) + choose.of(" & 7", " & 7", " >>> 29");
    };
  }

  private String compound(Type type, Scope scope, int depth) {
    int choice = choose.below(20);
    if (choice < 2) return "(" + of(BOOLEAN, scope, depth) + " ? " + of(type, scope, depth) + " : " + of(type, scope, depth) + ")";
    if (choice < 5) return call(type, scope, depth);
    if (choice < 9 && type != FUNCTION) return memory(type, scope, depth);
    if (choice == 9 && type.isPrimitive()) return "(" + place(type, scope, 0) + " = " + of(type, scope, depth) + ")";
    if (type == BOOLEAN) return condition(scope, depth);
    if (!type.isPrimitive()) return reference(type, scope, depth);
    if (choice < 12) return cast(type, of(choose.among(NUMBERS), scope, depth));
    if (choice < 14) return cast(type, library(type, scope, depth));
    return cast(type, arithmetic(type, scope, depth));
  }

  private String call(Type type, Scope scope, int depth) {
    List<Method> methods = scope.methods().stream()
        .filter(method -> method.result().equals(type) && (!method.hasLoops() || scope.loops() == 0)).toList();
    if (!methods.isEmpty() && !choose.oneIn(3)) return call(choose.among(methods), scope, depth);
    if (!scope.dispatches() || !NUMBERS.contains(type)) return leaf(type, scope);
    String receiver = choose.oneIn(3) ? of(FUNCTION, scope, depth) + choose.of(".f(", ".f(", ".twice(")
                                      : of(OBJECT, scope, depth) + choose.of(".f(", ".g(", ".h(");
    return cast(type, receiver + of(INT, scope, depth) + ")");
  }

  /** Every method's first parameter is `n`, which is a valid index while the inputs are tame. */
  String call(Method method, Scope scope, int depth) {
    StringJoiner text = new StringJoiner(", ", method.name() + "(", ")");
    text.add(choose.oneIn(4) ? "" + choose.between(1, 6) : "n");
    for (Type parameter : method.parameters()) text.add(of(parameter, scope, choose.oneIn(3) ? depth : 0));
    return text.toString();
  }

  private String arithmetic(Type type, Scope scope, int depth) {
    String left = of(type, scope, depth), right = choose.oneIn(3) ? literal(type) : of(type, scope, depth);
    if (choose.oneIn(10)) return "(" + (type.isReal() ? "-" : choose.of("-", "~")) + left + ")";
    if (type.isReal()) return "(" + left + choose.of(" + ", " + ", " - ", " - ", " * ", " * ", " / ", " % 7 + ") + right + ")";
    int distance = choose.below(66);
    return "(" + switch (choose.below(12)) {
      case 0, 1 -> left + choose.of(" / ", " % ") + choose.of("n", "(" + right + " | 1)", "" + (1L << distance % 31), "-1", "7", "-10");
      case 5 -> "Math." + choose.of("floorDiv(", "floorMod(") + left + ", " + choose.of("n", "(" + right + " | 1)", "" + (1L << distance % 31), "-1", "7") + ")";
      case 2 -> left + choose.of(" << ", " >> ", " >>> ") + distance;
      case 3 -> left + " << " + distance + " | " + left + " >>> " + choose.of(-distance, 32 - distance, 64 - distance);
      case 4 -> left + " + " + right + " - " + left;
      default -> left + choose.of(" + ", " + ", " - ", " * ", " & ", " & ", " | ", " ^ ", " << ", " >> ", " >>> ") + right;
    } + ")";
  }

  private String library(Type type, Scope scope, int depth) {
    String form;
    if (type.isReal()) {
      form = choose.of("Math.min(%s, %s)", "Math.max(%s, %s)", "Math.abs(%s)", "Math.sqrt(%s)", "Math.floor(%s)",
          "Math.ceil(%s)", "Math.rint(%s)", "Math.round(%s)", "Math.signum(%s)", "Double.compare(%s, %s)");
    } else if (choose.oneIn(3)) {
      form = choose.of("opaque((int) %s)", "opaque((int) %s)", "Integer.valueOf((int) %s).intValue()", "Long.valueOf(%s).hashCode()",
          "Objects.checkIndex(n, 8) + %s", "\"fuzzing \\u20ac\".charAt(n) + %s", "\"latin one\".charAt((int) %s & 7)",
          "Math.multiplyHigh(%s, %s)", "Math.floorMod(%s, n)", "Math.addExact(n, (short) %s)", "new R((int) %s, %s).sum()",
          "Float.floatToIntBits(%s)", "(" + leaf(choose.among(elements).array(), scope) + ").length");
    } else {
      form = choose.of("Math.min(%s, %s)", "Math.max(%s, %s)", "Math.abs(%s)", "BOX.bitCount(%s)", "BOX.numberOfLeadingZeros(%s)",
          "BOX.numberOfTrailingZeros(%s)", "BOX.reverseBytes(%s)", "BOX.rotateLeft(%s, (int) %s)", "BOX.rotateRight(%s, (int) %s)",
          "BOX.compareUnsigned(%s, %s)", "BOX.compare(%s, %s)", "BOX.signum(%s)").replace("BOX", type == LONG ? "Long" : "Integer");
    }
    return "(" + form.formatted(of(type, scope, depth), of(type, scope, depth)) + ")";
  }

  private String condition(Scope scope, int depth) {
    String relation = choose.of(" < ", " <= ", " > ", " >= ", " == ", " != "), same = choose.of(" == ", " != ");
    Type type = choose.among(NUMBERS);
    return "(" + switch (choose.below(16)) {
      case 0, 1 -> of(BOOLEAN, scope, depth) + choose.of(" && ", " || ", " ^ ", " && !") + of(BOOLEAN, scope, depth);
      case 2 -> "phase" + relation + choose.below(Probe.LAST_PHASE);
      case 3 -> of(OBJECT, scope, depth) + same + choose.of("null", leaf(OBJECT, scope));
      case 4 -> "(Object) " + of(choose.of(OBJECT, FUNCTION), scope, depth) + " instanceof " + choose.of("A", "B", "C", "Late", "I", "Mark");
      case 5 -> "(Object) " + of(OBJECT, scope, depth) + ".getClass()" + same + choose.of("A", "B", "C") + ".class";
      case 6, 7 -> leaf(INT, scope) + relation + "(" + leaf(choose.among(elements).array(), scope) + ").length";
      case 8, 9 -> leaf(INT, scope) + relation + choose.of("n", "0", "-1", "7", leaf(INT, scope));
      default -> of(type, scope, depth) + relation + of(type, scope, depth);
    } + ")";
  }

  String reference(Type type, Scope scope, int depth) {
    if (type.isArray()) {
      if (choose.oneIn(3)) return "(" + leaf(type, scope) + ").clone()";
      return "(new " + type.element() + "[" + choose.of("8", "n % 16 + 7", "(" + of(INT, scope, depth) + " & 3) + 8") + "])";
    }
    if (type == FUNCTION && choose.oneIn(3) && scope.dispatches()) {
      String parameter = "p" + lambdas++;
      return "((I) " + parameter + " -> " + of(INT, scope.inLambda().with(parameter, INT, Role.CONSTANT), depth + 1) + ")";
    }
    String argument = of(INT, scope, depth);
    return switch (choose.below(8)) {
      case 0 -> "(phase > " + choose.below(Probe.LAST_PHASE) + " ? Late.make(" + argument + ") : " + leaf(OBJECT, scope) + ")";
      case 1 -> "((A) (" + choose.of("A", "A", "A", "B") + ") (Object) " + of(choose.of(OBJECT, OBJECT, FUNCTION), scope, depth) + ")";
      default -> "((A) new " + choose.of("A", "B", "C") + "(" + argument + "))";
    };
  }
}
