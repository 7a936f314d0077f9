// Null is noticed even by an access that reaches over a megabyte into the object.
// skip: stress compstress (each collection would copy the large objects)
import jdk.internal.misc.Unsafe;
import jdk.internal.org.objectweb.asm.Opcodes;

public class FarFields implements Opcodes {
  static final Unsafe UNSAFE = Unsafe.getUnsafe();
  static final long FAR = 2 << 20;
  static final int LEVELS = 4, FIELDS = 50_000;

  static int readFar(byte[] bytes) { return bytes == null ? -1 : UNSAFE.getInt(bytes, FAR); }

  static int writeFar(byte[] bytes) {
    if (bytes == null) return -1;
    UNSAFE.putInt(bytes, FAR, 7);
    return 0;
  }

  /** The field `last` follows all those of its superclasses. */
  static Class<?> defineLarge() throws IllegalAccessException {
    String superclass = "java/lang/Object";
    for (int level = 0; level < LEVELS; level++) {
      ClassBuilder builder = new ClassBuilder("Level" + level, superclass);
      for (int i = 0; i < FIELDS; i++) builder.field(0, "f" + i, "J");
      superclass = builder.define().getName();
    }
    return new ClassBuilder("Large", superclass)
        .field(0, "last", "J")
        .method(ACC_STATIC, "read", "(LLarge;)J", code -> {
          code.visitVarInsn(ALOAD, 0);
          code.visitFieldInsn(GETFIELD, "Large", "last", "J");
          code.visitInsn(LRETURN);
        })
        .method(ACC_STATIC, "write", "(LLarge;J)V", code -> {
          code.visitVarInsn(ALOAD, 0);
          code.visitVarInsn(LLOAD, 1);
          code.visitFieldInsn(PUTFIELD, "Large", "last", "J");
          code.visitInsn(RETURN);
        })
        .define();
  }

  public static void main(String[] args) throws Exception {
    Hot hot = new Hot(FarFields.class);
    byte[] bytes = new byte[3 << 20];
    hot.gives(0, "writeFar", bytes);
    hot.gives(7, "readFar", bytes);
    hot.gives(-1, "writeFar", (Object) null);
    hot.gives(-1, "readFar", (Object) null);

    Class<?> large = defineLarge();
    Object object = large.getConstructor().newInstance();
    hot = new Hot(large);
    hot.gives(null, "write", object, 5L);
    hot.gives(5L, "read", object);
    hot.gives(NullPointerException.class, "write", null, 6L);
    hot.gives(NullPointerException.class, "read", (Object) null);
  }
}
