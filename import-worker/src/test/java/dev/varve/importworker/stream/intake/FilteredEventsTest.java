package dev.varve.importworker.stream.intake;

import static dev.varve.importworker.stream.pipeline.DebeziumTable.UNCHANGED;
import static dev.varve.importworker.stream.pipeline.DebeziumTable.row;
import static dev.varve.importworker.stream.read.TestStream.BY_EMAIL;
import static dev.varve.importworker.stream.read.TestStream.BY_ID;
import static dev.varve.importworker.stream.read.TestStream.CUSTOMER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.events.RawRecord;
import dev.varve.importworker.stream.pipeline.AtEachBatchSize;
import dev.varve.importworker.stream.pipeline.DebeziumTable;
import dev.varve.importworker.stream.pipeline.DebeziumTable.Sent;
import dev.varve.importworker.stream.pipeline.TestBatchSize;
import dev.varve.importworker.stream.read.TestStream;
import dev.varve.model.json.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FilteredEventsTest {
    private static final String OPEN = "where: '`status` == \"open\"'";
    private static final DebeziumTable TIER = new DebeziumTable("tier");

    @AtEachBatchSize
    void aLateEventDecidesAboutLaterOnesThatLeaveTheColumnOut(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_ID, OPEN);
        stream.feed(
                CUSTOMER.write(1, "id", 1, "city", "Oslo", "status", "open"),
                CUSTOMER.write(3, "id", 1, "city", "Rome"),
                CUSTOMER.write(5, "id", 1, "status", "open"));
        assertThat(stream.history()).containsExactly("1|Oslo", "1|Rome @3");

        stream.feed(CUSTOMER.write(2, "id", 1, "status", "closed").inPartition(1));
        assertThat(stream.history()).containsExactly("1|Oslo", "1|Oslo deleted @2", "1|Rome @5");

        stream.feed(CUSTOMER.write(4, "id", 1, "city", "Bern", "status", "open").inPartition(2));
        assertThat(stream.history()).containsExactly("1|Oslo", "1|Oslo deleted @2", "1|Bern @4");
        assertThat(stream.rejects()).isEmpty();
    }

    @AtEachBatchSize
    void aRowThatReturnsUnderAnotherKeyHasItsLeftOutValues(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_EMAIL, OPEN);

        stream.feed(
                CUSTOMER.write(1, "id", 1, "email", "a", "city", "Oslo", "status", "open"),
                CUSTOMER.write(2, "id", 1, "email", "b", "city", UNCHANGED, "status", "closed"),
                CUSTOMER.write(3, "id", 1, "email", "c", "city", UNCHANGED, "status", "open"));

        assertThat(stream.history()).containsExactly("a|Oslo", "a|Oslo deleted @2", "c|Oslo");
    }

    @Test
    void aRowThatFailsSparesTheKeyOfAnotherRow() throws InterruptedException {
        TestStream stream = new TestStream(TestBatchSize.DEFAULT, BY_EMAIL, OPEN);
        Map<String, ?> closed = row("id", 2, "email", "a", "city", "Rome", "status", "closed");

        stream.feed(
                CUSTOMER.write(1, "id", 1, "email", "a", "city", "Oslo", "status", "open"),
                CUSTOMER.event("u", "false", 2, 2, closed, closed),
                CUSTOMER.event("d", "false", 3, 3, closed, null));

        assertThat(stream.history()).containsExactly("a|Oslo");
    }

    @Test
    void itPicksOneOfTheRowsWhoseMessageKeysHoldTheBusinessKey() throws InterruptedException {
        TestStream stream = new TestStream(TestBatchSize.DEFAULT, BY_ID, OPEN);

        stream.feed(
                ofLine(1, CUSTOMER.write(1, "id", 1, "city", "Oslo", "status", "open")),
                ofLine(2, CUSTOMER.write(2, "id", 1, "city", "Rome", "status", "closed")),
                ofLine(2, CUSTOMER.delete(3, 1)),
                ofLine(1, CUSTOMER.write(4, "id", 1, "city", "Oslo", "status", "closed")));

        assertThat(stream.history()).containsExactly("1|Oslo", "1|Oslo deleted @4");
    }

    @Test
    void aKeysFirstTrackedRowIsTakenForItsHolderUntilAnEarlierOneArrives() throws InterruptedException {
        TestStream stream = new TestStream(TestBatchSize.DEFAULT, BY_ID, OPEN);
        // Without a message key the event is not tracked, like those from before a filter.
        stream.feed(CUSTOMER.write(1, "id", 1, "city", "Oslo", "status", "open").withoutMessageKey());

        stream.feed(ofLine(2, CUSTOMER.write(4, "id", 1, "city", "Rome", "status", "closed")));
        assertThat(stream.history()).containsExactly("1|Oslo", "1|Oslo deleted @4");

        stream.feed(ofLine(1, CUSTOMER.write(2, "id", 1, "city", "Oslo", "status", "open")));
        assertThat(stream.history()).containsExactly("1|Oslo");

        stream.feed(ofLine(2, CUSTOMER.write(3, "id", 1, "city", "Rome", "status", "open")));
        assertThat(stream.history()).containsExactly("1|Oslo", "1|Rome @3", "1|Rome deleted @4");
    }

    @Test
    void aLateEventMakesAFailingRowTheHolder() throws InterruptedException {
        TestStream stream = new TestStream(TestBatchSize.DEFAULT, BY_ID, OPEN);

        stream.feed(ofLine(1, CUSTOMER.write(2, "id", 1, "city", "Oslo", "status", "closed")));
        stream.feed(ofLine(1, CUSTOMER.write(1, "id", 1, "city", "Oslo", "status", "open")));

        assertThat(stream.history()).containsExactly("1|Oslo", "1|Oslo deleted @2");
    }

    @Test
    void aFailingRowNeedsNoTimeAndAPlaceholderIsNeverTakenForNull() throws InterruptedException {
        TestStream stream = new TestStream(TestBatchSize.DEFAULT, BY_ID, OPEN + ", time: since");

        stream.feed(
                CUSTOMER.write(5, "id", 1, "city", "Oslo", "status", "draft", "since", null),
                CUSTOMER.write(6, "id", 1, "city", UNCHANGED, "status", "open", "since", "2026-01-02"),
                CUSTOMER.write(7, "id", 2, "city", "Rome", "status", UNCHANGED, "since", "2026-01-02"));

        assertThat(stream.history()).containsExactly("1|Oslo");
        assertThat(stream.rejects()).singleElement().asString().contains("whose last value is not known");
    }

    @AtEachBatchSize
    void aJoinedRowLeavesAndReturnsWithItsPartner(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(
                size, BY_ID, "joins: [{from: tier, as: t, left: tier, right: id}], where: '`t.active` == True'");

        stream.feed(
                CUSTOMER.write(2, "id", 1, "city", "Oslo", "tier", 7),
                CUSTOMER.write(4, "id", 1, "city", "Rome", "tier", 7),
                CUSTOMER.write(2, "id", 2, "city", "Bern", "tier", 8),
                TIER.write(1, "id", 7, "active", true),
                TIER.write(5, "id", 7, "active", 1));
        stream.feed(TIER.write(3, "id", 7, "active", false).inPartition(1));

        assertThat(stream.history()).containsExactly("1|Oslo", "1|Oslo deleted @3", "1|Rome @5");
        assertThat(stream.rejects()).isEmpty();
    }

    @AtEachBatchSize
    void anAddedFilterRejectsWhatItCannotJudge(TestBatchSize size) throws InterruptedException {
        TestStream unfiltered = new TestStream(size, BY_ID, "");
        unfiltered.feed(CUSTOMER.write(1, "id", 1, "city", "Oslo", "status", "open", "land", "NO"));
        TestStream stream = unfiltered.changedTo("where: '(`status` == \"open\") & (`land` != \"CH\")'");

        stream.feed(
                CUSTOMER.write(2, "id", 1, "city", "Rome", "land", "IT"), CUSTOMER.write(3, "id", 1, "city", "Bern"));
        assertThat(stream.history()).containsExactly("1|Oslo");
        assertThat(stream.rejects())
                .hasSize(2)
                .allSatisfy(reason -> assertThat(reason).contains("'status'", "`varve reprocess customer`"));

        stream.feed(CUSTOMER.write(4, "id", 1, "status", "open"));
        assertThat(stream.history()).containsExactly("1|Oslo", "1|Bern @4");
    }

    @AtEachBatchSize
    void aColumnThatARowHasNeverStatedIsNullUnderALaterFilterToo(TestBatchSize size) throws InterruptedException {
        TestStream first = new TestStream(size, BY_ID, "where: '`gone`.isna()'");
        first.feed(CUSTOMER.write(1, "id", 1, "city", "Oslo"));
        TestStream stream = first.changedTo("where: '`gone` != \"yes\"'");

        stream.feed(CUSTOMER.write(1, "id", 2, "city", "Graz"), CUSTOMER.write(2, "id", 2, "city", "Linz"));
        stream.feed(CUSTOMER.write(3, "id", 1, "city", "Rome"), CUSTOMER.write(3, "id", 2, "city", "Wien"));

        assertThat(stream.history()).containsExactly("1|Oslo", "1|Rome @3", "2|Graz", "2|Linz @2", "2|Wien @3");
        assertThat(stream.rejects()).isEmpty();
    }

    @AtEachBatchSize
    void aRemovedFilterGivesBackWhatWasStatedMeanwhileAndLeavesThePast(TestBatchSize size) throws InterruptedException {
        TestStream filtered = new TestStream(size, BY_ID, OPEN);
        filtered.feed(
                CUSTOMER.write(1, "id", 1, "city", "Oslo", "status", "open"),
                CUSTOMER.write(2, "id", 1, "status", "closed"),
                CUSTOMER.write(3, "id", 1, "city", "Rome"));
        TestStream stream = filtered.changedTo("");

        stream.feed(CUSTOMER.write(4, "id", 1, "status", "closed"));

        assertThat(stream.history()).containsExactly("1|Oslo", "1|Oslo deleted @2", "1|Rome @4");
    }

    @Test
    void aFilterThatComesBackDoesNotJudgeByAValueFromItsFirstTime() throws InterruptedException {
        TestStream first = new TestStream(TestBatchSize.DEFAULT, BY_ID, OPEN);
        first.feed(CUSTOMER.write(1, "id", 1, "city", "Oslo", "status", "closed"));
        TestStream unfiltered = first.changedTo("");
        unfiltered.feed(CUSTOMER.write(2, "id", 1, "city", "Rome", "status", "open"));
        TestStream stream = unfiltered.changedTo(OPEN);

        stream.feed(CUSTOMER.write(3, "id", 1, "city", "Bern"));

        assertThat(stream.current()).containsExactly("1|Rome");
        assertThat(stream.rejects()).singleElement().asString().contains("varve reprocess");
    }

    @Test
    void anotherFilterJudgesByWhatAPropertyWasGivenWhileTheRowFailed() throws InterruptedException {
        String entity = "properties: [{name: id, type: integer, key: true}, {name: city}, {name: n, type: integer}]";
        TestStream first = new TestStream(TestBatchSize.DEFAULT, entity, OPEN);
        first.feed(
                CUSTOMER.write(1, "id", 1, "city", "Oslo", "n", 1, "status", "open"),
                CUSTOMER.write(2, "id", 1, "n", 9, "status", "closed"));
        TestStream stream = first.changedTo("where: '`n` > 5'");

        stream.feed(CUSTOMER.write(3, "id", 1, "city", "Rome"));

        assertThat(stream.history()).containsExactly("1|Oslo|1", "1|Oslo|1 deleted @2", "1|Rome|9 @3");
    }

    private static Sent ofLine(int line, Sent event) {
        RawRecord record = event.record();
        byte[] key = Json.write(row("id", 1, "line", line)).getBytes(UTF_8);
        return new Sent(event.topic(), 0, new RawRecord(key, record.value(), Map.of(), record.timestamp()));
    }
}
