package dev.varve.standalone.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.awaitility.Awaitility;

/** A module's packaged Quarkus app, running as a process. */
public final class App implements AutoCloseable {
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private final Process process;
    private final Path console;

    private App(Process process, Path console) {
        this.process = process;
        this.console = console;
    }

    public static Path jar(String module) {
        return Path.of("..", module, "target/quarkus-app/quarkus-run.jar").toAbsolutePath();
    }

    public static App start(String module, Map<String, String> environment, List<String> words) {
        return Unchecked.get(() -> {
            List<String> command = new ArrayList<>(List.of(
                    JAVA,
                    "-Xmx1g",
                    "-XX:+UseSerialGC",
                    "-XX:TieredStopAtLevel=1",
                    "-jar",
                    jar(module).toString()));
            command.addAll(words);
            Path console = Files.createTempFile(logs(), module + "-", ".out");
            ProcessBuilder builder =
                    new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(console.toFile());
            builder.environment().putAll(environment);
            return new App(builder.start(), console);
        });
    }

    static Path logs() {
        return Unchecked.get(() -> Files.createDirectories(Path.of("target/varve-logs")));
    }

    /** Fails, with what the app has printed, if it ends first. */
    public void await(BooleanSupplier ready) {
        Awaitility.await().atMost(Duration.ofMinutes(3)).until(() -> ready.getAsBoolean() || !process.isAlive());
        if (!process.isAlive()) {
            throw new AssertionError("The app ended with status " + process.exitValue() + ":\n" + console());
        }
    }

    public String console() {
        return Unchecked.get(() -> Files.readString(console));
    }

    public int exitStatus() {
        Awaitility.await().atMost(Duration.ofMinutes(2)).until(() -> !process.isAlive());
        return process.exitValue();
    }

    public int stop() {
        process.destroy();
        return exitStatus();
    }

    public void kill() {
        process.destroyForcibly();
        exitStatus();
    }

    @Override
    public void close() {
        stop();
    }
}
