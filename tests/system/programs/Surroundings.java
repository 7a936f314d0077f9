import java.lang.module.ModuleDescriptor;
import java.nio.file.Path;
import java.util.*;
import java.util.spi.ToolProvider;

// Prints what belongs to one run, or with an argument all that the module system knows.
public class Surroundings {
  static { System.out.println("initialized"); }

  public static void main(String[] args) throws Exception {
    if (args.length > 0) {
      describeModules();
      return;
    }
    System.out.println(System.getProperty("greeting") + " " + System.getenv("GREETING"));
    System.out.println(Path.of("").toAbsolutePath().getFileName());
    System.out.println(Locale.getDefault() + " " + TimeZone.getDefault().getID());
    System.out.println(ClassLoader.getSystemResource("resource") != null);
    System.out.println(Object.class.getModule().isOpen("java.lang", Surroundings.class.getModule()));
    System.out.println(ModuleLayer.boot().findModule("java.sql").isPresent());
    System.out.println(new Random().nextLong());
  }

  static void describeModules() throws Exception {
    System.out.println(new Object().hashCode());
    List<Module> modules = new ArrayList<>(ModuleLayer.boot().modules());
    modules.sort(Comparator.comparing(Module::getName));
    for (Module module : modules) {
      ClassLoader loader = module.getClassLoader();
      System.out.println(module + " " + (loader == null ? "boot" : loader.getName()) + " "
          + modules.stream().filter(module::canRead).count() + " "
          + module.getPackages().stream().filter(module::isExported).count() + " "
          + module.getDescriptor().requires().stream()
              .filter(each -> each.modifiers().contains(ModuleDescriptor.Requires.Modifier.TRANSITIVE))
              .count());
    }
    System.out.println(Object.class.getModule().getName() == "java.base");
    System.out.println(ModuleLayer.boot().parents().get(0) == ModuleLayer.empty());
    System.out.println(Class.forName("java.sql.Date").getClassLoader()
        == ClassLoader.getPlatformClassLoader());
    System.out.println(ToolProvider.findFirst("jar").isPresent());
    try {
      jdk.internal.misc.VM.isBooted();
    } catch (IllegalAccessError expected) {
      System.out.println("not exported");
    }
  }
}
