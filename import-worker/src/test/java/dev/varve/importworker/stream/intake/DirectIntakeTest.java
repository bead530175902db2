package dev.varve.importworker.stream.intake;

import static dev.varve.importworker.stream.pipeline.DebeziumTable.UNCHANGED;
import static dev.varve.importworker.stream.pipeline.DebeziumTable.row;
import static dev.varve.importworker.stream.read.TestStream.BY_EMAIL;
import static dev.varve.importworker.stream.read.TestStream.BY_ID;
import static dev.varve.importworker.stream.read.TestStream.CUSTOMER;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import dev.varve.importworker.stream.pipeline.AtEachBatchSize;
import dev.varve.importworker.stream.pipeline.DebeziumTable.Sent;
import dev.varve.importworker.stream.pipeline.TestBatchSize;
import dev.varve.importworker.stream.read.TestStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** What an event means can depend on the events before it, whenever those arrive. */
class DirectIntakeTest {
    private static final String LABELLED = """
            properties: [{name: id, type: integer, key: true}, {name: city}, {name: notes},
              {name: label, expression: '`city` + ": " + `notes`'}]""";

    @AtEachBatchSize
    void replaysAndTombstonesThatRepeatADeleteChangeNothing(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_ID, "");

        List<Sent> events = List.of(
                CUSTOMER.write(1, "id", 1, "city", "Oslo"),
                CUSTOMER.write(2, "id", 1, "city", "Rome"),
                CUSTOMER.delete(3, 1),
                CUSTOMER.tombstone(3, 1),
                CUSTOMER.write(4, "id", 1, "city", "Bern"));
        stream.feed(events);
        stream.feed(events.subList(0, 3));

        assertThat(stream.history()).containsExactly("1|Oslo", "1|Rome @2", "1|Rome deleted @3", "1|Bern @4");
    }

    @AtEachBatchSize
    void aTombstoneDeletesTheBusinessKeyThatItsMessageKeyHasNow(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_EMAIL, "");
        stream.feed(person(1, "a", 1), person(1, "b", 2), CUSTOMER.tombstone(3, 1));

        assertThat(stream.history()).containsExactly("a|day 1", "a|day 1 deleted @2", "b|day 2", "b|day 2 deleted @3");
    }

    @AtEachBatchSize
    void aLateEventChangesTheInputsThatLaterOnesLeftOut(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, LABELLED, "");
        stream.feed(CUSTOMER.write(1, "id", 1, "city", "c1", "notes", "old"));
        stream.feed(IntStream.rangeClosed(3, 8)
                .mapToObj(day -> CUSTOMER.write(day, "id", 1, "city", "c" + day, "notes", UNCHANGED))
                .toList());
        assertThat(stream.current()).containsExactly("1|c8|old|c8: old");

        stream.feed(CUSTOMER.write(2, "id", 1, "city", "c2", "notes", "new"));

        assertThat(stream.history().subList(1, 8))
                .isEqualTo(IntStream.rangeClosed(2, 8)
                        .mapToObj("1|c%1$d|new|c%1$d: new @%1$d"::formatted)
                        .toList());
    }

    @AtEachBatchSize
    void aChangedPrimaryKeyTakesAlongTheValuesThatAreReadLater(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, LABELLED, "");
        stream.feed(
                CUSTOMER.write(3, "id", 3, "city", "Bern", "notes", UNCHANGED)
                        .formerly(2)
                        .inPartition(2),
                CUSTOMER.write(2, "id", 2, "city", "Rome", "notes", UNCHANGED)
                        .formerly(1)
                        .inPartition(1));
        stream.feed(
                CUSTOMER.write(1, "id", 1, "city", "Oslo", "notes", "long"),
                CUSTOMER.delete(2, 1),
                CUSTOMER.delete(3, 2));

        assertThat(stream.current()).containsExactly("3|Bern|long|Bern: long");
    }

    @AtEachBatchSize
    void aRowThatMovesToAUsedKeyNeverGetsTheFormerRowsValue(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_EMAIL, "");
        stream.feed(
                CUSTOMER.write(1, "id", 1, "email", "a", "city", "Oslo"), CUSTOMER.delete(3, 1),
                CUSTOMER.write(4, "id", 2, "email", "b", "city", UNCHANGED),
                        CUSTOMER.write(5, "id", 2, "email", "a", "city", UNCHANGED));
        assertThat(stream.current()).containsExactly("a|null");

        stream.feed(CUSTOMER.write(2, "id", 2, "email", "b", "city", "Rome"));

        assertThat(stream.history())
                .containsExactly("a|Oslo", "a|Oslo deleted @3", "a|Rome @5", "b|Rome", "b|Rome deleted @5");
    }

    @AtEachBatchSize
    void aMovedRowKeepsItsUnknownValueWhenTheFormerRowArrivesLater(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_EMAIL, "");
        stream.feed(
                CUSTOMER.write(4, "id", 2, "email", "b", "city", UNCHANGED),
                CUSTOMER.write(5, "id", 2, "email", "a", "city", UNCHANGED));
        stream.feed(CUSTOMER.write(1, "id", 1, "email", "a", "city", "Oslo"), CUSTOMER.delete(3, 1));

        assertThat(stream.current()).containsExactly("a|null");
    }

    @AtEachBatchSize
    void withoutMessageKeysTheBeforeRowTellsTheOldKey(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_EMAIL, "");
        stream.feed(
                CUSTOMER.event("u", "false", 2, 2, row("email", "a"), row("email", "b", "city", UNCHANGED))
                        .withoutMessageKey(),
                CUSTOMER.write(1, "email", "a", "city", "Oslo").withoutMessageKey());

        assertThat(stream.history()).containsExactly("a|Oslo", "a|Oslo deleted @2", "b|Oslo");
    }

    @AtEachBatchSize
    void aTruncateEndsWhatMessageKeysStoodFor(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_EMAIL, "");
        stream.feed(person(1, "a", 1), person(2, "b", 2), person(1, "b", 4), person(2, "a", 5));
        stream.feed(CUSTOMER.truncate(3));

        assertThat(stream.current()).containsExactly("a|day 5", "b|day 4");
    }

    @AtEachBatchSize
    void aTimeColumnDatesRowsAndADeleteKeepsItsOwnTime(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_ID, "time: at");
        stream.feed(
                CUSTOMER.write(21, "id", 1, "city", "Rome", "at", "2026-01-03"),
                        CUSTOMER.write(20, "id", 1, "city", "Oslo", "at", "2026-01-02"),
                CUSTOMER.write(22, "id", 1, "city", "Bern", "at", null),
                        CUSTOMER.event("d", "false", 23, 23, row("id", 1, "at", "2026-01-01"), null));

        assertThat(stream.history()).containsExactly("1|Oslo", "1|Rome @3", "1|Rome deleted @23");
        assertThat(stream.rejects()).singleElement().asString().contains("time column at");
    }

    @AtEachBatchSize
    void aRowThatIsDatedBackAlsoMovesTheChangeOfItsBusinessKey(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_EMAIL, "time: since");
        stream.feed(
                CUSTOMER.write(20, "id", 1, "email", "a", "city", "Oslo", "since", "2026-01-01"),
                CUSTOMER.write(21, "id", 1, "email", "b", "city", "Rome", "since", "2026-01-06"),
                CUSTOMER.write(22, "id", 2, "email", "c", "city", "Bonn", "since", "2026-01-09"));
        stream.feed(CUSTOMER.write(23, "id", 1, "email", "c", "city", "Bern", "since", "2026-01-03"));

        assertThat(stream.history()).containsExactly("a|Oslo", "a|Oslo deleted @3", "c|Bern", "c|Bonn @9");
    }

    /** The expected history is noted while the source's table changes. Its events then come shuffled, and some twice. */
    @AtEachBatchSize
    void businessKeysAndUnchangedValuesComeOutAsInTheSourceInAnyOrder(TestBatchSize size) throws InterruptedException {
        Random random = new Random(Long.getLong("seed", 1));
        Map<Integer, Person> table = new HashMap<>();
        ListMultimap<String, String> expected =
                MultimapBuilder.treeKeys().arrayListValues().build();
        List<Sent> events = new ArrayList<>();
        for (int day = 1; day <= 60; day++) {
            int id = random.nextInt(5);
            Person old = table.remove(id);
            String email = old == null || random.nextInt(4) == 0 ? "m%03d".formatted(day) : old.email();
            boolean deletes = old != null && random.nextInt(6) == 0;
            if (old != null && (deletes || !email.equals(old.email()))) {
                expected.put(old.email(), old.values() + " deleted @" + day);
            }
            if (deletes) {
                events.add(CUSTOMER.delete(day, id));
                continue;
            }
            boolean unchanged = old != null && random.nextBoolean();
            Person next = new Person(email, "city" + day, unchanged ? old.notes() : "notes" + day);
            table.put(id, next);
            expected.put(email, next.values() + (expected.containsKey(email) ? " @" + day : ""));
            events.add(CUSTOMER.write(
                    day, "id", id, "email", email, "city", next.city(), "notes", unchanged ? UNCHANGED : next.notes()));
        }
        events.addAll(List.copyOf(events.subList(20, 40)));
        Collections.shuffle(events, random);

        TestStream stream = new TestStream(size, LABELLED.replace("id, type: integer", "email"), "");
        for (List<Sent> round : Lists.partition(events, 20)) {
            stream.feed(round);
        }

        assertThat(stream.history()).containsExactlyElementsOf(expected.values());
    }

    private record Person(String email, String city, String notes) {
        String values() {
            return String.join("|", email, city, notes, city + ": " + notes);
        }
    }

    private static Sent person(int id, String email, int day) {
        return CUSTOMER.write(day, "id", id, "email", email, "city", "day " + day);
    }
}
