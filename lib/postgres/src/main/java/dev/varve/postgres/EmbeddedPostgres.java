package dev.varve.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.io.Resources;
import dev.varve.model.error.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * Installs, starts and stops a real PostgreSQL server in a folder. The server runs outside Varve's process group, so
 * Ctrl-C does not stop it while Varve is still finishing its work.
 */
public final class EmbeddedPostgres implements AutoCloseable {
    public static final String USER = "varve";
    private static final String DATABASE = "varve";

    /**
     * How long {@code pg_ctl} waits. It is long because recovery after a power cut replays up to {@code max_wal_size}
     * of log.
     */
    private static final String TIMEOUT_OPTION = "--timeout=1800";

    private static final int WATCH_MILLIS = 500;

    private final PostgresPrograms programs;
    private final Path data;
    private final Path log;
    private final String password;

    public EmbeddedPostgres(Path folder, Path log, String password) {
        this.programs = new PostgresPrograms(folder, log);
        this.data = folder.resolve("data");
        this.log = log;
        this.password = password;
    }

    public static String jdbcUrl(int port) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/" + DATABASE;
    }

    public String url(int port) {
        return "postgresql://" + USER + ":" + password + "@127.0.0.1:" + port + "/" + DATABASE;
    }

    public void start(int port) throws IOException, InterruptedException {
        programs.install();
        if (!Files.exists(data)) {
            create();
        }
        Files.writeString(
                data.resolve("postgresql.conf"),
                Resources.toString(Resources.getResource(getClass(), "/embedded/postgresql.conf"), UTF_8));
        programs.run("", "pg_ctl", "start", "--pgdata=" + data, "--log=" + log, "--options=-p " + port, TIMEOUT_OPTION);
    }

    /**
     * Creates the cluster in a temporary folder and then renames it, so that a killed start leaves no half-made
     * cluster.
     */
    private void create() throws IOException, InterruptedException {
        Path draft = data.resolveSibling("data.new");
        if (Files.exists(draft)) {
            MoreFiles.deleteRecursively(draft, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        Path passwordFile = Files.writeString(data.resolveSibling("password"), password);
        try {
            programs.run(
                    "",
                    "initdb",
                    "--pgdata=" + draft,
                    "--username=" + USER,
                    "--pwfile=" + passwordFile,
                    "--auth=scram-sha-256",
                    "--encoding=UTF8",
                    "--locale=C",
                    "--locale-provider=builtin",
                    "--builtin-locale=C.UTF-8");
        } finally {
            Files.delete(passwordFile);
        }
        programs.run("CREATE DATABASE " + DATABASE, "postgres", "--single", "-D", draft.toString(), "postgres");
        Files.move(draft, data);
    }

    /**
     * Completes when the running server has ended. It polls, because {@link ProcessHandle#onExit} waits until the
     * process is reaped, which in a container may never happen.
     */
    public CompletableFuture<Void> onExit() throws IOException {
        return onExit(server().orElseThrow(() -> new Refusal("PostgreSQL has stopped; see " + log + ".")));
    }

    private CompletableFuture<Void> onExit(ProcessHandle process) {
        CompletableFuture<Void> ended = new CompletableFuture<>();
        watch(process, ended);
        return ended;
    }

    private void watch(ProcessHandle process, CompletableFuture<Void> ended) {
        if (programs.isServer(process)) {
            CompletableFuture.delayedExecutor(WATCH_MILLIS, TimeUnit.MILLISECONDS)
                    .execute(() -> watch(process, ended));
        } else {
            ended.complete(null);
        }
    }

    /** Stops this folder's server, whoever started it. */
    public void stop() throws IOException, InterruptedException {
        if (server().isPresent()) {
            programs.run("", "pg_ctl", "stop", "--pgdata=" + data, "--mode=fast", TIMEOUT_OPTION);
        } else if (Files.exists(pidFile())) {
            // The server was killed. Its busy sessions may still run, and would keep a new server from starting.
            for (ProcessHandle orphan :
                    ProcessHandle.allProcesses().filter(programs::isServer).toList()) {
                if (orphan.destroyForcibly()) {
                    onExit(orphan).join();
                }
            }
            // Another program may have the old process id by now, and PostgreSQL would take it for a running server.
            Files.deleteIfExists(pidFile());
        }
    }

    private Optional<ProcessHandle> server() throws IOException {
        return recordedProcess().filter(programs::isServer);
    }

    private Optional<ProcessHandle> recordedProcess() throws IOException {
        if (!Files.exists(pidFile())) {
            return Optional.empty();
        }
        return Files.readAllLines(pidFile()).stream()
                .findFirst()
                .map(NumberUtils::toLong)
                .flatMap(ProcessHandle::of);
    }

    private Path pidFile() {
        return data.resolve("postmaster.pid");
    }

    @Override
    public void close() throws IOException {
        try {
            stop();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
