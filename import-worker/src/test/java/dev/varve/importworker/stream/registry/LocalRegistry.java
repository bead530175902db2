package dev.varve.importworker.stream.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.varve.model.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** The reading half of Confluent's schema registry API, on a free local port, for one user. */
public final class LocalRegistry implements AutoCloseable {
    static final String USER = "reader";
    static final String PASSWORD = "open sésame";

    private static final String ROOT = "/apis/ccompat";
    private static final String LOGIN =
            "Basic " + Base64.getEncoder().encodeToString((USER + ":" + PASSWORD).getBytes(UTF_8));

    final List<String> requests = new CopyOnWriteArrayList<>();
    volatile boolean overloaded;

    private final Map<String, Map<String, ?>> answers = new ConcurrentHashMap<>();
    private final HttpServer server;

    LocalRegistry() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext(ROOT, this::answer);
        server.start();
    }

    String origin() {
        return "http://localhost:" + server.getAddress().getPort();
    }

    String url() {
        return origin() + ROOT + "/";
    }

    void put(String path, Map<String, ?> answer) {
        answers.put(path, answer);
    }

    private void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getRawPath().substring(ROOT.length());
        requests.add(path);
        if (overloaded) {
            send(exchange, 503, Map.of());
        } else if (!LOGIN.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            send(exchange, 401, Map.of("error_code", 401));
        } else if (answers.containsKey(path)) {
            send(exchange, 200, answers.get(path));
        } else {
            send(exchange, 404, Map.of("error_code", path.startsWith("/schemas") ? 40403 : 40401));
        }
    }

    private static void send(HttpExchange exchange, int status, Map<String, ?> answer) throws IOException {
        try (exchange) {
            byte[] body = Json.MAPPER.writeValueAsBytes(answer);
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
