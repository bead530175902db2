package dev.varve.e2e.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.awaitility.Awaitility;

/** A module's packaged Quarkus app, running as a process. */
public final class AppProcess implements AutoCloseable {
    public static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    /** JVM options for a quick start, since most processes of a test spend longer starting than working. */
    public static final List<String> CHEAP_START = List.of(
            "-Xms192m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote");

    private final Process process;
    private final Path console;

    private AppProcess(Process process, Path console) {
        this.process = process;
        this.console = console;
    }

    public static Path jar(String module) {
        return Path.of("..", module, "target/quarkus-app/quarkus-run.jar").toAbsolutePath();
    }

    public static AppProcess start(String module, Map<String, String> environment, List<String> words) {
        List<String> command = new ArrayList<>(List.of(JAVA, "-Xmx1g"));
        command.addAll(CHEAP_START);
        command.addAll(List.of("-jar", jar(module).toString()));
        command.addAll(words);
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        return start(module, builder);
    }

    /** Starts any command. {@code module} names the file that keeps its output. */
    public static AppProcess start(String module, ProcessBuilder builder) {
        return Unchecked.get(() -> {
            Path console = Files.createTempFile(logs(), module + "-", ".out");
            return new AppProcess(
                    builder.redirectErrorStream(true)
                            .redirectOutput(console.toFile())
                            .start(),
                    console);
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

    public ProcessHandle process() {
        return process.toHandle();
    }

    public String console() {
        return Unchecked.get(() -> Files.readString(console));
    }

    public int exitStatus() {
        Awaitility.await().atMost(Duration.ofMinutes(2)).until(() -> !process.isAlive());
        return process.exitValue();
    }

    /** Sends SIGTERM, and doesn't wait. */
    public void terminate() {
        process.destroy();
    }

    public int stop() {
        terminate();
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
