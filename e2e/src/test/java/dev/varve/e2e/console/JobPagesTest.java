package dev.varve.e2e.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.fresh;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Locator;
import dev.varve.e2e.harness.DatabaseClient;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.harness.VarveClient;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A job's page offers and says what is true, and leads to the rows that the job could not take. */
@ExtendWith({Chromium.class, SharedVarve.class})
class JobPagesTest {
    private static final String PEOPLE = """
            properties: [{name: id, type: integer, key: true}, {name: age, type: integer}, {name: note}]""";
    private static final String SCHEMA = """
            {"type": "struct", "fields": [{"field": "after", "type": "struct", "optional": true, "fields": [
              {"field": "id", "type": "int32"}, {"field": "age", "type": "string"},
              {"field": "note", "type": "int32", "name": "io.debezium.time.Date"}]}]}""";

    private final VarveClient varve;
    private final String slug = fresh("people");

    JobPagesTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void aFilesFaultyRowsCanBeReadWhateverBecameOfItsJob(Visitor user) {
        applyFileImport("fail");
        String badRows = IntStream.rangeClosed(1, 60)
                .mapToObj(id -> id + ",old " + id + ",fine\n")
                .collect(Collectors.joining());
        varve.attempt("load", slug, varve.file(".csv", "id,age,note\n" + badRows + "70,1,twice\n70,2,twice\n"));
        long failed = latestJob();
        user.open(varve, "/queue/" + failed);
        user.sees("62 bad rows");
        user.sees("Some rows share a key");
        assertThat(user.page.locator("main")).not().containsText(Pattern.compile("varve|--|bad_rows"));
        user.fitsBothWidths("job-failed");
        user.follow("Read the bad rows");
        user.sees("failed at 62 rows");
        assertThat(faulty(user).first()).hasText("old 1");
        user.follow("Next page");
        assertThat(faulty(user)).hasCount(12);
        assertThat(faulty(user).last()).hasText("70");
        user.fitsBothWidths("rejects-failed");
        Assertions.assertThat(varve.run("rejects", "--job", failed).text())
                .contains("! age   old 1\n", "    note  fine\n");

        Assertions.assertThat(varve.refusal("load", slug, varve.file(".csv", "id,age,note\n" + badRows)))
                .contains("60 bad rows")
                .doesNotContain("deduplicate");
        user.open(varve, "/history/" + slug + "/rejects?at=2024-01-05&job=" + failed);
        user.follow("Show those of all jobs");
        assertThat(user.page).hasURL(Pattern.compile("rejects\\?warned=false&at=2024-01-05$"));

        applyFileImport("reject");
        String file = "id,age,note\n1,old," + "long ".repeat(2500) + "end\n2,17,young\n3,30,fine\n";
        user.open(varve, "/queue/" + varve.load(slug, file, day(1), "--dry-run").get("id"));
        user.follow("Read them");
        assertThat(faulty(user)).hasText(new String[] {"old"});
        user.page.locator(".long summary").click();
        user.fitsBothWidths("rejects-dry-run");
        user.follow("Open the whole value");
        user.sees("long end");
        user.page.goBack();
        user.follow("With warnings");
        assertThat(faulty(user)).hasText(new String[] {"17"});
        Assertions.assertThat(varve.json("rejects", slug)).isEmpty();

        JsonNode loaded = varve.load(slug, file, day(1), "--distinct", "--mode", "insert");
        user.open(varve, "/queue/" + loaded.get("id"));
        assertThat(user.page.locator(".facts"))
                .containsText(Pattern.compile("Mode\\s*insert\\s*Clear\\s*no\\s*Distinct\\s*yes"));
        user.fitsBothWidths("job-loaded");
        user.follow("Read the rows with warnings");
        user.sees("breaks the rule adult");
        assertThat(faulty(user)).hasText(new String[] {"17"});
        user.fitsBothWidths("rejects-warned");

        varve.run("undo", loaded.get("id"));
        user.follow("Left out");
        user.sees("its rows went with it");
        user.open(varve, "/queue/" + loaded.get("id"));
        assertThat(user.page.getByText("Read the")).hasCount(0);

        varve.run("forget", slug, "2");
        Assertions.assertThat(varve.rows("SELECT job FROM stg.unloaded_row WHERE job BETWEEN %d AND %s"
                        .formatted(failed, loaded.get("id"))))
                .isEmpty();
        user.open(varve, "/history/" + slug + "/rejects?job=" + failed);
        user.sees("No rows of job " + failed + " are kept");
    }

    @Test
    void oneStreamIsPausedAndItsRejectedEventShowsItsColumns(Visitor user) {
        varve.apply("""
                sources: [{name: %1$s, kafka: {format: debezium}}]
                entities:
                  - title: %1$s
                    %2$s
                    imports: [{name: north, source: %1$s, from: %1$s_n}, {name: south, source: %1$s, from: %1$s_s}]
                """.formatted(slug, PEOPLE));
        try {
            TopicRecord event = TopicRecord.create(TopicRecord.row("id", 1, "age", "old", "note", 1), day(1), 10);
            varve.kafka().produce(slug + "_s", List.of(TopicRecord.create(TopicRecord.row("id", 2), day(1), 10)));
            varve.feed(
                    slug + "_n",
                    List.of(new TopicRecord(
                            event.key(), "{\"schema\": " + SCHEMA + ", \"payload\": " + event.value() + "}")));
            user.open(varve, "/queue?kind=stream&entity=" + slug);
            user.page.locator("tr:has-text('north') a").click();
            user.press("Retry rejected rows");
            user.sees("retries the rejected events");
            user.follow("Read them");
            assertThat(faulty(user)).hasText(new String[] {"old"});
            user.sees("1970-01-02");
            assertThat(user.page.locator(".rejects")).not().containsText("schema");
            user.fitsBothWidths("rejects-event");
            JsonNode reject = varve.json("rejects", slug).get(0);
            Assertions.assertThat(reject.get("data").asText()).contains("io.debezium.time.Date");
            Assertions.assertThat(reject.get("bad_columns")).hasToString("[\"age\"]");

            JsonNode dryRun = varve.json("retry", slug, "--dry-run").get("id");
            JsonNode wouldReject = varve.json("rejects", "--job", dryRun).get(0);
            Assertions.assertThat(List.of("import", "position", "reason", "data", "columns", "bad_columns"))
                    .allSatisfy(field ->
                            Assertions.assertThat(wouldReject.get(field)).isEqualTo(reject.get(field)));
            Assertions.assertThat(varve.json("rejects", slug)).containsExactly(reject);
            user.open(varve, "/queue/" + dryRun);
            user.follow("Read them");
            user.sees("found 1 row that can't be loaded");
            user.follow("Show those of all jobs");

            user.follow("Job " + reject.get("job"));
            user.press("Pause");
            assertThat(user.page.locator(".heading .state")).hasText("paused");
            assertThat(user.page.locator("main")).not().containsText("varve");
            user.fitsBothWidths("job-paused");
            user.open(varve, "/queue");
            user.fitsBothWidths("queue");
            user.open(varve, "/queue?state=paused&entity=" + slug);
            assertThat(user.page.locator(".jobs .detail")).containsText(new String[] {"north"});
            Assertions.assertThat(pausedImports()).containsExactly("north");

            varve.run("pause", slug, "--import", "south");
            user.follow("Job " + reject.get("job"));
            user.press("Resume");
            assertThat(user.button("Pause")).isVisible();
            Assertions.assertThat(pausedImports()).containsExactly("south");
        } finally {
            varve.run("delete", slug, "--force");
        }
    }

    @Test
    @Tag("long")
    void aCapturedTableIsResyncedAndItsReaderSpeaksOfEntities(Visitor user) {
        DatabaseClient shop = varve.database().create(slug);
        shop.execute("CREATE TABLE t (id int PRIMARY KEY, age int, note text); INSERT INTO t VALUES (1, 30, 'a')");
        varve.secret(slug, shop.password());
        varve.apply("""
                sources:
                  - {name: %1$s, postgres: {host: localhost, port: %3$d, database: %1$s, user: %4$s, password_secret: %1$s}}
                  - {name: %1$s_core, entities: {}}
                entities:
                  - title: %1$s
                    %2$s
                    imports: [{name: live, source: %1$s, from: public.t}]
                  - title: %1$s_mart
                    %2$s
                    imports: [{name: slim, source: %1$s_core, from: %1$s}]
                """.formatted(slug, PEOPLE, shop.port(), shop.user()));
        varve.run("wait", slug + "_mart");
        varve.run("load", slug, varve.file(".csv", "id,age,note\n1,99,a\n"));

        user.open(varve, "/queue?kind=stream&entity=" + slug);
        user.page.locator("tr:has-text('live') a").click();
        user.press("Resync");
        user.fitsBothWidths("resync-dialog");
        user.press("Resync the entity");
        user.sees("agrees with the source now");
        assertThat(user.page.locator(".figures")).containsText(Pattern.compile("Keys changed\\s*1"));
        user.fitsBothWidths("job-resync");

        user.open(varve, "/queue?kind=stream&entity=" + slug + "_mart");
        user.page.locator("tr:has-text('slim') a").click();
        user.press("Pause");
        assertThat(user.page.locator(".heading .state")).hasText("paused");
        assertThat(user.page.locator(".facts")).containsText(Pattern.compile("Reads\\s*" + slug));
        assertThat(user.page.locator("main")).not().containsText(Pattern.compile("topic|[Ee]vent|Resync"));
        user.fitsBothWidths("job-reading");
        varve.run("delete", slug + "_mart", "--force");
        varve.run("delete", slug, "--force");
    }

    @Test
    void onlyAStreamThatHasLostEventsOffersToSkipThem(Visitor user) throws Exception {
        varve.apply("""
                sources: [{name: %1$s, kafka: {format: debezium}}]
                entities:
                  - title: %1$s
                    %2$s
                    imports: [{name: main, source: %1$s, from: %1$s}]
                """.formatted(slug, PEOPLE));
        try (Admin admin = varve.kafka().admin()) {
            varve.feed(slug, List.of(TopicRecord.create(TopicRecord.row("id", 1), day(1), 10)));
            String stream = varve.rows("SELECT id FROM model.job WHERE kind = 'STREAM' AND entity = '" + slug + "'")
                    .get(0);
            varve.run("pause", slug);
            varve.database()
                    .execute("UPDATE stg.stream SET halt = 'stopped', halt_detail = 'a failure' WHERE job = " + stream);
            user.open(varve, "/queue/" + stream);
            assertThat(user.page.locator(".heading .state")).hasText("stopped");
            assertThat(user.button("Skip lost events")).hasCount(0);

            varve.run("resume", slug);
            varve.run("pause", slug);
            varve.kafka().produce(slug, List.of(TopicRecord.create(TopicRecord.row("id", 2), day(2), 20)));
            admin.deleteRecords(Map.of(new TopicPartition(slug, 0), RecordsToDelete.beforeOffset(2)))
                    .all()
                    .get();
            user.open(varve, "/queue/" + stream);
            user.press("Resume");
            user.sees("were deleted before they were read");
            user.press("Skip lost events");
            user.press("Skip and resume");
            assertThat(user.button("Pause")).isVisible();
            assertThat(user.button("Skip lost events")).hasCount(0);
        } finally {
            varve.run("delete", slug, "--force");
        }
    }

    @Test
    void aCancelledLoadLoadsNothing(Visitor user) throws SQLException {
        applyFileImport("fail");
        try (Connection blocker = varve.database().connect();
                Statement statement = blocker.createStatement()) {
            blocker.setAutoCommit(false);
            statement.execute("LOCK cor.cor_en_" + slug + " IN EXCLUSIVE MODE");
            user.open(varve, "/model/entities/" + slug + "?tab=configuration");
            user.press("Run");
            user.front()
                    .locator("input[type=file]")
                    .first()
                    .setInputFiles(Visitor.csv("a.csv", "id,age,note\n1,30,a\n"));
            user.press("Run");
            user.front().getByText("in the queue").click();
            user.sees("for a lock on");
            user.fitsBothWidths("job-waiting");
            user.press("Cancel the job");
            assertThat(user.page.locator(".heading .state")).hasText("cancelled");
            assertThat(user.button("Cancel the job")).hasCount(0);
        }
        varve.load(slug, "id,age,note\n2,40,b\n", day(1));
        Assertions.assertThat(varve.rows("SELECT id FROM cor.cor_en_" + slug + "_current"))
                .containsExactly("2");
    }

    private void applyFileImport(String badRows) {
        varve.apply("""
                sources: [{name: %1$s, files: {}}]
                entities:
                  - title: %1$s
                    %2$s
                    rules: [{name: adult, check: '`age` >= 18', action: warn}]
                    imports: [{name: main, source: %1$s, from: a.csv, bad_rows: %3$s}]
                """.formatted(slug, PEOPLE, badRows));
    }

    private long latestJob() {
        return Long.parseLong(varve.rows("SELECT max(id) FROM model.job WHERE entity = '" + slug + "'")
                .get(0));
    }

    private List<String> pausedImports() {
        return varve.json("jobs")
                .valueStream()
                .filter(job -> job.path("entity").asText().equals(slug)
                        && job.path("halt").asText().equals("paused"))
                .map(job -> job.path("import").asText())
                .toList();
    }

    /** The values that are marked as at fault. */
    private static Locator faulty(Visitor user) {
        return user.page.locator(".faulty dd");
    }
}
