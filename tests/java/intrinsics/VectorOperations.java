// Each operation of the Vector API, for each lane type and size, against a model that takes one lane
// at a time. Only constant species and operators become instructions, so each case gets a copy of the
// class Kernel. A seeded sample of the cases runs, or with an argument N, one in N of them.
// options: --add-modules=jdk.incubator.vector -XX:+IgnoreUnrecognizedVMOptions -XX:+EagerOptimizer -XX:-BackgroundCompilation
// skip: int template nocaches warm (only the optimizer knows vectors)
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.math.BigInteger;
import java.util.*;
import jdk.incubator.vector.*;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorOperators.*;

@SuppressWarnings({"unchecked", "rawtypes"})
public class VectorOperations {
  static final int UNARY = 0, BINARY = 1, WITH_SCALAR = 2, WITH_CONSTANT = 3, TERNARY = 4, COMPARE = 5,
      REDUCE = 6, CAST = 7, ZERO_EXTEND = 8, REINTERPRET = 9, MASK_CAST = 10, MASK_LOGIC = 11,
      MASK_COUNTS = 12, MASK_FROM_LONG = 13, IN_RANGE = 14, REARRANGE = 15, SELECT_FROM = 16, SLICE = 17,
      ADD_INDEX = 18, LANES = 19, MASKED_MEMORY = 20;
  static final int CONSTANT = 3;
  static final double[] EDGES = {0.0, -0.0, Double.NaN, 1 / 0.0, -1 / 0.0, 0x1p31, -0x1p63, 0x1p63, 1e300};
  static final Random RANDOM = new Random(15);

  record Case(int form, VectorSpecies species, Operator operator, boolean masked, VectorSpecies target) {}

  /** Arrays of twice as many elements as there are lanes. The vectors start at index 1. */
  record Inputs(Object a, Object b, Object c, boolean[] mask, int[] indices, int number) {}

  interface Runner {
    /** The result's lanes, or some numbers, in an array of any type. */
    Object run(Inputs in);
  }

  static Case next;

  static final class Kernel implements Runner {
    static final int FORM = next.form;
    static final VectorSpecies S = next.species, TARGET = next.target;
    static final Operator OP = next.operator;
    static final boolean MASKED = next.masked;

    public Object run(Inputs in) {
      Vector a = S.fromArray(in.a, 1), b = S.fromArray(in.b, 1);
      VectorMask m = VectorMask.fromArray(S, in.mask, 1);
      int n = in.number;
      switch (FORM) {
        case UNARY: return (MASKED ? a.lanewise((Unary) OP, m) : a.lanewise((Unary) OP)).toArray();
        case BINARY: return (MASKED ? a.lanewise((Binary) OP, b, m) : a.lanewise((Binary) OP, b)).toArray();
        case WITH_SCALAR: return (MASKED ? a.lanewise((Binary) OP, n, m) : a.lanewise((Binary) OP, n)).toArray();
        case WITH_CONSTANT: return a.lanewise((Binary) OP, MASKED ? 0 : CONSTANT).toArray();
        case TERNARY: {
          Vector c = S.fromArray(in.c, 1);
          return (MASKED ? a.lanewise((Ternary) OP, b, c, m) : a.lanewise((Ternary) OP, b, c)).toArray();
        }
        case COMPARE: {
          VectorMask holds = MASKED ? a.compare((Comparison) OP, b, m) : a.compare((Comparison) OP, b);
          return new Object[] {holds.toArray(), a.blend(b, holds).toArray(), new int[] {holds.trueCount()}};
        }
        case REDUCE:
          return new long[] {MASKED ? a.reduceLanesToLong((Associative) OP, m) : a.reduceLanesToLong((Associative) OP)};
        case CAST: return a.castShape(TARGET, 0).toArray();
        case ZERO_EXTEND: return a.convertShape((Conversion) OP, TARGET, 0).toArray();
        case REINTERPRET: return a.reinterpretShape(TARGET, 0).reinterpretAsBytes().toArray();
        case MASK_CAST: return m.cast(TARGET).toVector().toArray();
        case MASK_LOGIC: return m.not().or(a.lt(b)).andNot(a.eq(b)).toArray();
        case MASK_COUNTS:
          return new long[] {m.trueCount(), m.firstTrue(), m.lastTrue(), m.toLong(), m.anyTrue() ? 1 : 0,
              m.allTrue() ? 1 : 0, m.laneIsSet(n & S.length() - 1) ? 1 : 0};
        case MASK_FROM_LONG: return VectorMask.fromLong(S, n * 0x9e3779b97f4a7c15L).toArray();
        case IN_RANGE: return m.indexInRange(n, S.length()).toArray();
        case REARRANGE: {
          VectorShuffle order = VectorShuffle.fromArray(S, in.indices, 1);
          return (MASKED ? a.rearrange(order, m) : a.rearrange(order)).toArray();
        }
        case SELECT_FROM: return b.lanewise(VectorOperators.AND, S.length() - 1).selectFrom(a).toArray();
        case SLICE: return a.slice(n & S.length() - 1, b).toArray();
        case ADD_INDEX: return a.addIndex(1).toArray();
        case LANES: return moveLane(a, b, S.length() - 1).toArray();
        default: return copyMasked(in.a, n & S.length() - 1, m);
      }
    }

    static Vector moveLane(Vector a, Vector b, int from) {
      if (a instanceof ByteVector v) return v.withLane(0, ((ByteVector) b).lane(from));
      if (a instanceof ShortVector v) return v.withLane(0, ((ShortVector) b).lane(from));
      if (a instanceof IntVector v) return v.withLane(0, ((IntVector) b).lane(from));
      if (a instanceof LongVector v) return v.withLane(0, ((LongVector) b).lane(from));
      if (a instanceof FloatVector v) return v.withLane(0, ((FloatVector) b).lane(from));
      return ((DoubleVector) a).withLane(0, ((DoubleVector) b).lane(from));
    }

    // The vector hangs over the ends of both arrays.
    static Object copyMasked(Object from, int over, VectorMask m) {
      int start = S.length() + over;
      Object to = Array.newInstance(S.elementType(), S.length() - over);
      m = m.indexInRange(start, 2 * S.length());
      if (from instanceof byte[] x) ByteVector.fromArray(S, x, start, m).intoArray((byte[]) to, 0, m);
      if (from instanceof short[] x) ShortVector.fromArray(S, x, start, m).intoArray((short[]) to, 0, m);
      if (from instanceof int[] x) IntVector.fromArray(S, x, start, m).intoArray((int[]) to, 0, m);
      if (from instanceof long[] x) LongVector.fromArray(S, x, start, m).intoArray((long[]) to, 0, m);
      if (from instanceof float[] x) FloatVector.fromArray(S, x, start, m).intoArray((float[]) to, 0, m);
      if (from instanceof double[] x) DoubleVector.fromArray(S, x, start, m).intoArray((double[]) to, 0, m);
      return to;
    }
  }

  // The model. A lane is a Long or a Double.

  static boolean isFloating(VectorSpecies s) { return s.elementType() == float.class || s.elementType() == double.class; }

  static Number cast(Number value, VectorSpecies s) {
    if (s.elementType() == float.class) return (double) value.floatValue();
    if (s.elementType() == double.class) return value.doubleValue();
    int unused = 64 - s.elementSize();
    return (unused == 0 ? value.longValue() : (long) value.intValue()) << unused >> unused;
  }

  static List<Number> numbersIn(Object array) {
    List<Number> numbers = new ArrayList<>();
    for (int i = 0; i < Array.getLength(array); i++) {
      Object element = Array.get(array, i);
      if (element instanceof Boolean flag) numbers.add(flag ? 1L : 0L);
      else if (element instanceof Float || element instanceof Double) numbers.add(((Number) element).doubleValue());
      else if (element instanceof Number number) numbers.add(number.longValue());
      else numbers.addAll(numbersIn(element));
    }
    return numbers;
  }

  static Number ofFloats(String name, VectorSpecies s, double a, double b, double c) {
    return switch (name) {
      case "ABS" -> Math.abs(a);
      case "NEG" -> -a;
      case "SQRT" -> Math.sqrt(a);
      case "ADD" -> a + b;
      case "SUB" -> a - b;
      case "MUL" -> a * b;
      case "DIV" -> a / b;
      case "MIN" -> Math.min(a, b);
      case "MAX" -> Math.max(a, b);
      case "FMA" -> s.elementSize() == 32 ? Math.fma((float) a, (float) b, (float) c) : Math.fma(a, b, c);
      case "EQ" -> a == b ? 1.0 : 0.0;
      case "NE" -> a != b ? 1.0 : 0.0;
      case "LT" -> a < b ? 1.0 : 0.0;
      case "LE" -> a <= b ? 1.0 : 0.0;
      case "GT" -> a > b ? 1.0 : 0.0;
      case "GE" -> a >= b ? 1.0 : 0.0;
      default -> null;
    };
  }

  static Long ofIntegers(String name, int bits, long a, long b, long c) {
    long all = -1L >>> -bits, x = a & all, y = b & all;
    int distance = (int) b & bits - 1, order = Long.compareUnsigned(x, y);
    BigInteger most = BigInteger.valueOf(all >>> 1);
    return switch (name.replace("UNSIGNED_", "U")) {
      case "ABS" -> Math.abs(a);
      case "NEG" -> -a;
      case "NOT" -> ~a;
      case "ZOMO" -> a == 0 ? 0L : -1L;
      case "BIT_COUNT" -> (long) Long.bitCount(x);
      case "LEADING_ZEROS_COUNT" -> Long.numberOfLeadingZeros(x) - 64L + bits;
      case "TRAILING_ZEROS_COUNT" -> (long) Math.min(Long.numberOfTrailingZeros(x), bits);
      case "REVERSE" -> Long.reverse(a) >> -bits;
      case "REVERSE_BYTES" -> Long.reverseBytes(a) >> -bits;
      case "ADD" -> a + b;
      case "SUB" -> a - b;
      case "MUL" -> a * b;
      case "MIN" -> Math.min(a, b);
      case "MAX" -> Math.max(a, b);
      case "UMIN" -> order < 0 ? a : b;
      case "UMAX" -> order > 0 ? a : b;
      case "SADD" -> BigInteger.valueOf(a).add(BigInteger.valueOf(b)).min(most).max(most.not()).longValue();
      case "SSUB" -> BigInteger.valueOf(a).subtract(BigInteger.valueOf(b)).min(most).max(most.not()).longValue();
      case "SUADD" -> Long.compareUnsigned(x + y & all, x) < 0 ? all : x + y;
      case "SUSUB" -> order < 0 ? 0 : x - y;
      case "AND" -> a & b;
      case "AND_NOT" -> a & ~b;
      case "OR" -> a | b;
      case "XOR" -> a ^ b;
      case "LSHL" -> a << distance;
      case "ASHR" -> a >> distance;
      case "LSHR" -> x >>> distance;
      case "ROL" -> x << distance | x >>> (-distance & bits - 1);
      case "ROR" -> x >>> distance | x << (-distance & bits - 1);
      case "BITWISE_BLEND" -> a & ~c | b & c;
      case "EQ" -> a == b ? 1L : 0L;
      case "NE" -> a != b ? 1L : 0L;
      case "LT" -> a < b ? 1L : 0L;
      case "LE" -> a <= b ? 1L : 0L;
      case "GT" -> a > b ? 1L : 0L;
      case "GE" -> a >= b ? 1L : 0L;
      case "ULT" -> order < 0 ? 1L : 0L;
      case "ULE" -> order <= 0 ? 1L : 0L;
      case "UGT" -> order > 0 ? 1L : 0L;
      case "UGE" -> order >= 0 ? 1L : 0L;
      default -> null;
    };
  }

  /** Null if there is no model of it. */
  static Number apply(Operator operator, VectorSpecies s, Number a, Number b, Number c) {
    Number result = isFloating(s)
        ? ofFloats(operator.name(), s, a.doubleValue(), b.doubleValue(), c.doubleValue())
        : ofIntegers(operator.name(), s.elementSize(), a.longValue(), b.longValue(), c.longValue());
    return result == null ? null : cast(result, s);
  }

  static boolean holds(Operator test, VectorSpecies s, Number a, Number b) { return apply(test, s, a, b, 0).intValue() != 0; }

  static List<Number> expected(Case t, Inputs in) {
    VectorSpecies s = t.species;
    int count = s.length(), n = in.number, within = n & count - 1;
    List<Number> wholeA = numbersIn(in.a), a = wholeA.subList(1, 1 + count), b = numbersIn(in.b).subList(1, 1 + count),
        c = numbersIn(in.c).subList(1, 1 + count), lanes = new ArrayList<>(), blended = new ArrayList<>();
    Number zero = cast(0, s), total = null;
    long bits = 0, matches = 0;
    for (int i = 0; i < count; i++) {
      boolean isSet = in.mask[i + 1], runs = isSet || !t.masked;
      Number x = a.get(i), y = b.get(i);
      bits |= (isSet ? 1L : 0L) << i;
      switch (t.form) {
        case UNARY, BINARY, TERNARY -> lanes.add(runs ? apply(t.operator, s, x, y, c.get(i)) : x);
        case WITH_SCALAR -> lanes.add(runs ? apply(t.operator, s, x, n, 0) : x);
        case WITH_CONSTANT -> lanes.add(apply(t.operator, s, x, t.masked ? 0 : CONSTANT, 0));
        case COMPARE -> {
          boolean passes = runs && holds(t.operator, s, x, y);
          lanes.add(passes ? 1L : 0L);
          blended.add(passes ? y : x);
          matches += passes ? 1 : 0;
        }
        case REDUCE -> total = !runs ? total : total == null ? x : apply(t.operator, s, total, x, 0);
        case CAST -> lanes.add(cast(x, t.target));
        case ZERO_EXTEND -> lanes.add(x.longValue() & -1L >>> -s.elementSize());
        case REINTERPRET -> {
          long raw = !isFloating(s) ? x.longValue()
              : s.elementSize() == 32 ? Float.floatToIntBits(x.floatValue()) : Double.doubleToLongBits(x.doubleValue());
          for (int shift = 0; shift < s.elementSize(); shift += 8) lanes.add((long) (byte) (raw >> shift));
        }
        case MASK_CAST -> lanes.add(cast(isSet ? -1 : 0, t.target));
        case MASK_LOGIC -> lanes.add((!isSet || holds(VectorOperators.LT, s, x, y)) && !holds(VectorOperators.EQ, s, x, y) ? 1L : 0L);
        case MASK_FROM_LONG -> lanes.add(n * 0x9e3779b97f4a7c15L >>> i & 1);
        case IN_RANGE -> lanes.add(isSet && n + i >= 0 && n + i < count ? 1L : 0L);
        case REARRANGE -> lanes.add(runs ? a.get(in.indices[i + 1]) : zero);
        case SELECT_FROM -> lanes.add(a.get(y.intValue() & count - 1));
        case SLICE -> lanes.add(i + within < count ? a.get(i + within) : b.get(i + within - count));
        case ADD_INDEX -> lanes.add(apply(VectorOperators.ADD, s, x, i, 0));
        case LANES -> lanes.add(i == 0 ? b.get(count - 1) : x);
        case MASKED_MEMORY -> { if (i + within < count) lanes.add(isSet ? wholeA.get(count + within + i) : zero); }
        default -> {}
      }
    }
    if (t.form == REDUCE) return List.of(total.longValue());
    if (t.form == COMPARE) blended.add(matches);
    lanes.addAll(blended);
    if (t.form == MASK_COUNTS) {
      return numbersIn(new long[] {Long.bitCount(bits), Math.min(Long.numberOfTrailingZeros(bits), count),
          63 - Long.numberOfLeadingZeros(bits), bits, bits != 0 ? 1 : 0, Long.bitCount(bits) == count ? 1 : 0, bits >>> within & 1});
    }
    if (t.form < CAST || t.form > REINTERPRET) return lanes;
    int length = t.form == REINTERPRET ? t.target.vectorByteSize() : t.target.length();
    while (lanes.size() < length) lanes.add(t.form == REINTERPRET ? (Number) 0L : cast(0, t.target));
    return lanes.subList(0, length);
  }

  // Floats are reduced in no fixed order, so there they are such that any order is exact.
  static Object anyArray(Case t) {
    VectorSpecies s = t.species;
    Object array = Array.newInstance(s.elementType(), 2 * s.length());
    for (int i = 0; i < 2 * s.length(); i++) {
      long whole = switch (RANDOM.nextInt(4)) {
        case 0 -> RANDOM.nextInt(5) - 2;
        case 1 -> (1L << s.elementSize() - 1) - RANDOM.nextInt(2);
        default -> RANDOM.nextLong();
      };
      double real = t.form == REDUCE ? 1 << RANDOM.nextInt(2)
          : RANDOM.nextInt(3) == 0 ? EDGES[RANDOM.nextInt(EDGES.length)] : (whole >> RANDOM.nextInt(64)) / 4.0;
      if (array instanceof byte[] x) x[i] = (byte) whole;
      if (array instanceof short[] x) x[i] = (short) whole;
      if (array instanceof int[] x) x[i] = (int) whole;
      if (array instanceof long[] x) x[i] = whole;
      if (array instanceof float[] x) x[i] = (float) real;
      if (array instanceof double[] x) x[i] = real;
    }
    return array;
  }

  static Inputs anyInputs(Case t) {
    int count = t.species.length(), density = RANDOM.nextInt(5);
    boolean[] mask = new boolean[2 * count];
    for (int i = 0; i < mask.length; i++) mask[i] = RANDOM.nextInt(4) < density;
    mask[1 + RANDOM.nextInt(count)] |= t.form == REDUCE;
    return new Inputs(anyArray(t), anyArray(t), anyArray(t), mask, RANDOM.ints(2 * count, 0, count).toArray(),
        RANDOM.nextInt(2 * count + 8) - count - 4);
  }

  static List<Case> allCases() throws IllegalAccessException {
    List<VectorSpecies> species = new ArrayList<>();
    for (Class lane : List.of(byte.class, short.class, int.class, long.class, float.class, double.class)) {
      for (int bits = 64; bits <= 512; bits *= 2) species.add(VectorSpecies.of(lane, VectorShape.forBitSize(bits)));
    }
    List<Case> cases = new ArrayList<>();
    for (VectorSpecies s : species) {
      for (Field field : VectorOperators.class.getFields()) {
        Operator operator = (Operator) field.get(null);
        // The Java code of JDK 17 fails for some of these.
        if (operator instanceof Conversion conversion && Runtime.version().feature() > 17) {
          for (VectorSpecies target : species) {
            if (field.getName().startsWith("ZERO_EXTEND") && conversion.domainType() == s.elementType()
                && conversion.rangeType() == target.elementType()) cases.add(new Case(ZERO_EXTEND, s, operator, false, target));
          }
        }
        if (apply(operator, s, 0, 0, 0) == null) continue;
        boolean reduces = operator instanceof Associative && !operator.name().matches("S?U.*");
        for (int form = UNARY; form <= REDUCE; form++) {
          boolean fits = switch (form) {
            case UNARY -> operator instanceof Unary;
            case TERNARY -> operator instanceof Ternary;
            case COMPARE -> operator instanceof Comparison;
            case REDUCE -> reduces;
            default -> operator instanceof Binary;
          };
          for (int masked = 0; fits && masked < 2; masked++) cases.add(new Case(form, s, operator, masked == 1, null));
        }
      }
      for (VectorSpecies target : species) {
        cases.add(new Case(CAST, s, null, false, target));
        if (target.elementType() == int.class) cases.add(new Case(REINTERPRET, s, null, false, target));
        if (target.length() == s.length() && !isFloating(target)) cases.add(new Case(MASK_CAST, s, null, false, target));
      }
      for (int form = MASK_LOGIC; form <= MASKED_MEMORY; form++) {
        if (form != SELECT_FROM || !isFloating(s)) cases.add(new Case(form, s, null, false, null));
      }
      cases.add(new Case(REARRANGE, s, null, true, null));
    }
    return cases;
  }

  public static void main(String[] args) throws Throwable {
    byte[] kernel = VectorOperations.class.getResourceAsStream("VectorOperations$Kernel.class").readAllBytes();
    List<Case> cases = allCases();
    Collections.shuffle(cases, RANDOM);
    int count = args.length > 0 ? cases.size() / Integer.parseInt(args[0]) : Boolean.getBoolean("test.stressed") ? 2 : 80;
    for (Case t : cases.subList(0, count)) {
      next = t;
      Runner runner = (Runner) MethodHandles.lookup().defineHiddenClass(kernel, true, MethodHandles.Lookup.ClassOption.NESTMATE)
          .lookupClass().getDeclaredConstructor().newInstance();
      List<Inputs> inputs = new ArrayList<>();
      for (int i = 0; i < 8; i++) inputs.add(anyInputs(t));
      for (int call = 0; call < Check.scaled(200); call++) runner.run(inputs.get(call % inputs.size()));
      for (Inputs in : inputs) {
        List<Number> wanted = expected(t, in), found = numbersIn(runner.run(in));
        if (!wanted.equals(found)) throw new AssertionError(t + " of " + numbersIn(in.a) + " and " + numbersIn(in.b) + " gives " + found + ", not " + wanted);
      }
    }
  }
}
