package dev.varve.e2e.stream;

import static dev.varve.e2e.stream.StreamedEntity.CITY;
import static dev.varve.e2e.stream.TableEvents.tombstone;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Topics that hold the events of more than one source table. */
@ExtendWith(SharedVarve.class)
class TablesInTopicsTest {
    private static final TableEvents CUSTOMER = new TableEvents("customer");
    private static final TableEvents SUPPLIER = new TableEvents("supplier");
    private static final TableEvents SHARD_1 = new TableEvents("orders_1");
    private static final TableEvents SHARD_2 = new TableEvents("orders_2");
    private static final String BY_CODE = "properties: [{name: code, key: true}, {name: city}]";

    private final VarveClient varve;

    TablesInTopicsTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void aSecondTableStopsTheImportUntilItSaysWhichItReads() {
        try (StreamedEntity entity = StreamedEntity.of(varve, CITY, "")) {
            entity.produce(
                    SUPPLIER.write(1, "id", 2, "city", "Bonn"),
                    SUPPLIER.truncate(2),
                    CUSTOMER.write(3, "id", 1, "city", "Oslo"),
                    SUPPLIER.write(4, "id", 1, "city", "Rome"),
                    SUPPLIER.delete(5, 1));
            assertThat(varve.refusal("wait", entity.name()))
                    .contains("offset 2", "shop.public.customer", "tables: [shop.public.supplier]");

            entity.apply(CITY, "tables: [public.customer]");
            entity.feed(CUSTOMER.write(6, "id", 1, "city", "Oslo"));
            entity.feed(tombstone(1));
            assertThat(entity.current("id, city")).containsExactly("1|Oslo");
            assertThat(entity.job().path("skipped").asLong()).isEqualTo(3);
            assertThat(entity.job().path("warnings").toString()).contains("shop.public.supplier", "reprocess");

            entity.feed(tombstone(1));
            varve.run("reprocess", entity.name());
            assertThat(entity.versions("id, city, bg_isdeleted")).containsExactly("1|Oslo|f", "1|Oslo|t");
            assertThat(entity.job().path("skipped").asLong()).isEqualTo(3);
            entity.feed(CUSTOMER.write(7, "id", 1, "city", "Oslo"));
            assertThat(entity.job().path("warnings")).isEmpty();

            entity.apply(CITY, "tables: [public.supplier]");
            varve.run("reprocess", entity.name());
            assertThat(entity.job().path("skipped").asLong()).isZero();
        }
    }

    @Test
    void shardsThatNumberTheirRowsAlikeKeepTheirOwnKeys() {
        try (StreamedEntity entity = StreamedEntity.of(varve, BY_CODE, "tables: [public.orders_*]")) {
            entity.feed(
                    SHARD_1.write(1, "id", 1, "code", "a", "city", "Oslo"),
                    SHARD_2.write(2, "id", 1, "code", "b", "city", "Rome"),
                    SHARD_1.write(3, "id", 2, "code", "moves", "city", "Bern"),
                    SHARD_2.write(4, "id", 2, "code", "moves", "city", "Bern"),
                    SHARD_1.delete(5, 2),
                    tombstone(2),
                    SHARD_2.write(6, "id", 3, "code", "c", "city", "Bonn"));
            assertThat(entity.current("code")).containsExactly("a", "b", "c", "moves");

            entity.feed(SHARD_1.truncate(7), SHARD_2.delete(8, 3), new TableEvents("other", "orders_2").truncate(9));
            assertThat(entity.current("code")).containsExactly("b", "moves");
        }
    }

    @Test
    void aJoinsTopicNeedsNoPatternUntilItHasASecondTable() {
        try (StreamedEntity entity = StreamedEntity.fresh(varve)) {
            String zones = entity.name() + "_zones";
            String join =
                    "joins: [{from: %s, as: z, left: zone, right: id}], mappings: {city: z.city}".formatted(zones);
            entity.apply(CITY, join + ", tables: [orders_*]");
            varve.kafka().produce(zones, List.of(new TableEvents("zone").write(1, "id", 7, "city", "Oslo")));
            entity.feed(
                    SHARD_1.write(2, "id", 1, "zone", 7), SHARD_2.write(3, "id", 2, "zone", 7), SHARD_1.truncate(4));
            assertThat(entity.current("id, city")).containsExactly("2|Oslo");

            varve.kafka().produce(zones, List.of(SUPPLIER.write(5, "id", 7, "city", "Rome")));
            assertThat(varve.refusal("wait", entity.name())).contains("tables: [orders_*, shop.public.zone]");
            entity.apply(CITY, join + ", tables: [orders_*, zone]");
            varve.run("wait", entity.name());
            assertThat(entity.current("id, city")).containsExactly("2|Oslo");
        }
    }

    @Test
    void aTopicThatWasReadBeforeTablesWereRecordedKeepsItsTable() {
        try (StreamedEntity entity = StreamedEntity.of(varve, CITY, "")) {
            entity.feed(CUSTOMER.write(1, "id", 1, "city", "Oslo"));
            varve.database().execute("""
                    UPDATE stg.lane SET untracked_until = next_offset WHERE topic = '%1$s';
                    DELETE FROM stg.source_table WHERE topic = '%1$s'""".formatted(entity.name()));
            entity.apply(CITY, "snapshots: complete");

            entity.produce(SUPPLIER.write(2, "id", 1, "city", "Rome"));
            assertThat(varve.refusal("wait", entity.name())).contains("tables: [shop.public.customer]");
            assertThat(entity.current("id, city")).containsExactly("1|Oslo");
        }
    }
}
