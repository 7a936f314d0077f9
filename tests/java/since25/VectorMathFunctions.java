// The elementary functions work for every species, though the library looks for a native one by the CPU's features.
// options: --add-modules=jdk.incubator.vector -esa
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;

public class VectorMathFunctions {
  public static void main(String[] args) {
    for (VectorShape shape : VectorShape.values()) {
      Check.equal(1.0, FloatVector.zero(shape.withLanes(float.class)).lanewise(VectorOperators.EXP).lane(0));
      DoubleVector ones = DoubleVector.broadcast(shape.withLanes(double.class), 1.0);
      Check.equal(0.0, ones.lanewise(VectorOperators.LOG).lane(0));
      Check.equal(1.0, ones.pow(3).lane(0));
    }
  }
}
