// An instance keeps its class, its statics and its loader; without one they all go.
import java.io.InputStream;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.function.Supplier;

public class UnloadedLoader extends ClassLoader {
  public static class Guest implements Supplier<Object> {
    static final Object STATE = new int[] {5};

    @Override
    public Object get() {
      return STATE;
    }
  }

  static Supplier<?> guest;

  static Reference<Object> load() throws Exception {
    UnloadedLoader loader = new UnloadedLoader();
    try (InputStream file = getSystemResourceAsStream("UnloadedLoader$Guest.class")) {
      byte[] bytes = file.readAllBytes();
      Class<?> type = loader.defineClass(null, bytes, 0, bytes.length);
      guest = (Supplier<?>) type.getConstructor().newInstance();
    }
    return new WeakReference<>(loader);
  }

  public static void main(String[] args) throws Exception {
    for (int round = 0; round < 3; round++) {
      Reference<Object> loader = load();
      System.gc();
      Check.hot(() -> Check.equal(new int[] {5}, guest.get()));
      Check.that(!loader.refersTo(null));
      guest = null;
      Check.collected(loader);
    }
  }
}
