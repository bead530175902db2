package dev.varve.e2e.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.varve.model.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Drives a running Varve from outside, as a user does: by its command, its API, Kafka and SQL. */
public final class VarveClient implements AutoCloseable {
    private static final Path CLI = Path.of("../cli/target/varve-cli.jar").toAbsolutePath();
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final Path data;
    private final Path scratch = Unchecked.get(() -> Files.createTempDirectory("varve-files"));

    public VarveClient(Path data) {
        this.data = data;
    }

    /** A name that no other test has. */
    public static String fresh(String stem) {
        return stem + "_" + UUID.randomUUID().toString().substring(0, 8);
    }

    /** Midnight on the nth day of 2026. */
    public static Instant day(int n) {
        return Instant.parse("2026-01-01T00:00:00Z").plus(Duration.ofDays(n - 1));
    }

    /** Waits up to two minutes for a condition. */
    public static ConditionFactory eventually() {
        return Awaitility.await()
                .atMost(Duration.ofMinutes(2))
                .pollDelay(Duration.ZERO)
                .pollInSameThread();
    }

    public Path data() {
        return data;
    }

    /** A field of {@code connection.json}: url, token, database or kafka. */
    public String connection(String field) {
        return connection().required(field).asText();
    }

    private JsonNode connection() {
        return Unchecked.get(
                () -> Json.MAPPER.readTree(data.resolve("connection.json").toFile()));
    }

    public DatabaseClient database() {
        return new DatabaseClient(URI.create(connection("database")));
    }

    public KafkaClients kafka() {
        return new KafkaClients(
                connection("kafka"), connection().path("kafka_password").textValue());
    }

    public Map<String, String> environment() {
        return Map.of("VARVE_DATA", data.toString());
    }

    /** Runs the command in this JVM, and returns its result whether or not it succeeds. */
    public CommandResult attempt(Object... words) {
        return attemptWith(Map.of(), words);
    }

    public CommandResult attemptWith(Map<String, String> variables, Object... words) {
        Map<String, String> environment = new HashMap<>(environment());
        environment.putAll(variables);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = dev.varve.cli.Varve.run(
                environment, out, err, Stream.of(words).map(String::valueOf).toArray(String[]::new));
        return new CommandResult(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** Runs the packaged command as a process, and returns its result whether or not it succeeds. */
    public CommandResult spawn(Object... words) {
        List<String> command = new ArrayList<>(
                List.of(AppProcess.JAVA, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", CLI.toString()));
        Stream.of(words).map(String::valueOf).forEach(command::add);
        Path out = file(".out", "");
        Path err = file(".err", "");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("VARVE_"));
        builder.environment().putAll(environment());
        return Unchecked.get(() -> {
            Process process = builder.start();
            process.getOutputStream().close();
            if (!process.waitFor(3, TimeUnit.MINUTES)) {
                process.destroyForcibly();
                throw new AssertionError("varve " + List.of(words) + " did not end:\n" + Files.readString(err));
            }
            return new CommandResult(process.exitValue(), Files.readString(out), Files.readString(err));
        });
    }

    /** Runs a command that must succeed. */
    public CommandResult run(Object... words) {
        CommandResult outcome = attempt(words);
        assertThat(outcome.status())
                .as("varve %s:%n%s", List.of(words), outcome.text())
                .isZero();
        return outcome;
    }

    public JsonNode json(Object... words) {
        return run(Stream.concat(Stream.of(words), Stream.of("--json")).toArray())
                .json();
    }

    /** Runs a command that must be refused, without a stack trace, and returns all that it printed. */
    public String refusal(Object... words) {
        CommandResult outcome = attempt(words);
        assertThat(outcome.status())
                .as("varve %s:%n%s", List.of(words), outcome.text())
                .isOne();
        assertThat(outcome.err()).doesNotContain("\tat ");
        return outcome.text();
    }

    public CommandResult apply(String yaml, Object... flags) {
        return run(Stream.concat(Stream.of("apply", file(".yaml", yaml)), Stream.of(flags))
                .toArray());
    }

    /** Loads CSV text, and returns the job. */
    public JsonNode load(String entity, String csv, Instant at, Object... flags) {
        return json(Stream.concat(Stream.of("load", entity, file(".csv", csv), "--at", at), Stream.of(flags))
                .toArray());
    }

    /** Produces the events and waits until they are loaded or rejected. */
    public void feed(String topic, List<TopicRecord> events) {
        kafka().produce(topic, events);
        run("wait", "--timeout", 120);
    }

    /** A new temporary file whose name ends with that suffix. */
    public Path file(String suffix, String content) {
        return file(suffix, content.getBytes(UTF_8));
    }

    public Path file(String suffix, byte[] content) {
        return Unchecked.get(() -> Files.write(scratch.resolve(fresh("file") + suffix), content));
    }

    /** Puts a secret where a model's {@code password_secret} finds it. */
    public void secret(String name, String value) {
        Unchecked.get(() -> Files.writeString(data.resolve("secrets").resolve(name), value));
    }

    /** As {@link DatabaseClient#rows}. */
    public List<String> rows(String query) {
        return database().rows(query);
    }

    /** Those columns of every version of the entity, ordered by the key column and then by time. */
    public List<String> versions(String entity, String keyColumn, String columns) {
        return rows("SELECT %s FROM cor.cor_en_%s_result WHERE %2$s_sk <> -1 ORDER BY %s, bg_validfromtimestamp"
                .formatted(columns, entity, keyColumn));
    }

    public HttpResponse<String> get(String path) {
        return send(request(path));
    }

    public HttpResponse<String> post(String path, String json) {
        return send(request(path)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json)));
    }

    /** A request to a path such as {@code /api/jobs}, with the token. */
    public HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(connection("url") + path))
                .timeout(Duration.ofMinutes(2))
                .header("Authorization", "Bearer " + connection("token"));
    }

    public HttpResponse<String> send(HttpRequest.Builder request) {
        return Unchecked.get(() -> HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString()));
    }

    @Override
    public void close() throws IOException {
        MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
