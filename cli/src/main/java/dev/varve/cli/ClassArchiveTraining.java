package dev.varve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.varve.cli.client.ApiClient;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Runs the usual commands against a stand-in server. The launcher runs this once to record a class data archive, with
 * which later commands start faster.
 */
public final class ClassArchiveTraining {
    /** Can be parsed both as a job and as an upload. */
    private static final String ANSWER = """
            {"id": 1, "kind": "load", "entity": "e", "state": "succeeded", "file": "f", "read": 1, "progress": 1.0,
             "keys_added": 1, "keys_changed": 0, "keys_deleted": 0, "removed_keys_by_entity": {},
             "removed_keys": [], "differences": [], "warnings": [], "created_by": "token",
             "created_at": "2026-01-01T00:00:00.5Z", "ended_at": "2026-01-01T00:00:01Z"}""";

    private static final String WAITED = """
            {"pending": [], "problems": [], "rejected": {"e": 0}, "horizon": {"marks": {}, "problems": []}}""";

    private ClassArchiveTraining() {}

    public static void main(String[] arguments) throws IOException {
        ApiClient.warmUp();
        System.exit(play() ? 0 : 1);
    }

    /** Whether every command succeeded, and so ran to its end. */
    static boolean play() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", ClassArchiveTraining::answer);
        Path data = Files.createTempDirectory("varve");
        Path file = Files.writeString(
                data.resolve("connection.json"),
                "{\"url\": \"http://127.0.0.1:" + server.getAddress().getPort() + "\", \"token\": \"none\"}");
        server.start();
        try {
            return List.of(
                            List.of("jobs"),
                            List.of("jobs", "--json"),
                            List.of("jobs", "1"),
                            List.of("load", "e", file.toString(), "--at", "2026-01-01"),
                            List.of("load", "e", file.toString(), "--json"),
                            List.of("wait", "--timeout", "1"),
                            List.of("--help"))
                    .stream()
                    .allMatch(words -> succeeds(data, words));
        } finally {
            server.stop(0);
            Files.delete(file);
            Files.delete(data);
        }
    }

    private static boolean succeeds(Path data, List<String> words) {
        OutputStream nowhere = OutputStream.nullOutputStream();
        return Varve.run(Map.of("VARVE_DATA", data.toString()), nowhere, nowhere, words.toArray(String[]::new)) == 0;
    }

    private static void answer(HttpExchange exchange) throws IOException {
        String body = switch (exchange.getRequestURI().getPath()) {
            case "/api/jobs" -> "[" + ANSWER + "]";
            case "/api/wait" -> WAITED;
            default -> ANSWER;
        };
        try (exchange) {
            exchange.getRequestBody().readAllBytes();
            byte[] bytes = body.getBytes(UTF_8);
            exchange.sendResponseHeaders(200, bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }
}
