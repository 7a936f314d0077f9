// Random tableswitch and lookupswitch instructions, at every alignment, agree with a search.
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.Opcodes;

public class Switches implements Opcodes {
  // Returns 100 plus the key's position. The 100 waits on the stack during the jump.
  static IntUnaryOperator generate(int number, int[] keys, boolean table) throws Exception {
    return new ClassBuilder("Switch" + number, "java/lang/Object", "java/util/function/IntUnaryOperator")
        .method(ACC_PUBLIC, "applyAsInt", "(I)I", code -> {
          Label[] labels = new Label[keys.length + 1];
          Arrays.setAll(labels, i -> new Label());
          Label[] cases = Arrays.copyOfRange(labels, 1, labels.length);
          for (int i = 0; i < number / 2 % 4; i++) code.visitInsn(NOP);
          code.visitLdcInsn(100);
          code.visitVarInsn(ILOAD, 1);
          if (table) {
            code.visitTableSwitchInsn(keys[0], keys[keys.length - 1], labels[0], cases);
          } else {
            code.visitLookupSwitchInsn(labels[0], keys, cases);
          }
          for (int i = 0; i < labels.length; i++) {
            code.visitLabel(labels[i]);
            code.visitLdcInsn(i - 1);
            code.visitInsn(IADD);
            code.visitInsn(IRETURN);
          }
        }).instantiate();
  }

  static int[] chooseKeys(Random random, int count, boolean table) {
    int[] starts = {Integer.MIN_VALUE, -3, 0, 5000, Integer.MAX_VALUE - count + 1};
    int[] keys = new int[count];
    for (int i = 0; i < count; i++) {
      if (i == 0) {
        keys[i] = starts[random.nextInt(table ? 5 : 4)];
      } else {
        keys[i] = keys[i - 1] + 1 + (table ? 0 : random.nextInt(1 << random.nextInt(23)));
      }
    }
    return keys;
  }

  enum Colour { RED, GREEN, BLUE }

  static int fallThrough(String name, Colour colour) {
    int result = 0;
    switch (name) {
      case "Aa": result += 1;
      case "BB": result += 2; break;
      default: result += 4;
      case "": result += 8;
    }
    return result + switch (colour) { case RED -> 100; case GREEN, BLUE -> 200; };
  }

  public static void main(String[] args) throws Exception {
    Random random = new Random(4);
    int[] counts = {1, 0, 2, 1, 3, 4, 9, 17, 300, 300};
    for (int number = 0; number < Check.scaled(40); number++) {
      boolean table = number % 2 == 0;
      int[] keys = chooseKeys(random, counts[number % counts.length], table);
      IntUnaryOperator generated = generate(number, keys, table);
      for (int i = 0; i < 3 * Check.HOT; i++) {
        int key = i % 7 == 0 || keys.length == 0 ? random.nextInt() : keys[i % keys.length] + random.nextInt(3) - 1;
        Check.equal(100 + Math.max(Arrays.binarySearch(keys, key), -1), generated.applyAsInt(key));
      }
    }
    Check.hot(() -> {
      Check.equal(103, fallThrough("Aa", Colour.RED));
      Check.equal(202, fallThrough("BB", Colour.BLUE));
      Check.equal(212, fallThrough("C#", Colour.GREEN));
    });
  }
}
