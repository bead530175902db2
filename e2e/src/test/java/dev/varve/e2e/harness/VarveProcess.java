package dev.varve.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The packaged {@code varve up} on free ports and a temporary folder, for tests that stop, kill or restart it. */
public final class VarveProcess implements RunningVarve {
    private final Path folder = Unchecked.get(() -> Files.createTempDirectory("varve-test"));
    private final Path data = folder.resolve("data");
    private final VarveClient varve = new VarveClient(data);
    private final Map<String, String> settings = new HashMap<>();
    private AppProcess app;

    public static VarveProcess started() {
        return started(Map.of());
    }

    /** With those variables in its environment. */
    public static VarveProcess started(Map<String, String> settings) {
        VarveProcess process = new VarveProcess();
        process.settings.putAll(settings);
        process.start();
        return process;
    }

    @Override
    public VarveClient varve() {
        return varve;
    }

    /** Returns when it is ready. */
    public void start() {
        start(
                "up",
                "--data",
                data.toString(),
                "--port",
                "0",
                "--kafka-port",
                "0",
                "--db-port",
                Integer.toString(FreePort.next()));
    }

    /** Starts it with another command, which must write {@code connection.json} in {@code VARVE_DATA}. */
    public void start(String... words) {
        start(() -> AppProcess.start("standalone", environment(), List.of(words)));
    }

    /** Starts it from that installation, with a command that must write {@code connection.json}. */
    public void start(Installation installation, String... words) {
        start(() -> installation.start(varve.environment(), List.of(words)));
    }

    private void start(Supplier<AppProcess> launch) {
        Path ready = data.resolve("connection.json");
        Unchecked.get(() -> Files.deleteIfExists(ready));
        app = launch.get();
        app.await(() -> Files.exists(ready));
    }

    /** The server prunes every two seconds, so a test of pruning only has to backdate its rows. */
    private Map<String, String> environment() {
        Map<String, String> environment = new HashMap<>(varve.environment());
        environment.putAll(settings);
        environment.put("VARVE_PRUNE_EVERY", "2s");
        return environment;
    }

    /** What it has printed since its last start. */
    public String console() {
        return app.console();
    }

    /** Waits until it has ended by itself. */
    public int exitStatus() {
        return app.exitStatus();
    }

    /** As {@code kill -9}. */
    public void kill() {
        app.kill();
    }

    /** As SIGTERM, which must end in exit status 0. */
    public void stop() {
        assertThat(app.stop()).as(app.console()).isZero();
    }

    /** Keeps the logs in {@code target/varve-logs}. */
    @Override
    public void close() throws IOException {
        if (app != null) {
            app.close();
        }
        varve.close();
        Path log = data.resolve("logs/varve.log");
        if (Files.exists(log)) {
            Files.copy(log, AppProcess.logs().resolve(folder.getFileName() + ".log"));
        }
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
