package dev.varve.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.io.Resources;
import dev.varve.model.error.Refusal;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.lang3.SystemUtils;
import org.tukaani.xz.XZInputStream;

/** Unpacks PostgreSQL's programs from the class path into a folder, and runs them. */
public final class PostgresPrograms {
    private final Path folder;
    private final Path home;
    private final Path log;

    public PostgresPrograms(Path folder, Path log) {
        this.folder = folder;
        this.home = folder.resolve("programs");
        this.log = log;
    }

    void install() throws IOException {
        if (Files.exists(home)) {
            return;
        }
        Path draft = folder.resolve("programs.new");
        if (Files.exists(draft)) {
            MoreFiles.deleteRecursively(draft, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        String archive = "/postgres-" + (SystemUtils.IS_OS_MAC ? "darwin" : "linux") + "-"
                + (SystemUtils.OS_ARCH.equals("aarch64") ? "arm_64" : "x86_64") + ".txz";
        try (var tar = new TarArchiveInputStream(new XZInputStream(new BufferedInputStream(
                Resources.getResource(PostgresPrograms.class, archive).openStream())))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                Path file = entry.resolveIn(draft);
                MoreFiles.createParentDirectories(file);
                if (entry.isSymbolicLink()) {
                    Files.createSymbolicLink(file, Path.of(entry.getLinkName()));
                } else if (!entry.isDirectory()) {
                    Files.copy(tar, file);
                    file.toFile().setExecutable((entry.getMode() & 1) != 0);
                }
            }
        }
        Files.move(draft, home);
    }

    boolean isServer(ProcessHandle process) {
        return process.info()
                .command()
                .filter(home.resolve("bin/postgres").toString()::equals)
                .isPresent();
    }

    /**
     * Runs a program with the given standard input, waits for it, and appends its output to the log.
     *
     * @throws Refusal with the end of the log, if the program fails
     */
    public void run(String input, String program, String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(NonRootLauncher.prefix(folder));
        command.add(home.resolve("bin").resolve(program).toString());
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        // Variables such as PGPORT and PGDATA are meant for the user's own servers.
        builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
        builder.environment().put("LC_ALL", "C");
        Process process = builder.start();
        try (OutputStream stdin = process.getOutputStream()) {
            stdin.write(input.getBytes(UTF_8));
        }
        if (process.waitFor() != 0) {
            List<String> lines =
                    new String(Files.readAllBytes(log), UTF_8).lines().toList();
            throw new Refusal("PostgreSQL's " + program + " failed. " + log + " ends with:\n  "
                    + String.join("\n  ", lines.subList(Math.max(0, lines.size() - 8), lines.size())));
        }
    }
}
