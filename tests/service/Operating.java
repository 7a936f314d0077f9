// The tools of Breve's home, used on another process. The argument names the case.
import java.io.DataInputStream;
import java.io.InputStream;
import java.nio.file.*;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.*;
import java.util.zip.GZIPInputStream;

public class Operating {
  static class Server {
    static final List<Object> KEPT = new ArrayList<>();

    public static void main(String[] args) throws Exception {
      for (int i = 0; i < 321; i++) KEPT.add(new Server());
      KEPT.add(new long[1 << 20]);
      System.out.println("ready");
      if (System.in.read() < 0) return;
      try {
        while (true) KEPT.add(new byte[1 << 16]);
      } catch (OutOfMemoryError full) {
        KEPT.clear();
      }
    }
  }

  static Target server;

  static String pid() { return Long.toString(server.process.pid()); }

  static String tool(String name, String... arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/" + name));
    command.addAll(List.of(arguments));
    return new String(new ProcessBuilder(command).redirectErrorStream(true).start().getInputStream().readAllBytes());
  }

  static void shows(String part, String output) {
    if (!output.contains(part)) throw new AssertionError(part + " is not in: " + output);
  }

  static void commands() throws Exception {
    shows("Locked ownable synchronizers", tool("jstack", "-l", pid()));
    Check.that(tool("jcmd", pid(), "GC.class_histogram").lines().anyMatch(line -> line.matches(".*: +321 .*Operating.Server")));
    shows("Unknown diagnostic command", tool("jcmd", pid(), "GC.absent"));
    shows("Unknown argument '-x'", tool("jcmd", pid(), "Thread.print", "-x"));
    shows(pid() + " Operating$Server", tool("jps", "-l"));
    shows("YGC", tool("jstat", "-gcutil", pid()));
    // The program's own output has stayed clean.
    Check.equal(List.of(), server.finish());
  }

  /** Checks that the records' lengths lead to an end record. */
  static void requireWhole(InputStream dump) throws Exception {
    var in = new DataInputStream(dump);
    Check.equal("JAVA PROFILE 1.0.2\0", new String(in.readNBytes(19)));
    in.skipNBytes(12);
    while (in.readByte() != 0x2c) {
      in.readInt();
      in.skipNBytes(in.readInt());
    }
    Check.equal(8, in.readAllBytes().length);
  }

  static void heapDumps() throws Exception {
    shows("Heap dump file created", tool("jcmd", pid(), "GC.heap_dump -gz=1 'a dump.gz'"));
    requireWhole(new GZIPInputStream(Files.newInputStream(Path.of("a dump.gz"))));
    Check.equal("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(Path.of("a dump.gz"))));
    Files.writeString(Path.of("taken"), "mine");
    shows("File exists", tool("jcmd", pid(), "GC.heap_dump taken"));
    Check.equal("mine", Files.readString(Path.of("taken")));
    tool("jinfo", "-flag", "+HeapDumpOnOutOfMemoryError", pid());
    server.process.getOutputStream().write('!');
    shows("Heap dump file created", server.finish().toString());
    requireWhole(Files.newInputStream(Path.of("java_pid" + pid() + ".hprof")));
  }

  static void killedProcess() throws Exception {
    shows("Breve version", tool("jcmd", pid(), "VM.version"));
    Path socket = Path.of("/tmp/.java_pid" + pid());
    Path counters = Path.of("/tmp/hsperfdata_" + System.getProperty("user.name"), pid());
    Check.eventually(() -> Files.exists(counters) && Files.exists(socket));
    server.process.destroyForcibly().waitFor();
    server = new Target("-cp", System.getProperty("java.class.path"), "Operating$Server");
    Check.eventually(() -> !Files.exists(counters) && !Files.exists(socket));
    server.finish();
  }

  static void recordings() throws Exception {
    shows("Stack depth: 8", tool("jcmd", pid(), "JFR.configure stackdepth=8"));
    shows("has no option depth", tool("jcmd", pid(), "JFR.configure depth=8"));
    shows("Started recording 1", tool("jcmd", pid(), "JFR.start name=mine settings=profile"));
    shows("name=mine", tool("jcmd", pid(), "JFR.check"));
    shows("maxage", tool("jcmd", pid(), "help JFR.dump"));
    shows("Could not stop", tool("jcmd", pid(), "JFR.stop name=other"));
    tool("jcmd", pid(), "GC.run");
    shows("written to", tool("jcmd", pid(), "JFR.stop name=mine filename=\"a run.jfr\""));
    shows("cause = \"Diagnostic Command\"", tool("jfr", "print", "--events", "GarbageCollection", "a run.jfr"));
    Check.equal(List.of(), server.finish());
  }

  static void recordingFromTheStart() throws Exception {
    server.finish();
    server = new Target("-XX:StartFlightRecording:filename=whole.jfr", "-XX:FlightRecorderOptions:repository=.,memorysize=2m",
        "-cp", System.getProperty("java.class.path"), "Operating$Unrecorded");
    Check.equal(List.of(), server.finish());
    shows("text = \"unseen\"", tool("jfr", "print", "--events", "test.Order", "whole.jfr"));
    shows("cannot start Flight Recorder", tool("java", "-XX:StartFlightRecording:duration=soon", "-version"));
  }

  /** A limit on the size of files stands in for a disk that is full. */
  static void fullDisk() throws Exception {
    server.finish();
    server = new Target(List.of("sh", "-c", "ulimit -f 1000; exec \"$@\" 2>&1", "sh"), "-Xshare:off",
        "-cp", System.getProperty("java.class.path"), "Operating$Recorder");
    shows("Its later events are lost", server.line());
    Check.equal("ready", server.line());
    shows("File too large", tool("jcmd", pid(), "GC.heap_dump large.hprof"));
    Check.that(!Files.exists(Path.of("large.hprof")));
    Check.equal(List.of(), server.finish());
    shows("Chunks: ", tool("jfr", "summary", "cut.jfr"));
  }

  static class Recorder {
    public static void main(String[] args) throws Exception {
      try (var recording = new jdk.jfr.Recording()) {
        recording.start();
        for (int i = 0; i < 100_000; i++) Recordings.Order.place(i, "an order");
        recording.stop();
        recording.dump(Path.of("cut.jfr"));
      }
      Server.main(args);
    }
  }

  static class Unrecorded {
    public static void main(String[] args) { Recordings.Order.place(1, "unseen"); }
  }

  static void eventsAloneDoNotStartTheRecorder() throws Exception {
    List<String> log = new Target("-Xlog:class:stdout", "-cp", System.getProperty("java.class.path"), "Operating$Unrecorded").finish();
    shows("Recordings$Order", log.toString());
    Check.that(!log.toString().contains("jdk.jfr.internal"));
    server.finish();
  }

  public static void main(String[] args) throws Exception {
    server = new Target("-Xmx48m", "-cp", System.getProperty("java.class.path"), "Operating$Server");
    Check.equal("ready", server.line());
    Operating.class.getDeclaredMethod(args[0]).invoke(null);
  }
}
