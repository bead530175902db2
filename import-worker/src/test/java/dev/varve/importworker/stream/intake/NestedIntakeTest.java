package dev.varve.importworker.stream.intake;

import static dev.varve.importworker.stream.pipeline.DebeziumTable.UNCHANGED;
import static dev.varve.importworker.stream.pipeline.DebeziumTable.row;
import static dev.varve.importworker.stream.read.TestStream.BY_EMAIL;
import static dev.varve.importworker.stream.read.TestStream.BY_ID;
import static dev.varve.importworker.stream.read.TestStream.CUSTOMER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.importworker.stream.pipeline.AtEachBatchSize;
import dev.varve.importworker.stream.pipeline.DebeziumTable;
import dev.varve.importworker.stream.pipeline.TestBatchSize;
import dev.varve.importworker.stream.read.TestStream;

class NestedIntakeTest {
    @AtEachBatchSize
    void aKeyATimeAndAnExpressionReadNestedValues(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_EMAIL, """
                time: meta.at, mappings: {email: who.mails.0, city: {expression: '`home.city` + `meta.n`'}}""");
        Object who = row("mails", new String[] {"a"});
        stream.feed(
                CUSTOMER.write(1, "id", 1, "who", who, "home", "{\"city\": \"Oslo\"}", "meta", meta(2)),
                CUSTOMER.write(2, "id", 1, "who", who, "home", UNCHANGED, "meta", meta(4)),
                CUSTOMER.write(3, "id", 1, "who", who, "home", "{}", "meta", meta(6)),
                CUSTOMER.delete(9, 1));

        assertThat(stream.history()).containsExactly("a|Oslo2", "a|Oslo4 @4", "a|null @6", "a|null deleted @9");
    }

    @AtEachBatchSize
    void aJoinComparesAndGivesNestedValues(TestBatchSize size) throws InterruptedException {
        DebeziumTable site = new DebeziumTable("site");
        TestStream stream = new TestStream(size, BY_ID, """
                mappings: {city: site.address.city}, joins: [{from: site, as: site, left: refs.0, right: code.n}]""");
        stream.feed(
                CUSTOMER.write(1, "id", 1, "refs", new int[] {7}, "site", row("address", row("city", "own"))),
                site.write(1, "id", 10, "code", row("n", 7), "address", row("city", "Oslo")),
                site.write(2, "id", 10, "code", row("n", 7), "address", UNCHANGED),
                site.write(3, "id", 10, "code", row("n", 7), "address", row("city", "Rome")),
                CUSTOMER.write(4, "id", 1, "refs", new int[0]));

        assertThat(stream.history()).containsExactly("1|Oslo", "1|Rome @3", "1|null @4");
    }

    @AtEachBatchSize
    void aFilterReadsANestedValueThatAnEventMayLeaveOut(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_ID, "where: '`state.code` != \"gone\"'");
        stream.feed(
                CUSTOMER.write(1, "id", 1, "city", "Oslo", "state", row("code", "new")),
                CUSTOMER.write(2, "id", 1, "city", "Oslo", "state", row("code", "gone")),
                CUSTOMER.write(3, "id", 1, "city", "Rome", "state", UNCHANGED),
                CUSTOMER.write(4, "id", 1, "city", "Bern", "state", row()));

        assertThat(stream.history()).containsExactly("1|Oslo", "1|Oslo deleted @2", "1|Bern @4");
    }

    private static Object meta(int day) {
        return row("n", day, "at", "2026-01-0" + day);
    }
}
