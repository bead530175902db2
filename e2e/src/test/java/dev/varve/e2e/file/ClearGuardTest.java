package dev.varve.e2e.file;

import static dev.varve.e2e.file.FileEntities.CITY;
import static dev.varve.e2e.harness.VarveClient.day;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Which files with {@code clear} are held. */
@ExtendWith(SharedVarve.class)
class ClearGuardTest {

    private final VarveClient varve;
    private final FileEntities entities;

    ClearGuardTest(VarveClient varve) {
        this.varve = varve;
        this.entities = new FileEntities(varve);
    }

    @Test
    void aFileIsJudgedAgainstTheKeysOfItsOwnTime() {
        String entity = entities.make(CITY, "clear: true");
        varve.load(entity, export(1, 200), day(1));
        assertThat(refusal(entity, export(1, 179), day(2))).contains("179 keys", "held 200", "--force", "max_shrink");
        assertThat(refusal(entity, export(1001, 1200), day(2))).contains("delete 200 of the 200 keys");

        long delta = varve.load(entity, export(201, 300), day(5), "--no-clear")
                .path("id")
                .asLong();
        assertThat(refusal(entity, export(1, 200), day(6))).contains("held 300");
        varve.load(entity, export(1, 180), day(3));

        varve.run("undo", delta);
        varve.load(entity, export(1, 170), day(6));
        varve.load(entity, export(1, 20), day(7), "--force");
        assertThat(entities.current(entity, "id")).hasSize(20);
    }

    @Test
    void rejectedRowsCountForTheFileAndBringNoKeys() {
        String entity = entities.make(CITY, "clear: true, bad_rows: reject");
        String repeated = rows(151, 200, ",Oslo") + rows(151, 200, ",Rome");
        varve.load(entity, export(1, 150) + repeated, day(1));
        varve.load(entity, export(1, 150), day(2));
        varve.load(entity, export(1, 110) + rows(111, 125, ",Oslo").repeat(2) + ",Oslo\n".repeat(10), day(3));
        assertThat(entities.current(entity, "id")).hasSize(125);
    }

    @Test
    void keysThatAnUpdateSkippedAreNotHeld() {
        String entity = entities.make(CITY, "");
        varve.load(entity, export(1, 100), day(1));
        varve.load(entity, export(1, 300), day(2), "--mode", "update");
        varve.load(entity, export(1, 95), day(3), "--clear");
        assertThat(entities.current(entity, "id")).hasSize(95);
    }

    @Test
    void datedRowsCountByKeyAndAtTheirOwnTimes() {
        String entity = entities.make(CITY, "clear: true, time: at");
        String header = "id,city,at,until\n";
        String adopted = header + rows(1, 200, ",Oslo,2025-01-01,") + rows(201, 300, ",Oslo,2025-01-01,2025-06-01");
        varve.run("adopt", entity, varve.file(".csv", adopted), "--valid-from", "at", "--valid-to", "until");

        String twice = header + rows(1, 150, ",Rome,2025-08-01,") + rows(1, 150, ",Bern,2025-09-01,");
        assertThat(refusal(entity, twice, day(1))).contains("150 keys", "held 200");
    }

    private String refusal(String entity, String csv, Instant at) {
        return varve.refusal("load", entity, varve.file(".csv", csv), "--at", at);
    }

    private static String export(int first, int last) {
        return "id,city\n" + rows(first, last, ",Oslo");
    }

    private static String rows(int first, int last, String cells) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(id -> id + cells + "\n")
                .collect(joining());
    }
}
