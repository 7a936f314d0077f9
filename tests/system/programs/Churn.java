import java.lang.invoke.*;
import java.lang.module.*;
import java.lang.reflect.*;
import java.nio.file.*;
import java.util.*;
import java.util.function.*;

/** Makes and drops one kind of thing, and prints by how many MiB the process's peak then grew. */
public class Churn {
  interface Step {
    void run(int round) throws Throwable;
  }

  public static class Guest implements IntSupplier {
    @Override
    public int getAsInt() {
      return 1;
    }
  }

  static class Loader extends ClassLoader {
    Loader() {
      super(null);
    }

    Class<?> define(String name, byte[] bytes) {
      return defineClass(name, bytes, 0, bytes.length);
    }
  }

  static ModuleFinder finderOf(ModuleDescriptor descriptor) {
    ModuleReference module = new ModuleReference(descriptor, null) {
      @Override
      public ModuleReader open() {
        throw new UnsupportedOperationException();
      }
    };
    return new ModuleFinder() {
      @Override
      public Optional<ModuleReference> find(String name) {
        return Optional.of(module).filter(any -> name.equals(descriptor.name()));
      }

      @Override
      public Set<ModuleReference> findAll() {
        return Set.of(module);
      }
    };
  }

  static Step layers() {
    ModuleDescriptor.Builder module = ModuleDescriptor.newModule("plugin");
    for (int i = 0; i < 200; i++) module.exports("plugin.part" + i + "x".repeat(100));
    Configuration graph = ModuleLayer.boot().configuration()
        .resolve(finderOf(module.build()), ModuleFinder.of(), Set.of("plugin"));
    return round -> ModuleLayer.boot().defineModules(graph, name -> new Loader());
  }

  static Step refusals(byte[] guest) {
    return round -> {
      try {
        new Loader().define("Impostor", guest);
      } catch (NoClassDefFoundError expected) {
        return;
      }
      throw new AssertionError();
    };
  }

  static long peakMiB() throws Exception {
    for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
      if (line.startsWith("VmHWM:")) return Long.parseLong(line.replaceAll("\\D", "")) / 1024;
    }
    throw new AssertionError();
  }

  public static void main(String[] args) throws Throwable {
    byte[] guest = Churn.class.getResourceAsStream("Churn$Guest.class").readAllBytes();
    Step step = switch (args[0]) {
      case "idle-loaders" -> round -> new Loader().loadClass("java.lang.Thread");
      case "initiating-loaders" -> round -> Class.forName("java.lang.Thread", false, new Loader());
      case "refusing-loaders" -> refusals(guest);
      case "layers" -> layers();
      default -> throw new IllegalArgumentException(args[0]);
    };
    long before = peakMiB();
    for (int round = Integer.parseInt(args[1]); round > 0; round--) step.run(round);
    System.out.println(peakMiB() - before);
  }
}
