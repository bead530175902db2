package dev.varve.e2e.faults;

import static dev.varve.e2e.harness.VarveClient.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.Background;
import dev.varve.e2e.harness.CommandResult;
import dev.varve.e2e.harness.HeldLock;
import dev.varve.e2e.harness.VarveClient;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What the tables' users put in a load's way: a lock, a cancel, and rows that their constraints refuse. */
record LoadObstacles(RetryingUser user, SiteExports sites, MeterEvents meters) {
    /** The value that the constraints refuse. */
    static final int POISON = -7;

    /** The jobs of files with these suffixes must end as failed and as cancelled. */
    static final String POISONED_FILE = "-poisoned.csv";

    static final String CANCELLED_FILE = "-cancelled.csv";

    private static final String LOCK_SITES = "LOCK cor.cor_en_site IN SHARE MODE";

    void addConstraints() {
        varve().database().execute("""
                ALTER TABLE cor.cor_en_site ADD CONSTRAINT no_poison CHECK (staff <> %1$d);
                ALTER TABLE cor.cor_en_meter ADD CONSTRAINT no_poison CHECK (reading <> %1$d)""".formatted(POISON));
    }

    /** Keeps the lock until a job names its holder. */
    void blockLoads() throws Exception {
        try (HeldLock lock = new HeldLock(varve(), LOCK_SITES)) {
            String holder = "pid " + lock.pid();
            eventually()
                    .alias("a job names the session that it waits for")
                    .until(() -> user.insist("jobs", "--open").findValuesAsText("detail").stream()
                            .anyMatch(detail -> detail.contains(holder)));
        }
    }

    /** The lock keeps the load from committing, so the cancel can't come too late. */
    void cancelLoad() throws Exception {
        Path file = sites.exportWithExtraSite(1, CANCELLED_FILE);
        try (HeldLock unused = new HeldLock(varve(), LOCK_SITES)) {
            // The command may meet a model service that is away, and make no job.
            while (user.jobsOf(file).isEmpty()) {
                CompletableFuture<CommandResult> load = Background.supply(() -> load(file));
                eventually().alias("the cancelled job ends").until(() -> {
                    boolean commandEnded = load.isDone();
                    List<JsonNode> open = user.jobsOf(file).stream()
                            .filter(job -> !job.path("state").asText().equals("cancelled"))
                            .toList();
                    open.forEach(job -> varve().attempt("cancel", job.path("id").asLong()));
                    return commandEnded && open.isEmpty();
                });
            }
        }
    }

    void poisonRows() {
        meters.poisonNextEvent();
        Path file = sites.exportWithExtraSite(POISON, POISONED_FILE);
        eventually()
                .alias("the poisoned file fails")
                .until(() -> load(file).text().contains("no_poison"));
    }

    private CommandResult load(Path file) {
        return varve().attempt("load", "site", file, "--at", sites.afterLatestExport());
    }

    private VarveClient varve() {
        return user.varve();
    }
}
