package dev.varve.importworker.stream.sourcetable;

import static dev.varve.importworker.stream.read.TestStream.BY_EMAIL;
import static dev.varve.importworker.stream.read.TestStream.BY_ID;
import static dev.varve.importworker.stream.read.TestStream.CUSTOMER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.importworker.stream.pipeline.AtEachBatchSize;
import dev.varve.importworker.stream.pipeline.DebeziumTable;
import dev.varve.importworker.stream.pipeline.TestBatchSize;
import dev.varve.importworker.stream.read.TestStream;

class TableFilterTest {
    private static final DebeziumTable SUPPLIER = new DebeziumTable("customer", "supplier");
    private static final DebeziumTable SHARD_1 = new DebeziumTable("customer", "orders_1");
    private static final DebeziumTable SHARD_2 = new DebeziumTable("customer", "orders_2");

    @AtEachBatchSize
    void aSecondTableIsAMismatchIfTheImportNamesNone(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_ID, "");
        stream.feed(SUPPLIER.write(1, "id", 1, "city", "Bonn"), CUSTOMER.write(2, "id", 1, "city", "Oslo"));

        assertThat(stream.mismatch().orElseThrow())
                .contains("offset 1", "shop.public.customer", "tables: [shop.public.supplier]");
    }

    @AtEachBatchSize
    void aTombstoneBelongsToTheTableWhoseDeleteItFollows(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_ID, "tables: [customer]");
        stream.feed(
                CUSTOMER.write(1, "id", 1, "city", "Oslo"),
                SUPPLIER.write(2, "id", 1, "city", "Bonn"),
                SUPPLIER.delete(3, 1),
                CUSTOMER.write(4, "id", 1, "city", "Rome"),
                SUPPLIER.tombstone(5, 1));
        assertThat(stream.current()).containsExactly("1|Rome");

        stream.feed(CUSTOMER.tombstone(6, 1));

        assertThat(stream.history()).containsExactly("1|Oslo", "1|Rome @4", "1|Rome deleted @6");
    }

    @AtEachBatchSize
    void itWarnsUntilATableMatches(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_ID, "tables: [customer]");
        stream.feed(SUPPLIER.write(1, "id", 1, "city", "Bonn"));
        assertThat(stream.warnings()).singleElement().asString().contains("shop.public.supplier are skipped");

        stream.feed(CUSTOMER.write(2, "id", 2, "city", "Oslo"));

        assertThat(stream.warnings()).isEmpty();
        assertThat(stream.history()).containsExactly("2|Oslo");
    }

    @AtEachBatchSize
    void shardsThatNumberTheirRowsAlikeKeepTheirOwnKeys(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_EMAIL, "tables: [public.orders_*]");
        stream.feed(
                SHARD_1.write(1, "id", 1, "email", "a", "city", "Oslo"),
                SHARD_2.write(2, "id", 1, "email", "b", "city", "Rome"),
                SHARD_1.write(3, "id", 2, "email", "moves", "city", "Bern"),
                SHARD_2.write(4, "id", 2, "email", "moves", "city", "Bern"),
                SHARD_1.delete(5, 2),
                SHARD_1.tombstone(5, 2),
                SHARD_2.write(6, "id", 3, "email", "c", "city", "Bonn"));
        assertThat(stream.current()).containsExactly("a|Oslo", "b|Rome", "c|Bonn", "moves|Bern");

        stream.feed(SHARD_1.truncate(7), SHARD_2.delete(8, 3));

        assertThat(stream.current()).containsExactly("b|Rome", "moves|Bern");
    }
}
