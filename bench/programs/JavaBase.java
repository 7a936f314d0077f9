import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;

/** Gives the compiler benchmarks their input. */
final class JavaBase {
  private JavaBase() {}

  /** Loads every class of java.base, and initializes none. */
  static void load() throws IOException, ClassNotFoundException {
    try (ModuleReader reader = ModuleFinder.ofSystem().find("java.base").orElseThrow().open()) {
      for (String file : reader.list().toList()) {
        if (!file.endsWith(".class") || file.equals("module-info.class")) continue;
        Class.forName(file.substring(0, file.lastIndexOf('.')).replace('/', '.'), false, null);
      }
    }
  }
}
