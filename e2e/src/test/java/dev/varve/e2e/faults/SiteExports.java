package dev.varve.e2e.faults;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.VarveClient;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** The file jobs: a full export a day, by several users at once. Some come late, and some are undone or dry runs. */
final class SiteExports {
    static final int SITES = 600;
    private static final long PAUSE_MILLIS = 1000;

    record Site(String town, int staff) {}

    private final long seed;
    private final RetryingUser user;
    private final AtomicInteger exports = new AtomicInteger();
    private final NavigableMap<Instant, Map<Integer, Site>> standing = new ConcurrentSkipListMap<>();

    SiteExports(long seed, RetryingUser user) {
        this.seed = seed;
        this.user = user;
    }

    /** The exports that count, by their time. */
    NavigableMap<Instant, Map<Integer, Site>> standing() {
        return standing;
    }

    void load(BooleanSupplier goOn) throws InterruptedException {
        while (goOn.getAsBoolean()) {
            load(exports.incrementAndGet());
            Thread.sleep(PAUSE_MILLIS);
        }
    }

    /** An export for a job that must leave no trace: no other has its extra site. */
    Path exportWithExtraSite(int staff, String suffix) {
        Map<Integer, Site> export = export(exports.get(), new Random(seed));
        export.put(SITES, new Site("nowhere", staff));
        return file(export, suffix);
    }

    Instant afterLatestExport() {
        return VarveClient.day(exports.get()).plusSeconds(7200);
    }

    /** A request whose answer was lost is repeated, so a file may be loaded twice. That changes no table. */
    private void load(int number) {
        Random random = new Random(seed * 1_000_003 + number * 7919L);
        Map<Integer, Site> export = export(number, random);
        Path file = file(export, ".csv");
        int roll = random.nextInt(10);
        Instant at = roll == 0 ? VarveClient.day(number - 3).plusSeconds(3600) : VarveClient.day(number);
        if (roll == 1) {
            user.insist("load", "site", file, "--at", at, "--dry-run");
            return;
        }
        user.insist("load", "site", file, "--at", at);
        if (roll == 2) {
            undoAll(file);
        } else {
            standing.put(at, export);
        }
    }

    private Path file(Map<Integer, Site> export, String suffix) {
        StringBuilder csv = new StringBuilder("id,town,staff\n");
        export.forEach((id, site) -> csv.append(id + "," + site.town() + "," + site.staff() + "\n"));
        return user.varve().file(suffix, csv.toString());
    }

    private void undoAll(Path file) {
        VarveClient.eventually().until(() -> {
            boolean none = true;
            for (JsonNode job : user.jobsOf(file)) {
                if (!job.path("state").asText().equals("undone")) {
                    user.varve().attempt("undo", job.path("id").asLong());
                    none = false;
                }
            }
            return none;
        });
    }

    /** Each site's staff grows every fortieth day, and a few sites are missing. */
    private static Map<Integer, Site> export(int number, Random random) {
        Map<Integer, Site> sites = new TreeMap<>();
        for (int id = 0; id < SITES; id++) {
            if (random.nextInt(200) > 0) {
                sites.put(id, new Site("town " + (id + number) / 150, (id + number) / 40));
            }
        }
        return sites;
    }
}
