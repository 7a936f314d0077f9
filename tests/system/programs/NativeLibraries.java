// Works much of the JDK's native code: files, zip, loopback sockets, processes and javac.
import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;
import javax.tools.ToolProvider;

public class NativeLibraries {
  static final byte[] DATA = "één ".repeat(5000).getBytes();

  static void same(byte[] bytes) {
    if (!Arrays.equals(DATA, bytes)) throw new AssertionError();
  }

  static void files() throws IOException {
    try (var output = new FileOutputStream("plain")) { output.write(DATA); }
    try (var input = new FileInputStream("plain")) { same(input.readAllBytes()); }
    try (var channel = FileChannel.open(Files.copy(Path.of("plain"), Path.of("copy")))) {
      byte[] mapped = new byte[DATA.length];
      channel.map(FileChannel.MapMode.READ_ONLY, 0, DATA.length).get(mapped);
      same(mapped);
    }
    for (String name : new File(".").getCanonicalFile().list()) Files.getOwner(Path.of(name));
    try (var absent = new RandomAccessFile("absent", "r")) {
      throw new AssertionError();
    } catch (FileNotFoundException expected) {
      // Native code has thrown it.
    }
  }

  static void zip() throws IOException {
    try (var output = new ZipOutputStream(new FileOutputStream("made.zip"))) {
      output.putNextEntry(new ZipEntry("entry"));
      output.write(DATA);
    }
    try (var file = new ZipFile("made.zip")) { same(file.getInputStream(file.getEntry("entry")).readAllBytes()); }
  }

  static void sockets() throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    NetworkInterface.getByInetAddress(loopback).getInterfaceAddresses();
    try (var server = ServerSocketChannel.open().bind(new InetSocketAddress(loopback, 0));
        var selector = Selector.open();
        var client = new Socket(loopback, server.socket().getLocalPort())) {
      server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
      selector.select();
      try (var accepted = server.accept()) { accepted.write(ByteBuffer.wrap(DATA)); }
      same(client.getInputStream().readAllBytes());
    }
  }

  public static void main(String[] args) throws Exception {
    files();
    zip();
    sockets();
    same(new ProcessBuilder("cat", "plain").start().getInputStream().readAllBytes());
    Files.writeString(Path.of("Made.java"), "record Made(int number) {}");
    System.out.println("javac: " + ToolProvider.getSystemJavaCompiler().run(null, null, null, "Made.java"));
  }
}
