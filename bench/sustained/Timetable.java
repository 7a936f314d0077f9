import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.time.LocalTime;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A server on the loopback address answers its own clients with a station's departures, in JSON. */
public class Timetable {
  static final int STATIONS = 200, REQUESTS = 2000;
  static final ObjectMapper JSON = new ObjectMapper();

  public record Departure(int station, String line, String time, int platform) {}

  static final Map<Integer, List<Departure>> DEPARTURES = IntStream.range(0, 60 * STATIONS)
      .mapToObj(i -> new Departure(i % STATIONS, "line " + i % 7, LocalTime.MIN.plusMinutes(i * 37L).toString(), i % 9))
      .collect(Collectors.groupingBy(Departure::station));

  static void answer(HttpExchange exchange) throws IOException {
    String[] query = exchange.getRequestURI().getQuery().split("[=&]");
    LocalTime after = LocalTime.parse(query[3]);
    byte[] body = JSON.writeValueAsBytes(DEPARTURES.get(Integer.valueOf(query[1])).stream()
        .filter(departure -> !LocalTime.parse(departure.time).isBefore(after))
        .sorted(Comparator.comparing(Departure::time)).collect(Collectors.groupingBy(Departure::line)));
    exchange.sendResponseHeaders(200, body.length);
    try (var stream = exchange.getResponseBody()) {
      stream.write(body);
    }
  }

  static long ask(int port, int request) {
    URI address = URI.create("http://127.0.0.1:%d/?station=%d&after=%02d:00".formatted(port, request % STATIONS, request % 13));
    try (InputStream body = address.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return JSON.readTree(body.readAllBytes()).findValues("platform").stream().mapToLong(JsonNode::asLong).sum();
    } catch (IOException failure) {
      throw new IllegalStateException(failure);
    }
  }

  public static void main(String[] args) throws Exception {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    ExecutorService workers = Executors.newFixedThreadPool(2);
    server.setExecutor(workers);
    server.createContext("/", Timetable::answer);
    server.start();
    try {
      Rounds.repeat(() -> IntStream.range(0, REQUESTS).parallel().mapToLong(i -> ask(server.getAddress().getPort(), i)).sum());
    } finally {
      server.stop(0);
      workers.shutdown();
    }
  }
}
