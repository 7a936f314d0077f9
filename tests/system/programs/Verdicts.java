import java.io.InputStream;
import java.lang.module.ModuleReader;
import java.lang.module.ResolvedModule;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.*;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/**
 * Prints what the VM makes of each class when it loads and links it, so that two VMs can be
 * compared. Run it with -Xverify:all and --add-modules=ALL-SYSTEM. No class is initialized.
 *
 * <p>An argument is a jar, a module of the JDK, or `image` for all of them. With -Dmutations=N each
 * class is also tried N times with one byte changed, by a seed that its name decides.
 */
public class Verdicts {
  static final int MUTATIONS = Integer.getInteger("mutations", 0);
  static final StringBuilder REPORT = new StringBuilder();

  interface Source {
    Class<?> load() throws Exception;
  }

  static class Mutant extends ClassLoader {
    Mutant(ClassLoader parent) { super(parent); }

    Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
  }

  static void judge(String label, Source source) {
    String verdict = "accepted";
    try {
      source.load().getConstructors(); // links it
    } catch (Exception | LinkageError e) {
      verdict = e.getClass().getName();
      if (Boolean.getBoolean("messages")) verdict += ": " + String.valueOf(e.getMessage()).replace('\n', ' ');
    }
    REPORT.append(label).append(' ').append(verdict).append('\n');
  }

  static void judgeAll(String origin, Stream<String> files, ClassLoader loader) throws Exception {
    for (String file : files.sorted().toList()) {
      if (!file.endsWith(".class") || file.contains("-")) continue; // module-info, META-INF
      String name = file.substring(0, file.length() - ".class".length()).replace('/', '.');
      judge(origin + " " + name, () -> Class.forName(name, false, loader));
      if (MUTATIONS == 0 || name.startsWith("java.")) continue;
      try (InputStream stream = loader.getResourceAsStream(file)) {
        byte[] original = stream.readAllBytes();
        Random random = new Random(name.hashCode());
        for (int i = 0; i < MUTATIONS; i++) {
          byte[] bytes = original.clone();
          // The later half has more code and less text.
          int at = i % 4 == 0 ? random.nextInt(bytes.length) : bytes.length - 1 - random.nextInt(bytes.length / 2);
          bytes[at] += (byte) (random.nextBoolean() ? random.nextInt(256) : random.nextInt(5) - 2);
          judge(origin + " " + name + "@" + at + "=" + (bytes[at] & 0xff), () -> new Mutant(loader).define(bytes));
        }
      }
    }
    System.out.print(REPORT);
    REPORT.setLength(0);
  }

  static void judgeModule(ResolvedModule module) throws Exception {
    try (ModuleReader reader = module.reference().open()) {
      judgeAll(module.name(), reader.list(), ClassLoader.getSystemClassLoader());
    }
  }

  // The jar's own classes come first, and the other jars supply what those refer to.
  static void judgeJar(String jar, String[] arguments) throws Exception {
    List<URL> path = new ArrayList<>(List.of(Path.of(jar).toUri().toURL()));
    for (String other : arguments) {
      if (other.endsWith(".jar")) path.add(Path.of(other).toUri().toURL());
    }
    try (JarFile file = new JarFile(jar);
        var loader = new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      judgeAll(jar, file.stream().map(JarEntry::getName), loader);
    }
  }

  public static void main(String[] arguments) throws Exception {
    var modules = new TreeMap<String, ResolvedModule>();
    ModuleLayer.boot().configuration().modules().forEach(module -> modules.put(module.name(), module));
    for (String argument : arguments) {
      if (argument.endsWith(".jar")) {
        judgeJar(argument, arguments);
      } else if (argument.equals("image")) {
        for (ResolvedModule module : modules.values()) judgeModule(module);
      } else {
        judgeModule(Objects.requireNonNull(modules.get(argument), "no such module: " + argument));
      }
    }
  }
}
