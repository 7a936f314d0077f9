package fuzz;

import java.util.List;
import java.util.Locale;

/** The types of a generated Java program's variables. */
record Type(String name, Type element) {
  static final Type BOOLEAN = named("boolean"), BYTE = named("byte"), CHAR = named("char"), SHORT = named("short"),
      INT = named("int"), LONG = named("long"), FLOAT = named("float"), DOUBLE = named("double"),
      OBJECT = named("A"), FUNCTION = named("I");
  /** The commoner ones stand several times. */
  static final List<Type> NUMBERS = List.of(INT, INT, INT, INT, INT, LONG, LONG, BYTE, CHAR, SHORT, FLOAT, DOUBLE);
  static final List<Type> PRIMITIVES = List.of(INT, INT, INT, INT, LONG, LONG, BYTE, CHAR, SHORT, FLOAT, DOUBLE, BOOLEAN);

  private static Type named(String name) { return new Type(name, null); }

  Type array() { return new Type(name + "[]", this); }
  boolean isArray() { return element != null; }
  boolean isPrimitive() { return !isArray() && name.equals(name.toLowerCase(Locale.ROOT)); }
  boolean isReal() { return this == FLOAT || this == DOUBLE; }

  /** Class A has a field of each primitive type. */
  String field() { return name + "Field"; }

  String zero() {
    if (isArray()) return "new " + element + "[" + Probe.LENGTH + "]";
    return this == BOOLEAN ? "false" : isPrimitive() ? "((" + name + ") 0)" : "new A(0)";
  }

  @Override
  public String toString() { return name; }
}
