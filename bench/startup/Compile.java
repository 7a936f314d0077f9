import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/** Has javac compile one small file in the working folder. */
final class Compile {
  public static void main(String[] args) throws IOException {
    Path source = Path.of("Point.java");
    Files.writeString(source, "record Point(int x, int y) { String f() { return x + \",\" + y; } }");
    System.out.println(ToolProvider.getSystemJavaCompiler().run(null, null, null, source.toString()));
  }
}
