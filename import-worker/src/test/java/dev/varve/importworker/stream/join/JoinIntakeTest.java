package dev.varve.importworker.stream.join;

import static dev.varve.importworker.stream.pipeline.DebeziumTable.UNCHANGED;
import static dev.varve.importworker.stream.read.TestStream.BY_ID;
import static dev.varve.importworker.stream.read.TestStream.CUSTOMER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.importworker.stream.pipeline.AtEachBatchSize;
import dev.varve.importworker.stream.pipeline.DebeziumTable;
import dev.varve.importworker.stream.pipeline.TestBatchSize;
import dev.varve.importworker.stream.read.TestStream;

class JoinIntakeTest {
    private static final DebeziumTable ADDRESS = new DebeziumTable("address");
    private static final String JOIN =
            "mappings: {city: address.city}, joins: [{from: address, as: address, left: %s, right: %s}]";
    private static final String BY_ADDRESS_ID = JOIN.formatted("address_id", "id");

    @AtEachBatchSize
    void aJoinThatMultipliesAKeyIsRejectedUntilALateEventResolvesIt(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_ID, JOIN.formatted("id", "customer_id"));
        stream.feed(
                ADDRESS.write(1, "id", 10, "customer_id", 77, "city", "Oslo"),
                ADDRESS.write(3, "id", 11, "customer_id", 77, "city", "Rome"),
                CUSTOMER.write(1, "id", 77));
        assertThat(stream.rejects()).singleElement().asString().contains("join address", "'77'");

        stream.feed(ADDRESS.delete(2, 10));

        assertThat(stream.rejects()).isEmpty();
        assertThat(stream.history()).containsExactly("77|Oslo", "77|null @2", "77|Rome @3");
    }

    @AtEachBatchSize
    void aPartnerThatIsSeenLaterHoldsFromTheBeginningAndEndsTheWarning(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_ID, BY_ADDRESS_ID);
        stream.feed(CUSTOMER.write(1, "id", 1, "address_id", 11), CUSTOMER.write(1, "id", 2, "address_id", 12));
        assertThat(stream.warnings()).containsExactly("2 rows have no partner in the join address.");

        stream.feed(ADDRESS.write(5, "id", 11, "city", "Rome"));

        assertThat(stream.warnings()).containsExactly("1 row has no partner in the join address.");
        assertThat(stream.history()).containsExactly("1|Rome", "2|null");
    }

    @AtEachBatchSize
    void aPartnerTakesItsLeftOutValuesAlongToANewPrimaryKey(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_ID, JOIN.formatted("id", "customer_id"));
        stream.feed(
                CUSTOMER.write(1, "id", 1),
                ADDRESS.write(3, "id", 11, "customer_id", 1, "city", UNCHANGED)
                        .formerly(10)
                        .inPartition(1));
        stream.feed(
                ADDRESS.write(1, "id", 10, "customer_id", 1, "city", "Oslo"),
                ADDRESS.write(2, "id", 10, "customer_id", 1, "city", "Rome"),
                ADDRESS.delete(3, 10));

        assertThat(stream.history()).containsExactly("1|Oslo", "1|Rome @2");
        assertThat(stream.rejects()).isEmpty();
    }

    @AtEachBatchSize
    void aTopicJoinsItselfAndATruncateEndsItsRows(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(
                size,
                BY_ID,
                "mappings: {city: boss.city}, joins: [{from: customer, as: boss, left: boss_id, right: id}]");
        stream.feed(
                CUSTOMER.write(1, "id", 2, "boss_id", 1, "city", "Bern"),
                CUSTOMER.write(2, "id", 1, "boss_id", 1, "city", "Oslo"),
                CUSTOMER.write(3, "id", 1, "boss_id", 1, "city", "Rome"));
        stream.feed(CUSTOMER.write(5, "id", 2, "boss_id", 1, "city", "Bern"), CUSTOMER.truncate(4));

        assertThat(stream.history())
                .containsExactly(
                        "1|Oslo",
                        "1|Rome @3",
                        "1|Rome deleted @4",
                        "2|Oslo",
                        "2|Rome @3",
                        "2|Rome deleted @4",
                        "2|null @5");
    }

    @AtEachBatchSize
    void aRowThatIsDatedBackTakesItsLaterDateBack(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_ID, BY_ADDRESS_ID + ", time: since");
        stream.feed(
                ADDRESS.write(1, "id", 7, "city", "Oslo"),
                ADDRESS.write(1, "id", 8, "city", "Rome"),
                ADDRESS.write(1, "id", 9, "city", "Bern"),
                CUSTOMER.write(20, "id", 1, "address_id", 7, "since", "2026-01-05"),
                CUSTOMER.write(21, "id", 1, "address_id", 8, "since", "2026-01-15"));
        stream.feed(CUSTOMER.write(22, "id", 1, "address_id", 9, "since", "2026-01-10"));

        assertThat(stream.history()).containsExactly("1|Oslo", "1|Bern @10");
    }
}
