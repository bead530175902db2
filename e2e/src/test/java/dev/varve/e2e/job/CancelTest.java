package dev.varve.e2e.job;

import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.Cities;
import dev.varve.e2e.harness.CommandResult;
import dev.varve.e2e.harness.HeldLock;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.StartedJob;
import dev.varve.e2e.harness.VarveClient;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A job can be cancelled at each stage of its work, and then leaves no trace. */
@ExtendWith(SharedVarve.class)
class CancelTest {
    private static final String OSLO = "id,city\n1,Oslo\n";
    private static final String ROME = "id,city\n1,Rome\n2,Graz\n";

    private final VarveClient varve;

    CancelTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void aBlockedLoadAndTheJobsBehindIt() throws SQLException {
        String name = Cities.entity(varve, "");
        varve.load(name, OSLO, day(1));
        try (var unused = new HeldLock(varve, "LOCK cor.cor_en_" + name + " IN EXCLUSIVE MODE")) {
            StartedJob first = StartedJob.load(varve, name, ROME, day(2));
            StartedJob staged = StartedJob.post(varve, "/api/entities/" + name + "/check", Map.of("repair", true));
            StartedJob queued = StartedJob.load(varve, name, ROME, day(3));
            StartedJob forget =
                    StartedJob.post(varve, "/api/entities/" + name + "/forget", Map.of("key", List.of("1")));
            first.await("for a lock on cor.cor_en_" + name);
            staged.await("waiting behind job " + first.id());
            queued.await("waiting behind job " + first.id());

            List.of(queued, staged, first).forEach(StartedJob::cancel);
            forget.await("waiting: ");
            forget.cancel();
            awaitNoSession("wait_event_type = 'Lock'");
        }
        assertOnlyOsloWasLoaded(name);
    }

    @Test
    void aJobThatStages() throws SQLException {
        String name = Cities.entity(varve, "");
        varve.load(name, OSLO, day(1));
        try (var lock = HeldLock.onStaging(varve, name)) {
            StartedJob load = StartedJob.load(varve, name, ROME, day(2));
            load.await("pid " + lock.pid());
            load.cancel();
        }
        assertOnlyOsloWasLoaded(name);
    }

    @Test
    void aLoadThatIsWriting() {
        String name = Cities.entity(varve, "");
        varve.load(name, OSLO, day(1));
        Cities.stallInsertsOf(varve, name, "Graz");
        StartedJob load = StartedJob.load(varve, name, ROME, day(2));
        eventually().until(() -> hasSession("wait_event = 'PgSleep'"));

        load.cancel();

        assertOnlyOsloWasLoaded(name);
    }

    @Test
    void anApplyThatWaits() throws SQLException {
        String name = Cities.entity(varve, "");
        String wider = Cities.model(name, "").replace("{name: city}", "{name: city}, {name: country}");
        try (var lock = new HeldLock(varve, "SELECT FROM cor.cor_en_" + name)) {
            StartedJob apply = StartedJob.apply(varve, wider);
            apply.await("pid " + lock.pid());
            // A reader that queues behind the apply makes it step aside.
            assertThat(varve.rows(Cities.current(name))).isEmpty();
            apply.cancel();
            Cities.entity(varve, "");
        }
        String columns =
                "SELECT FROM information_schema.columns WHERE table_name = 'cor_en_%s' AND column_name = 'country'"
                        .formatted(name);
        assertThat(varve.rows(columns)).isEmpty();
        varve.apply(wider);
        assertThat(varve.rows(columns)).hasSize(1);
    }

    @Test
    void theRaceWithTheCommitHasOneWinner() throws SQLException {
        String name = Cities.entity(varve, "");
        String undoable = varve.load(name, OSLO, day(1)).get("id").asText();
        assertThat(varve.refusal("cancel", undoable)).contains("too late", "varve undo " + undoable);

        List<String> loaded = new ArrayList<>(List.of("1|Oslo"));
        for (int key = 2; key < 6; key++) {
            StartedJob load;
            CommandResult cancel = null;
            // The load is held at its last write, and set free just before or just after the cancel.
            try (var unused = new HeldLock(varve, "LOCK cor.load_log IN SHARE MODE")) {
                load = StartedJob.load(varve, name, "id,city\n" + key + ",Lima\n", day(key));
                eventually().until(() -> hasSession("wait_event_type = 'Lock' AND query LIKE '%cor.load_log%'"));
                if (key % 2 == 0) {
                    cancel = varve.attempt("cancel", load.id());
                    assertThat(cancel.status()).isZero();
                }
            }
            boolean cancelled = (cancel == null ? varve.attempt("cancel", load.id()) : cancel).status() == 0;
            load.await(cancelled ? "cancelled: " : "succeeded: ");
            if (!cancelled) {
                loaded.add(key + "|Lima");
            }
        }
        varve.run("check", name);
        assertThat(varve.rows(Cities.current(name))).isEqualTo(loaded);
    }

    /** The next load and a fold of all staging show no trace of the cancelled jobs. */
    private void assertOnlyOsloWasLoaded(String name) {
        varve.load(name, "id,city\n3,Lima\n", day(4));
        varve.run("check", name);
        assertThat(varve.rows("SELECT id, city FROM cor.cor_en_" + name + " WHERE id > 0 ORDER BY id"))
                .containsExactly("1|Oslo", "3|Lima");
    }

    private void awaitNoSession(String condition) {
        eventually().until(() -> !hasSession(condition));
    }

    private boolean hasSession(String condition) {
        return !varve.rows("SELECT FROM pg_stat_activity WHERE application_name LIKE 'varve/%' AND " + condition)
                .isEmpty();
    }
}
