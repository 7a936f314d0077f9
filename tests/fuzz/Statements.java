package fuzz;

import static fuzz.Type.*;

import fuzz.Scope.Role;
import java.util.List;
import java.util.StringJoiner;

/** Random Java statements. Every loop ends soon, whatever its inputs. */
final class Statements {
  private final Choices choose;
  private final Expressions expressions;
  private final TypeMerges merges;
  private int names;

  Statements(Choices choose, Expressions expressions, TypeMerges merges) {
    this.choose = choose;
    this.expressions = expressions;
    this.merges = merges;
  }

  /** `room` is how deep statements may still nest, and `loops` how deep loops may. */
  String sequence(Scope scope, int count, int room, int loops) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < count; i++) text.append(choose.part(() -> statement(scope, room, loops), () -> ""));
    return text.toString();
  }

  private String body(Scope scope, int room, int loops) { return sequence(scope, choose.between(1, 3), room - 1, loops); }
  private String block(Scope scope, int room, int loops) { return "{\n" + body(scope, room, loops) + "}\n"; }
  private String value(Type type, Scope scope) { return expressions.of(type, scope, choose.between(1, 2)); }
  private String name(String prefix) { return prefix + names++; }

  private String statement(Scope scope, int room, int loops) {
    int choice = room <= 0 ? 0 : choose.below(34);
    if (choice < 7) return simple(scope);
    if (choice < 14 && loops > 0) return choice < 9 && scope.loops() == 0 ? kernel(scope) : loop(scope, room, loops - 1);
    if (choice < 16) {
      return "if (" + value(BOOLEAN, scope) + ") " + block(scope, room, loops) + (choose.oneIn(2) ? "else " + block(scope, room, loops) : "");
    }
    if (choice < 19) return local(scope, room, loops);
    if (choice < 22) return tryBlock(scope, room, loops);
    if (choice < 23) return switchBlock(scope, room, loops);
    if (choice < 25) return merges.statement(scope);
    if (choice < 27) return mergedObjects(scope, room, loops);
    if (choice < 29) return rareEscape(scope, room, loops);
    if (choice < 31) return neighbours(scope);
    if (choice < 32 && scope.loops() == 0) return manyReceivers();
    if (choice < 33) return atomics(scope, room);
    return "synchronized (" + expressions.of(OBJECT, scope, choose.below(2)) + ") " + block(scope, room, loops);
  }

  private String simple(Scope scope) {
    Type type = choose.among(PRIMITIVES);
    int choice = choose.below(20);
    if (choice < 4) return "see(" + value(type, scope) + ");\n";
    if (choice < 6) return "if (" + value(BOOLEAN, scope) + ") " + jump(scope) + ";\n";
    if (choice < 9) type = choose.of(OBJECT, OBJECT, OBJECT, FUNCTION, choose.among(expressions.elements).array());
    String operator = NUMBERS.contains(type) ? choose.of(" = ", " = ", " += ", " -= ", type.isReal() ? " *= " : " ^= ") : " = ";
    return expressions.place(type, scope, 1) + operator + value(type, scope) + ";\n";
  }

  private String jump(Scope scope) {
    if (scope.loops() > 0 && !choose.oneIn(4)) return choose.of("break", "continue") + " loop" + choose.below(scope.loops());
    if (scope.result() != null && !choose.oneIn(3)) return "return " + value(scope.result(), scope);
    return "throw new Problem(" + expressions.leaf(INT, scope) + ")";
  }

  private String loop(Scope scope, int room, int loops) {
    String i = name("i"), label = "loop" + scope.loops() + ": ";
    Type element = choose.among(expressions.elements);
    String array = "(" + expressions.leaf(element.array(), scope) + ")";
    Scope inner = scope.inLoop().with(i, INT, Role.INDEX);
    if (choose.oneIn(8)) return longLoop(scope, array, room, loops);
    int shape = choose.below(12);
    if (shape == 0) return label + "for (" + element + " " + i + " : " + array + ") " + block(scope.inLoop().with(i, element, Role.VARIABLE), room, loops);
    if (shape == 1) return "{ int " + i + " = -1;\n" + label + "do { " + i + "++;\n" + body(inner, room, loops) + "} while (" + i + " < n % 8); }\n";
    if (shape == 2) {
      Type counter = choose.of(LONG, BYTE, CHAR, SHORT, FLOAT);
      return label + "for (" + counter + " " + i + " = 0; " + i + " < n % 8; " + i + "++) " + block(scope.inLoop().with(i, counter, Role.COUNTER), room, loops);
    }
    if (shape < 8) return label + header(i, choose.of("0", "0", "1", "(n & 3)"), choose.of(array + ".length", array + ".length - 1", "3", "6", "n % 8")) + block(inner, room, loops);
    // Any bounds, which may overflow the index. Fuel ends the loop, and hardly ever with tame inputs.
    String fuel = name("fuel"), edge = choose.of("Integer.MAX_VALUE - n", "Integer.MIN_VALUE + n");
    String header = shape == 8 ? header(i, edge + " - 4", edge)
                               : header(i, choose.of("0", "0", "n - 3", "n / 2", expressions.leaf(INT, scope)), choose.of("n", "n", "n + 1", array + ".length"));
    if (choose.oneIn(3)) header = header.replaceFirst(" [<>]=? ", " != ");
    if (choose.oneIn(4)) inner = inner.with(i, INT, Role.VARIABLE);
    return "{ int " + fuel + " = 14;\n" + label + header + "{ if (--" + fuel + " < 0) break;\n" + body(inner, room, loops) + "} }\n";
  }

  /** Counts in a long, perhaps across the edge of int, and derives an index from that. */
  private String longLoop(Scope scope, String array, int room, int loops) {
    String counter = name("w"), i = name("i");
    String base = choose.of("0L", "0L", "0L", "((long) (n >> 3) << 31)", "(Integer.MAX_VALUE - 3L)", "(Integer.MIN_VALUE + (1L << 20) - n % 8)");
    String header = header(counter, base, base + " + " + choose.of(array + ".length", "n % 8", "4")).replace("for (int", "for (long");
    String index = choose.of("(int) (%s - %s)", "(int) %s - (int) %s", "(int) ((%s - %s) * 2) / 2").formatted(counter, base);
    Scope inner = scope.inLoop().with(counter, LONG, Role.COUNTER).with(i, INT, Role.INDEX);
    return "loop" + scope.loops() + ": " + header + "{ final int " + i + " = " + index + ";\n"
        + (choose.oneIn(2) ? "see(java.util.Objects.checkIndex(" + choose.of("%s", "%s * 4 + n", "(long) (%2$s * n) << 1", "100 - %s").formatted(counter, i)
                             + ", " + choose.of("200L", "n * 50L + 50", "Long.MAX_VALUE") + "));\n" : "")
        + body(inner, room, loops) + "}\n";
  }

  /** Upwards or downwards between the bounds, with every spelling of the test. */
  private String header(String i, String low, String high) {
    int step = choose.of(1, 1, 1, 1, 2, 3);
    String clauses = choose.oneIn(3)
        ? choose.of("%3$s - 1; %1$s >= %2$s", "%3$s - 1; %1$s > %2$s - 1", "%3$s - 1; %2$s <= %1$s", "%3$s - 1; %1$s > %2$s") + "; %1$s -= " + step
        : choose.of("%2$s; %1$s < %3$s", "%2$s; %1$s < %3$s", "%2$s; %3$s > %1$s", "%2$s; %1$s <= %3$s - 1") + "; %1$s += " + step;
    return ("for (int %1$s = " + clauses + ") ").formatted(i, low, high);
  }

  /** A loop that could be vectorized, over arrays that may be the same, or one of the library's own. */
  private String kernel(Scope scope) {
    Type type = expressions.elements.get(choose.below(2));
    String i = name("i"), total = name("total");
    String a = choose.oneIn(4) ? "(" + expressions.leaf(type.array(), scope) + ")" : "wide" + type;
    String header = choose.oneIn(4) ? header(i, "2", a + ".length - 6")
        : "for (int %1$s = %2$s; %1$s %3$s.length - 6; %1$s++) ".formatted(i, choose.of("2", "(n & 3) + 2"), choose.of("< ", "< ", "<= ") + a);
    String term = "(" + type + ") " + lanes(type, a, i, scope, choose.between(1, 2));
    return switch (choose.below(10)) {
      case 0 -> "System.arraycopy(" + choose.of(a, "wide" + type) + ", " + choose.of("0", "n / 2") + ", " + a + ", " + choose.below(3) + ", n);\n";
      case 1 -> choose.of("Arrays.fill(" + a + ", 1, n, " + value(type, scope) + ");\n", "see(Arrays.equals(" + a + ", wide" + type + "));\n");
      case 2, 3, 4 -> "{ " + choose.of("int ", "long ", type + " ") + total + " = 1; " + header + total
          + (type.isReal() ? " += " : choose.of(" += ", " += ", " -= ", " *= ")) + term + ";\nsee(" + total + "); }\n";
      default -> header + "{\n" + element(a, i) + " = " + term + ";\n"
          + (choose.oneIn(4) ? element(a, i) + " += " + lanes(type, a, i, scope, 0) + ";\n" : "") + "}\n";
    };
  }

  private String element(String array, String i) { return array + "[" + choose.of(i, i, i, i, i + " + 1", i + " - 2", i + " + n") + "]"; }

  /** Arithmetic without branches, on elements near index `i`. */
  private String lanes(Type type, String array, String i, Scope scope, int depth) {
    return choose.part(() -> {
      if (depth == 0) {
        return choose.of(element(array, i), element(array, i), element("wide" + expressions.elements.get(choose.below(2)), i),
            array + "[n]", expressions.leaf(type, scope), expressions.literal(type), i);
      }
      String form = choose.of("(%s + %s)", "(%s + %s)", "(%s - %s)", "(%s * %s)", "Math.min(%s, %s)", "Math.max(%s, %s)", "Math.abs(%s)",
          "(- %s)", "((" + choose.among(NUMBERS) + ") %s)");
      String whole = type == LONG ? "(long) " : "(int) ";
      if (choose.oneIn(3)) {
        form = type.isReal() ? choose.of("Math.sqrt(%s)", "(%s / (" + type + ") %s)")
            : "(" + whole + "%s" + choose.of(choose.of(" & ", " | ", " ^ ") + whole + "%s", choose.of(" << ", " >> ", " >>> ") + choose.below(40)) + ")";
      }
      return form.formatted(lanes(type, array, i, scope, choose.below(depth)), lanes(type, array, i, scope, depth - 1));
    }, () -> array + "[" + i + "]");
  }

  /** Declares a value, or an object or array that is only used through its members until, rarely, it escapes. */
  private String local(Scope scope, int room, int loops) {
    String name = name("t");
    Type type = choose.among(PRIMITIVES);
    int choice = choose.below(5);
    if (choice == 0) {
      type = choose.of(type, type, OBJECT, FUNCTION);
      return "{ final " + type + " " + name + " = " + value(type, scope) + ";\n" + body(scope.with(name, type, Role.CONSTANT), room, loops) + "}\n";
    }
    String start = "final A " + name + " = new " + choose.of("A", "B") + "(" + value(INT, scope) + ");";
    List<String> members = List.of(name + "." + type.field(), name + "." + type.field());
    if (choice == 1) {
      start = "final " + type + "[] " + name + " = {" + value(type, scope) + ", " + type.zero() + "};";
      members = List.of(name + "[0]", name + "[1]");
    } else if (choice == 2) {
      start += " " + name + ".next = new A(n);";
      members = List.of(members.get(0), name + ".next." + type.field());
    }
    Scope inner = scope.with(members.get(0), type, Role.VARIABLE).with(members.get(1), type, Role.VARIABLE);
    String body = body(inner, room, loops);
    if (choice != 1 && choose.oneIn(2)) {
      body = "if (phase > " + choose.below(Probe.LAST_PHASE) + ") { see(Thread.holdsLock(" + name + ")); sharedA[0] = " + name + "; }\n" + body;
    }
    if (choose.oneIn(3)) body = "synchronized (" + name + ") {\n" + body + "}\n";
    return "{ " + start + "\n" + body + "see(" + members.get(0) + "); see(" + members.get(1) + "); }\n";
  }

  /** Two variables that merge new objects, an old one and null, and that later phases compare or change. */
  private String mergedObjects(Scope scope, int room, int loops) {
    String m = name("m"), other = name("m"), i = name("i");
    boolean isBox = choose.oneIn(3);
    String fresh = isBox ? "Integer.valueOf(%s)" : "new M(%s, n)", old = isBox ? "(Integer) (Object) sharedA.length" : "M.NONE";
    String read = isBox ? "%s.intValue()" : choose.of("%s.a", "(int) %s.b");
    StringBuilder text = new StringBuilder("{ " + (isBox ? "Integer " : "M ") + m + " = " + fresh.formatted("n") + ", " + other + " = " + choose.of(m, old, fresh.formatted(1)) + ";\n");
    for (int count = choose.between(1, 3); count > 0; count--) {
      String head = loops > 0 && choose.oneIn(3) ? "for (int " + i + " = 0; " + i + " < n % 4; " + i + "++)" : "if (" + choose.of("(n & 1) == 0", "n % 3 == 0", value(BOOLEAN, scope)) + ")";
      String source = choose.of(fresh.formatted("n"), fresh.formatted("n + 1"), fresh.formatted(m + " == null ? 0 : " + read.formatted(m) + " + 1"), other, old, "null");
      text.append(head + " { " + (choose.oneIn(5) ? other + " = " + m + "; " : "") + m + " = " + source + "; }\n");
      if (choose.oneIn(3)) text.append(choose.of(body(scope, room, 0), "M.NONE.a++;\n"));
    }
    String rarely = isBox ? "see(String.valueOf(" + m + ").length());" : choose.of("see(%1$s == M.NONE);", "see(%1$s == %2$s);", "%2$s.a++;").formatted(m, other);
    return text + "if (phase > " + choose.below(Probe.LAST_PHASE) + ") { " + rarely + " }\nsee(" + m + " == null ? -1 : " + read.formatted(m) + "); }\n";
  }

  /** Accesses to elements a few apart, some behind a branch. One may be out of bounds, after others have had their effect. */
  private String neighbours(Scope scope) {
    Type type = choose.among(expressions.elements);
    String array = name("array"), at = name("at");
    StringBuilder text = new StringBuilder("{ %s %s = %s; int %s = %s;\n".formatted(type.array(), array, expressions.leaf(type.array(), scope), at,
        choose.of("2", "n", "n / 2 + 1", "n * 5 & " + array + ".length - 1")));
    for (int count = choose.between(3, 5); count > 0; count--) {
      String element = array + "[" + at + " + " + choose.between(-1, 3) + "]";
      text.append(choose.oneIn(6) ? "if (n < 5) " : "").append(choose.oneIn(2) ? "see(" + element + ");\n" : element + " = " + expressions.leaf(type, scope) + ";\n");
    }
    return text + "}\n";
  }

  /** Atomic updates of an object that no other thread can see. */
  private String atomics(Scope scope, int room) {
    String cell = name("cell");
    StringBuilder text = new StringBuilder("{ var " + cell + " = new java.util.concurrent.atomic.Atomic" + choose.of("Integer", "Long") + "(n);\n");
    for (int count = choose.between(2, 4); count > 0; count--) {
      String update = choose.of("getAndAdd(", "getAndSet(", "compareAndSet(n, ", "compareAndSet(3, ", "compareAndSet(" + cell + ".get(), ");
      text.append("see(" + cell + "." + update + expressions.leaf(INT, scope) + "));\n").append(choose.oneIn(4) ? block(scope, room, 0) : "");
    }
    return text + "see(" + cell + ".get()); }\n";
  }

  /** One call site that meets up to a dozen classes, and more of them in later phases. */
  private String manyReceivers() {
    StringJoiner functions = new StringJoiner(", ", "{", "}");
    for (int count = choose.between(5, 12); count > 0; count--) {
      functions.add(("%1$s -> %1$s " + choose.of("+", "*", "^", ">>") + " " + count).formatted(name("p")));
    }
    return "{ I[] %1$s = %3$s; for (int %2$s = 0; %2$s < 4 + phase; %2$s++) see(%1$s[(%2$s + (n & 3)) %% %1$s.length].f(n)); }\n"
        .formatted(name("functions"), name("i"), functions);
  }

  /** An object, perhaps merged, that escapes now and then. What follows may or may not use it again. */
  private String rareEscape(Scope scope, int room, int loops) {
    String m = name("m"), other = name("m"), i = name("i");
    String repeat = "for (int %1$s = 0; %1$s < n %% 4; %1$s++) ".formatted(i);
    String before = choose.of("", "%1$s.a += 3;", "if ((n & 1) == 0) %1$s = new M(n + 1, n);", "if (n %% 3 == 0) %1$s = %2$s;",
        repeat.replace("%", "%%") + "%1$s = new M(%1$s.a + 1, n);");
    String escape = choose.of("M.kept = %1$s;", "M.kept = %1$s;", "M.kept = java.util.Objects.requireNonNullElse(%1$s, %2$s);");
    String within = choose.of("", "%1$s.a++;", "M.kept.a--; see(%1$s.a);", "see(M.kept == %1$s);", "see(M.kept == %2$s);");
    String after = choose.of("", "", "", "see(%1$s.a);", "see(M.kept == %1$s);", "%2$s.a++;");
    return ("{ M %1$s = new M(n, n), %2$s = " + choose.of("%1$s", "new M(1, n)") + "; " + before + "\n").formatted(m, other)
        + (loops > 0 && choose.oneIn(5) ? repeat : "") + "if (" + choose.of("n % 4 == 1", "n == 2", "n > 4") + ") { "
        + (escape + within).formatted(m, other) + "\n" + (choose.oneIn(2) ? body(scope, room, 0) : "")
        + choose.of("", "see(" + m + ".a);") + "}\n" + after.formatted(m, other) + " see(M.kept.a); }\n";
  }

  private String tryBlock(Scope scope, int room, int loops) {
    String e = name("e");
    String risk = choose.part(() -> switch (choose.below(12)) {
      case 0 -> "see(100 / (n - 1));\n";
      case 1 -> "see((" + expressions.leaf(INT.array(), scope) + ")[" + choose.of("n + 3", "n - 2") + "]);\n";
      case 2 -> "see(new int[n % 8 - 2]" + choose.of("", "[2]") + ".length);\n";
      case 3 -> "if (n == 2) throw new Problem(n);\n";
      default -> "";
    }, () -> "");
    String text = "try {\n" + body(scope, room, loops) + risk + "}\n";
    boolean catches = !choose.oneIn(4);
    if (catches) {
      text += "catch (" + choose.of("RuntimeException", "RuntimeException", "Problem", "IndexOutOfBoundsException | ArithmeticException",
          "NullPointerException") + " " + e + ") { " + (choose.oneIn(3) ? "see(1);" : "caught(" + e + ");") + "\n" + body(scope, 1, 0) + "}\n";
    }
    return !catches || choose.oneIn(5) ? text + "finally " + block(scope, 1, 0) : text;
  }

  private String switchBlock(Scope scope, int room, int loops) {
    int stride = choose.of(1, 1, 1000, 1 << 29), key = choose.between(-2, 1);
    StringBuilder text = new StringBuilder("switch (" + choose.of("n", value(INT, scope) + " % 6") + " * " + stride + ") {\n");
    for (int count = choose.between(2, 4); count > 0; count--, key += choose.between(1, 2)) {
      text.append(count == 1 && choose.oneIn(2) ? "default" : "case " + key * stride).append(":\n");
      text.append(sequence(scope, 1, room - 1, loops)).append(choose.oneIn(4) ? "" : "break;\n");
    }
    return text + "}\n";
  }
}
