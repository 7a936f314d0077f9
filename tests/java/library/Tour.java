// Parts of the class library that lean on the JDK's native libraries and on its image.
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

public class Tour {
  public static void main(String[] args) throws Exception {
    Path file = Files.writeString(Files.createTempFile("tour é ", ".txt"), "abc");
    try (FileChannel channel = FileChannel.open(file)) {
      ByteBuffer mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, 3);
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      digest.update(mapped);
      System.out.println(HexFormat.of().formatHex(digest.digest(), 0, 8)); // expect: ba7816bf8f01cfea
    } finally {
      Files.delete(file);
    }

    byte[] classFile = Object.class.getResourceAsStream("String.class").readAllBytes();
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream output = new GZIPOutputStream(packed)) {
      output.write(classFile);
    }
    Check.equal(classFile, new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes());

    System.out.printf(Locale.ROOT, "%.5f %s%n", StrictMath.exp(1), LocalDate.of(2024, 2, 28).plusDays(2)); // expect: 2.71828 2024-03-01
    System.out.println("to be or not".replaceAll("(\\w+) (\\w+)", "$2 $1")); // expect: be to not or
    System.out.println(java.sql.Date.class.getClassLoader().getName()); // expect: platform
    Check.that(Runtime.getRuntime().freeMemory() <= Runtime.getRuntime().totalMemory());
  }
}
