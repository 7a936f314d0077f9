// A merge of arrays of classes and of interfaces keeps all that either may be.
import java.io.Serializable;

public class MergedArrays {
  interface Shape {}
  static class Solid {}
  static class Cube extends Solid implements Shape {}

  static Object either(boolean cubes) { return cubes ? new Cube[1] : new Shape[2]; }
  static Object eitherNested(boolean cubes) { return cubes ? new Shape[2][] : new Cube[1][]; }

  // graph: areSolids
  static boolean areSolids(boolean cubes) { return either(cubes) instanceof Solid[]; }
  static boolean areNestedSolids(boolean shapes) { return eitherNested(shapes) instanceof Solid[][]; }
  static int countSolids(boolean cubes) { return ((Solid[]) either(cubes)).length; }

  static boolean areNumbers(boolean boxes) {
    Object[] array = boxes ? new Long[1] : new Serializable[1];
    return array instanceof Number[];
  }

  // Arrays of classes merge to an array of their common superclass, so the test folds.
  // graph: areObjects
  // lacks: instance
  static boolean areObjects(boolean cubes) {
    Object array = cubes ? new Cube[1] : new String[1];
    return array instanceof Object[];
  }

  public static void main(String[] args) {
    Hot hot = new Hot(MergedArrays.class);
    for (int round = 0; round < 2; round++) {
      for (boolean first : new boolean[] {true, false}) {
        hot.gives(first, "areSolids", first);
        hot.gives(!first, "areNestedSolids", first);
        hot.gives(first ? (Object) 1 : ClassCastException.class, "countSolids", first);
        hot.gives(first, "areNumbers", first);
        hot.gives(true, "areObjects", first);
      }
    }
  }
}
