import java.io.FileOutputStream;
import java.nio.file.Path;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;

/** Prints the events that the library's rewritten classes record for one write and one error. */
public class RecordedFiles {
  public static void main(String[] args) throws Exception {
    try (Recording recording = new Recording()) {
      recording.enable("jdk.FileWrite").withoutThreshold();
      recording.enable("jdk.JavaErrorThrow");
      recording.start();
      try (FileOutputStream file = new FileOutputStream("written")) {
        file.write(new byte[7]);
      }
      new AssertionError("noted");
      recording.stop();
      recording.dump(Path.of("files.jfr"));
    }
    RecordingFile.readAllEvents(Path.of("files.jfr")).stream()
        .map(event -> event.hasField("path") ? event.getString("path") + " " + event.getLong("bytesWritten") : event.getString("message"))
        .filter(text -> "noted".equals(text) || "written 7".equals(text))
        .sorted()
        .forEach(System.out::println);
  }
}
