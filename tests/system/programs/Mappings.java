import java.nio.file.Files;
import java.nio.file.Path;

/** Prints the files that are mapped into the process. */
public class Mappings {
  public static void main(String[] args) throws Exception {
    Files.readAllLines(Path.of("/proc/self/maps")).forEach(System.out::println);
  }
}
