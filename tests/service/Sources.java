// Compiles versions of a test's classes, with the names of their locals.
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;

final class Sources {
  private Sources() {}

  /** Returns a new folder that holds the classes. */
  static Path compile(String name, String text) throws Exception {
    Path folder = Files.createTempDirectory(Path.of("").toAbsolutePath(), "classes");
    Path file = Files.writeString(folder.resolve(name + ".java"), text);
    Check.equal(0, ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, "-g", "-d", folder.toString(), file.toString()));
    return folder;
  }

  static byte[] classFile(String name, String text) throws Exception {
    return Files.readAllBytes(compile(name, text).resolve(name + ".class"));
  }
}
