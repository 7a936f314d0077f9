import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A server on loopback and its clients, in one process. The class that writes the pages is loaded anew
 * every few hundred requests, once it has been compiled. Usage: Endurance [MINUTES]
 */
public final class Endurance {
  private static final int CLIENTS = 4, REQUESTS_A_SECOND = 1000, REQUESTS_A_VERSION = 300, SESSIONS = 5000, ROWS = 20;

  public static final class Page implements IntFunction<String> {
    @Override
    public String apply(int number) {
      return IntStream.range(0, 100).mapToObj(i -> "<li>" + (number + i)).collect(Collectors.joining());
    }
  }

  private static final class Version extends ClassLoader {
    @SuppressWarnings("unchecked")
    IntFunction<String> page() throws IOException, ReflectiveOperationException {
      try (InputStream file = Page.class.getResourceAsStream("Endurance$Page.class")) {
        byte[] bytes = file.readAllBytes();
        return (IntFunction<String>) defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
      }
    }
  }

  private final AtomicLong served = new AtomicLong();
  private final Map<Integer, String> sessions = new LinkedHashMap<>() {
    @Override
    protected boolean removeEldestEntry(Map.Entry<Integer, String> eldest) { return size() > SESSIONS; }
  };
  private volatile IntFunction<String> page = new Page();

  private void serve(HttpExchange exchange) throws IOException {
    int number = Integer.parseInt(exchange.getRequestURI().getQuery());
    try (exchange) {
      if (served.incrementAndGet() % REQUESTS_A_VERSION == 0) page = new Version().page();
      String body = page.apply(number);
      synchronized (sessions) {
        sessions.put(number, body);
      }
      exchange.sendResponseHeaders(200, body.length());
      exchange.getResponseBody().write(body.getBytes());
    } catch (ReflectiveOperationException e) {
      throw new IOException(e);
    }
  }

  private static void request(int port, int client) {
    try {
      long due = System.nanoTime();
      for (int number = client; ; number += CLIENTS) {
        try (InputStream reply = new URL("http://127.0.0.1:" + port + "/?" + number).openStream()) {
          if (!new String(reply.readAllBytes()).endsWith("<li>" + (number + 99))) throw new IOException("a wrong page");
        }
        due += 1_000_000_000L * CLIENTS / REQUESTS_A_SECOND;
        Thread.sleep(Math.max(0, (due - System.nanoTime()) / 1_000_000));
      }
    } catch (IOException | InterruptedException e) {
      e.printStackTrace();
      System.exit(1);
    }
  }

  private static long residentKibibytes() throws IOException {
    return Long.parseLong(Files.readString(Path.of("/proc/self/status")).replaceAll("(?s).*VmRSS:\\s*(\\d+).*", "$1"));
  }

  private static long usedKibibytes(String pools) {
    return ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().matches(pools))
        .map(MemoryPoolMXBean::getUsage).mapToLong(usage -> usage.getUsed() / 1024).sum();
  }

  // The load is bounded, so a slower server shows first in its time for each request.
  private void watch(double minutes) throws IOException, InterruptedException {
    System.out.println("minute  requests/s  CPU us each  resident KiB  metadata KiB  code KiB  unloaded classes");
    long formerServed = 0, formerNanos = 0;
    for (int row = 1; row <= ROWS; row++) {
      Thread.sleep((long) (minutes * 60_000 / ROWS));
      long count = served.get() - formerServed, nanos = ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
      System.out.printf("%6.1f %11.0f %12d %13d %13d %9d %17d%n", minutes * row / ROWS, count * ROWS / minutes / 60,
          (nanos - formerNanos) / 1000 / Math.max(count, 1), residentKibibytes(), usedKibibytes("Metaspace"), usedKibibytes("Code.*"),
          ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount());
      formerServed += count;
      formerNanos = nanos;
    }
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    Endurance endurance = new Endurance();
    HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    server.createContext("/", endurance::serve);
    server.setExecutor(Executors.newCachedThreadPool());
    server.start();
    IntStream.range(0, CLIENTS).forEach(client -> new Thread(() -> request(server.getAddress().getPort(), client)).start());
    endurance.watch(args.length > 0 ? Double.parseDouble(args[0]) : 20);
    System.exit(0);
  }
}
