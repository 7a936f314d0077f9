import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.security.MessageDigest;
import java.time.ZoneId;
import java.util.logging.LogManager;
import java.util.stream.Stream;

/**
 * With the arguments HARM FOLDER, first ruins every file in the folder. Then it uses parts of the
 * library that read files through java.home.
 */
public class Vandal {
  static void ruin(File file, String harm) throws IOException {
    if (Files.isSymbolicLink(file.toPath())) {
      // What it leads to is the JDK's.
    } else if (file.isDirectory()) {
      for (File inner : file.listFiles()) ruin(inner, harm);
    } else {
      try (RandomAccessFile content = new RandomAccessFile(file, "rw")) {
        if (harm.equals("overwrite")) content.write(new byte[(int) content.length()]);
        if (harm.equals("truncate")) content.setLength(0);
      }
    }
    if (harm.equals("delete") && !file.delete()) throw new IOException("cannot delete " + file);
  }

  static class Later {
    static boolean works() throws Exception {
      return Stream.of("Africa/Cairo").map(ZoneId::of).noneMatch(zone -> zone.getRules().isFixedOffset())
          && MessageDigest.getInstance("SHA-1").getDigestLength() == 20
          && LogManager.getLogManager().getProperty("handlers") != null;
    }
  }

  public static void main(String[] args) throws Exception {
    if (args.length > 0) ruin(new File(args[1]), args[0]);
    System.out.println(Later.works() ? "unharmed" : "harmed");
  }
}
