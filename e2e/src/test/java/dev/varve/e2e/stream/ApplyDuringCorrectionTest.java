package dev.varve.e2e.stream;

import static dev.varve.e2e.harness.VarveClient.eventually;
import static dev.varve.e2e.stream.StreamedEntity.CITY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.Background;
import dev.varve.e2e.harness.HeldLock;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** An import is changed while a correction of it, such as {@code reprocess}, is running. */
@ExtendWith(SharedVarve.class)
@Timeout(120)
class ApplyDuringCorrectionTest {
    private final VarveClient varve;
    private final TableEvents rows = new TableEvents("t");

    ApplyDuringCorrectionTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void aJoinThatChangesWhileItsRowsAreCopiedIsKept() throws SQLException {
        String addresses = VarveClient.fresh("addresses");
        String join = "mappings: {city: address.city}, joins: [{from: %s, as: address, left: %s, right: id}]";
        try (StreamedEntity entity = StreamedEntity.of(varve, CITY, join.formatted(addresses, "home"))) {
            varve.kafka()
                    .produce(
                            addresses,
                            List.of(rows.write(1, "id", 10, "city", "Oslo"), rows.write(2, "id", 11, "city", "Rome")));
            entity.feed(rows.write(3, "id", 1, "home", 10, "work", 11));

            CompletableFuture<?> reprocess;
            try (var copied = new HeldLock(varve, "LOCK stg.observation_" + id(entity))) {
                reprocess = reprocess(entity);
                awaitWaiter(copied);
                change(entity, join.formatted(addresses, "work"));
            }
            reprocess.join();

            varve.feed(addresses, List.of(rows.write(4, "id", 11, "city", "Bern")));
            assertThat(entity.versions("id, city")).containsExactly("1|Rome", "1|Bern");
        }
    }

    @Test
    void aCorrectionStartsOverIfItsImportChangesJustBeforeItCommits() throws SQLException {
        try (StreamedEntity entity = StreamedEntity.of(varve, CITY, "mappings: {city: home}")) {
            entity.feed(rows.write(1, "id", 1, "home", "Oslo", "work", "Rome"));

            CompletableFuture<?> reprocess;
            try (var committing = new HeldLock(varve, "LOCK stg.row_key IN SHARE MODE")) {
                reprocess = reprocess(entity);
                awaitWaiter(committing);
                change(entity, "mappings: {city: work}");
            }
            reprocess.join();

            assertThat(entity.versions("id, city")).containsExactly("1|Rome");
        }
    }

    private CompletableFuture<?> reprocess(StreamedEntity entity) {
        return Background.run(() -> varve.run("reprocess", entity.name()));
    }

    /** Returns when the import worker has stored the new import. */
    private void change(StreamedEntity entity, String importSettings) {
        String stored = "SELECT definition FROM stg.stream WHERE topics[1] = '" + entity.name() + "'";
        List<String> before = varve.rows(stored);
        entity.apply(CITY, importSettings);
        eventually().until(() -> !varve.rows(stored).equals(before));
    }

    private void awaitWaiter(HeldLock lock) throws SQLException {
        String waiters = "SELECT FROM pg_stat_activity WHERE %d = ANY(pg_blocking_pids(pid))".formatted(lock.pid());
        eventually().until(() -> !varve.rows(waiters).isEmpty());
    }

    private String id(StreamedEntity entity) {
        return varve.rows("SELECT id FROM stg.entity WHERE slug = '" + entity.name() + "'")
                .get(0);
    }
}
