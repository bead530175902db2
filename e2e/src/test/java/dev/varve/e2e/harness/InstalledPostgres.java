package dev.varve.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.postgres.EmbeddedPostgres;
import dev.varve.postgres.PostgresPrograms;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The machine's own PostgreSQL. Varve's has no {@code pg_dump}, and one from another installation dumps no server that
 * is newer than itself; so a test of dumps runs Varve on that installation's server.
 */
public record InstalledPostgres(Path programs) {
    private static final Path DEBIAN = Path.of("/usr/lib/postgresql");

    /** The folder that {@code -Dpostgres.bin} names, or else Debian's newest. */
    public static Optional<InstalledPostgres> find() throws IOException {
        String named = System.getProperty("postgres.bin");
        if (named != null) {
            return Optional.of(new InstalledPostgres(Path.of(named)));
        }
        if (!Files.isDirectory(DEBIAN)) {
            return Optional.empty();
        }
        try (Stream<Path> versions = Files.list(DEBIAN)) {
            return versions.map(version -> version.resolve("bin"))
                    .filter(bin -> Files.exists(bin.resolve("initdb")) && Files.exists(bin.resolve("pg_dump")))
                    .max(Comparator.naturalOrder())
                    .map(InstalledPostgres::new);
        }
    }

    /** Gives a new data folder these programs and a cluster made by them, which {@code varve up} takes for its own. */
    public void furnish(Path data, String password) throws IOException, InterruptedException {
        Files.writeString(Files.createDirectories(data.resolve("credentials")).resolve("database-password"), password);
        Path folder = data.resolve("postgres");
        Path bin = Files.createDirectories(folder.resolve("programs/bin"));
        for (String program : List.of("initdb", "pg_ctl", "postgres")) {
            Files.copy(programs.resolve(program), bin.resolve(program));
        }
        for (String sibling : List.of("lib", "share")) {
            if (Files.exists(programs.resolveSibling(sibling))) {
                Files.createSymbolicLink(bin.resolveSibling(sibling), programs.resolveSibling(sibling));
            }
        }
        PostgresPrograms copies = new PostgresPrograms(folder, data.resolve("initdb.log"));
        String cluster = folder.resolve("data").toString();
        copies.run(
                "",
                "initdb",
                "--pgdata=" + cluster,
                "--username=" + EmbeddedPostgres.USER,
                "--pwfile=" + data.resolve("credentials/database-password"),
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                "--no-sync");
        copies.run("CREATE DATABASE varve", "postgres", "--single", "-D", cluster, "postgres");
    }

    public void run(String program, Object... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(programs.resolve(program).toString()));
        Stream.of(arguments).map(String::valueOf).forEach(command::add);
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        List<String> output = process.inputReader().lines().toList();
        assertThat(process.waitFor()).as("%s: %s", program, output).isZero();
    }
}
