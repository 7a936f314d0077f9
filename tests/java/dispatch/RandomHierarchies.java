// In random hierarchies over two packages, virtual and interface calls agree with JVMS 5.4.5 and
// 5.4.6, errors included.
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.ToIntFunction;
import jdk.internal.org.objectweb.asm.Opcodes;

public class RandomHierarchies implements Opcodes {
  static final int ABSENT = -1;

  /** A class or interface that may declare `int m()`, which returns its number. */
  static class Node {
    String name;
    int number, access = ABSENT;
    boolean isInterface;
    Node parent;
    final Set<Node> supertypes = new HashSet<>();
    Class<?> loaded;

    boolean has(int flag) { return access != ABSENT && (access & flag) != 0; }
    boolean samePackage(Node other) { return name.charAt(0) == other.name.charAt(0); }

    boolean overrides(Node declarer) {
      if (access == ABSENT || has(ACC_PRIVATE)) return false;
      if (declarer.has(ACC_PUBLIC | ACC_PROTECTED) || samePackage(declarer)) return true;
      for (Node between = parent; between != null && between != declarer; between = between.parent) {
        if (between.overrides(declarer) && overrides(between)) return true;
      }
      return false;
    }

    /** The number of the selected method, or the class of the error. */
    Object call(Node declarer) {
      for (Node type = this; type != null; type = type.parent) {
        if (!type.overrides(declarer)) continue;
        if (declarer.isInterface && !type.has(ACC_PUBLIC)) return IllegalAccessError.class;
        return type.has(ACC_ABSTRACT) ? AbstractMethodError.class : type.number;
      }
      List<Node> candidates = new ArrayList<>(supertypes);
      candidates.removeIf(type -> !type.isInterface || type.access == ABSENT);
      for (Node type : List.copyOf(candidates)) candidates.removeAll(type.supertypes);
      candidates.removeIf(type -> type.has(ACC_ABSTRACT));
      if (candidates.size() == 1) return candidates.get(0).number;
      return candidates.isEmpty() ? AbstractMethodError.class : IncompatibleClassChangeError.class;
    }
  }

  static class Loader extends ClassLoader {
    Class<?> define(ClassBuilder builder) {
      byte[] bytes = builder.bytes();
      return defineClass(null, bytes, 0, bytes.length);
    }
  }

  static Node addNode(List<Node> nodes, boolean isInterface, boolean onlyPublic, Random random, Loader loader) {
    Node node = new Node();
    node.number = nodes.size();
    node.name = (random.nextBoolean() ? "p/T" : "q/T") + node.number;
    node.isInterface = isInterface;
    List<String> interfaces = new ArrayList<>();
    for (Node earlier : nodes) {
      if (earlier.isInterface && random.nextInt(4) == 0) {
        interfaces.add(earlier.name);
        node.supertypes.add(earlier);
      } else if (!earlier.isInterface && random.nextBoolean()) {
        node.parent = earlier;
      }
    }
    if (node.parent != null) node.supertypes.add(node.parent);
    for (Node direct : List.copyOf(node.supertypes)) node.supertypes.addAll(direct.supertypes);

    String[] names = interfaces.toArray(String[]::new);
    ClassBuilder builder = isInterface ? ClassBuilder.ofInterface(node.name, names)
        : new ClassBuilder(node.name, node.parent == null ? "java/lang/Object" : node.parent.name, names);
    int[] choices = {ABSENT, ACC_PUBLIC, ACC_PUBLIC, ACC_PUBLIC | ACC_ABSTRACT, ABSENT, ABSENT, 0, 0};
    node.access = choices[random.nextInt(isInterface ? 4 : onlyPublic ? 6 : choices.length)];
    if (node.has(ACC_ABSTRACT)) builder.method(node.access, "m", "()I", code -> {});
    else if (node.access != ABSENT) builder.constant(node.access, "m", node.number);
    node.loaded = loader.define(builder);
    nodes.add(node);
    return node;
  }

  @SuppressWarnings("unchecked")
  static ToIntFunction<Object> siteFor(Node declarer, Loader loader) throws Exception {
    ClassBuilder builder = new ClassBuilder(declarer.name + "Caller", "java/lang/Object", "java/util/function/ToIntFunction");
    builder.method(ACC_PUBLIC, "applyAsInt", "(Ljava/lang/Object;)I", code -> {
      code.visitVarInsn(ALOAD, 1);
      if (!declarer.isInterface) code.visitTypeInsn(CHECKCAST, declarer.name);
      code.visitMethodInsn(declarer.isInterface ? INVOKEINTERFACE : INVOKEVIRTUAL, declarer.name, "m", "()I", declarer.isInterface);
      code.visitInsn(IRETURN);
    });
    return (ToIntFunction<Object>) loader.define(builder).getConstructor().newInstance();
  }

  static void checkCall(ToIntFunction<Object> site, Object receiver, Object expected) {
    try {
      Check.equal(expected, (Object) site.applyAsInt(receiver));
    } catch (IncompatibleClassChangeError error) {
      // For conflicting defaults HotSpot throws either this class or AbstractMethodError.
      if (expected != IncompatibleClassChangeError.class) Check.equal(expected, error.getClass());
    }
  }

  static void check(int seed) throws Exception {
    Random random = new Random(seed);
    Loader loader = new Loader();
    List<Node> nodes = new ArrayList<>();
    // HotSpot 17 can crash on heirs of a package-private method that hides an interface's.
    int interfaces = seed % 2 == 0 ? 6 : 0, count = interfaces + 8;
    for (int i = 0; i < count; i++) addNode(nodes, i < interfaces, interfaces > 0 && i < count - 1, random, loader);
    for (Node declarer : nodes) {
      if (declarer.access == ABSENT) continue;
      ToIntFunction<Object> site = siteFor(declarer, loader);
      for (Node type : nodes.subList(interfaces, count)) {
        boolean related = type == declarer || type.supertypes.contains(declarer);
        if (!related && !declarer.isInterface) continue;
        Object expected = related ? type.call(declarer) : IncompatibleClassChangeError.class;
        Object receiver = type.loaded.getConstructor().newInstance();
        try {
          for (int i = 0; i < (expected instanceof Integer ? Check.scaled(150) : 2); i++) checkCall(site, receiver, expected);
        } catch (AssertionError e) {
          throw new AssertionError("seed " + seed + ": " + declarer.name + ".m on " + type.name, e);
        }
      }
    }
  }

  public static void main(String[] args) throws Exception {
    for (int seed = 0; seed < Check.scaled(40); seed++) check(seed);
  }
}
