package fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A class, an interface or an array type in a generated Java program, with the rules of JLS 4.10. */
record ReferenceType(String base, int dimensions) {
  /** Each base, with all its supertypes but Object. Whether C extends B differs between programs, and is left out. */
  private static final Map<String, List<String>> SUPERTYPES = Map.ofEntries(
      Map.entry("Object", List.of()), Map.entry("int", List.of()), Map.entry("Cloneable", List.of()),
      Map.entry("I", List.of()), Map.entry("Mark", List.of()), Map.entry("Both", List.of("I", "Mark")),
      Map.entry("Root", List.of()), Map.entry("A", List.of("Root", "I")), Map.entry("B", List.of("A", "Root", "I")),
      Map.entry("C", List.of("A", "Root", "I", "Mark", "Both")),
      Map.entry("Serializable", List.of()), Map.entry("Comparable", List.of()), Map.entry("Number", List.of("Serializable")),
      Map.entry("Integer", List.of("Number", "Comparable", "Serializable")), Map.entry("String", List.of("Comparable", "Serializable")));
  private static final List<String> INTERFACES = List.of("I", "Mark", "Both", "Cloneable", "Serializable", "Comparable");
  private static final List<String> SUPERTYPES_OF_ARRAYS = List.of("Object", "Cloneable", "Serializable");
  private static final int MOST_DIMENSIONS = 3;

  static final List<ReferenceType> ALL = all();

  private static List<ReferenceType> all() {
    List<ReferenceType> types = new ArrayList<>();
    for (String base : SUPERTYPES.keySet().stream().sorted().toList()) {
      for (int dimensions = base.equals("int") ? 1 : 0; dimensions <= MOST_DIMENSIONS; dimensions++) types.add(new ReferenceType(base, dimensions));
    }
    return types;
  }

  boolean isSubtypeOf(ReferenceType other) {
    if (dimensions != other.dimensions) return dimensions > other.dimensions && SUPERTYPES_OF_ARRAYS.contains(other.base);
    return base.equals(other.base) || SUPERTYPES.get(base).contains(other.base) || other.base.equals("Object") && !base.equals("int");
  }

  boolean hasInterfaceBase() { return INTERFACES.contains(base); }
  ReferenceType array() { return new ReferenceType(base, dimensions + 1); }

  List<ReferenceType> subtypes() { return ALL.stream().filter(type -> type.isSubtypeOf(this)).toList(); }
  List<ReferenceType> supertypes() { return ALL.stream().filter(this::isSubtypeOf).toList(); }

  /** An expression that makes a value of this type. An array's innermost elements are null. */
  String creation() {
    if (dimensions > 0) return "new " + base + "[1]".repeat(dimensions);
    return switch (base) {
      case "A", "B", "C" -> "new " + base + "(n)";
      case "Root", "I", "Mark", "Both" -> "new C(n)";
      case "Number", "Integer" -> "Integer.valueOf(n)";
      case "Cloneable" -> "new int[1]";
      default -> "\"text\"";
    };
  }

  @Override
  public String toString() { return base + "[]".repeat(dimensions); }
}
