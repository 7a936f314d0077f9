package fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * What generated Java code may name at one place. `loops` counts the loops around it, and `result`
 * is null where it may not return.
 */
record Scope(List<Variable> variables, List<Method> methods, int loops, Type result, boolean dispatches) {
  /** Only a variable is assigned, and only a constant is captured. An index is the int that counts a loop. */
  enum Role { VARIABLE, CONSTANT, INDEX, COUNTER }

  /** A local, or any other text that names a place, such as a field of an object that is not to escape. */
  record Variable(String text, Type type, Role role) {}

  record Method(String name, Type result, List<Type> parameters, boolean hasLoops) {}

  Scope with(String text, Type type, Role role) {
    List<Variable> more = new ArrayList<>(variables);
    more.add(new Variable(text, type, role));
    return new Scope(more, methods, loops, result, dispatches);
  }

  Scope inLoop() { return new Scope(variables, methods, loops + 1, result, dispatches); }

  /** A lambda's body calls nothing, so that no program recurses without end. */
  Scope inLambda() { return new Scope(where(known -> known.role == Role.CONSTANT), List.of(), 0, null, false); }

  List<Variable> where(Predicate<Variable> test) {
    List<Variable> found = new ArrayList<>();
    for (Variable variable : variables) {
      if (test.test(variable)) found.add(variable);
    }
    return found;
  }
}
