package dev.varve.importworker.stream.read;

import static dev.varve.importworker.stream.read.TestStream.BY_ID;
import static dev.varve.importworker.stream.read.TestStream.CUSTOMER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.importworker.stream.pipeline.AtEachBatchSize;
import dev.varve.importworker.stream.pipeline.DebeziumTable;
import dev.varve.importworker.stream.pipeline.DebeziumTable.Sent;
import dev.varve.importworker.stream.pipeline.TestBatchSize;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** A batch commits with its offsets, and only as far as its events allow. */
class BatchStagerTest {
    @AtEachBatchSize
    void anEventThatPostgresRefusesIsRejectedAlone(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_ID, "");
        stream.feed(cities(1, "Oslo"));
        stream.staging.execute("ALTER TABLE " + stream.observations() + " ADD CONSTRAINT odd CHECK (key <> '4')");

        stream.feed(cities(2, "Bern", "Graz", "Rome", "Linz"));

        assertThat(stream.stagedKeys()).containsExactly("1", "2", "3", "5");
        assertThat(stream.staging.rows("SELECT position, reason FROM stg.reject"))
                .singleElement()
                .asString()
                .contains("offset 3", "odd");
        assertThat(stream.staging.rows("SELECT sum(read), sum(rejected) FROM stg.batch"))
                .containsExactly("5|1");
    }

    @AtEachBatchSize
    void aFailedRulePausesTheStreamBeforeItsEvent(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(
                size, BY_ID + ", rules: [{name: short, check: '`city`.str.len() < 9', action: fail}]", "");

        stream.feed(cities(1, "Oslo", "Bern", "Kuala Lumpur", "Rome"));

        assertThat(stream.stagedKeys()).containsExactly("1", "2");
        assertThat(stream.partition().next()).isEqualTo(2);
        assertThat(stream.status()).startsWith("paused").contains("short", "varve resume customer");
    }

    @AtEachBatchSize
    void aSecondTableStopsTheStreamUntilTheNextModel(TestBatchSize size) throws InterruptedException {
        TestStream stream = new TestStream(size, BY_ID, "");
        Sent foreign = new DebeziumTable("customer", "supplier").write(2, "id", 2, "city", "Bern");

        stream.feed(List.of(city(1, "Oslo"), foreign, city(3, "Rome")));
        PendingStop stop = Objects.requireNonNull(stream.stager.pendingStop());
        stream.stager.stop(stream.progress(), stop, stream.model.version());

        assertThat(stream.stagedKeys()).containsExactly("1");
        assertThat(stream.status()).startsWith("stopped").contains("supplier");
        assertThat(stream.progress().halted()).isTrue();
        stream.staging.execute("UPDATE stg.model SET version = version + 1");
        assertThat(stream.progress().halted()).isFalse();
    }

    static Sent city(int id, String city) {
        return CUSTOMER.write(id, "id", id, "city", city);
    }

    private static List<Sent> cities(int firstId, String... cities) {
        return IntStream.range(0, cities.length)
                .mapToObj(i -> city(firstId + i, cities[i]))
                .toList();
    }
}
