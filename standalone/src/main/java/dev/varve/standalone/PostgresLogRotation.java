package dev.varve.standalone;

import io.quarkus.runtime.configuration.MemorySize;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/**
 * Limits PostgreSQL's log to the size of Varve's own. The server keeps the file open, so it is copied and emptied, not
 * renamed.
 */
@Singleton
class PostgresLogRotation {
    private final Path log;
    private final long mostBytes;

    PostgresLogRotation(
            @ConfigProperty(name = "quarkus.log.file.path") String varveLog,
            @ConfigProperty(name = "quarkus.log.file.rotation.max-file-size") MemorySize most) {
        this.log = Path.of(varveLog).resolveSibling("postgres.log");
        this.mostBytes = most.asLongValue();
    }

    @Scheduled(every = "${varve.prune-every}", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void rotate() throws IOException {
        if (log.toFile().length() > mostBytes) {
            Files.copy(log, log.resolveSibling("postgres.log.1"), StandardCopyOption.REPLACE_EXISTING);
            Files.write(log, new byte[0]);
        }
    }
}
