package dev.varve.events;

import static dev.varve.events.Fixtures.debezium;
import static dev.varve.events.Fixtures.envelope;
import static dev.varve.events.Fixtures.record;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceInfoTest {
    private static final TableName ORDERS = new TableName("shop", "public", "orders");

    @Test
    void aTableIsNamedByAnEnvelopeByFlatteningsFieldsAndByItsHeaders() {
        assertThat(of("u", "{'db':'shop','schema':'public','table':'orders'}").table())
                .isEqualTo(ORDERS);
        assertThat(debezium()
                        .read(record(
                                "{'id':1}", "{'id':1,'__db':'shop','__source_schema':'public','__table':'orders'}"))
                        .source()
                        .table())
                .isEqualTo(ORDERS);
        assertThat(debezium()
                        .read(record("{'id':1}", null, "__db", "shop", "__schema", "public", "__table", "orders"))
                        .source()
                        .table())
                .isEqualTo(ORDERS);
        assertThat(of("u", "{'db':'shop','table':null}").table().isNamed()).isFalse();
    }

    @Test
    void aBadEventStillNamesItsTable() {
        var decoded =
                debezium().read(record("{'id':1}", envelope("u", "{'id':1}", "{'table':'orders','ts_ms':'soon'}")));
        assertThat(decoded.event()).isInstanceOf(Event.Bad.class);
        assertThat(decoded.source().table()).hasToString("orders");
    }

    @ParameterizedTest
    @CsvSource({
        "public, shop.public.orders_1, true",
        "public, public.orders_*, true",
        "public, *.public.orders_*, true",
        "public, orders_1, true",
        "public, other.public.orders_1, false",
        "public, shop.orders_1, false",
        "public, public.orders, false",
        "public, public.orders.1, false",
        "'', shop.orders_*, true",
        "'', other.orders_*, false"
    })
    void aPatternGivesTheLastPartsOfAName(String schema, String pattern, boolean matches) {
        assertThat(new TableName("shop", schema, "orders_1").matches(List.of(pattern)))
                .isEqualTo(matches);
    }

    @Test
    void aNameWithoutDatabaseAndSchemaMatchesAPatternsLastPart() {
        TableName flattened = new TableName("", "", "orders_1");
        assertThat(flattened.matches(List.of("public.orders_*"))).isTrue();
        assertThat(flattened.matches(List.of("public.customer"))).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "first, FIRST",
        "first_in_data_collection, FIRST",
        "true, MIDDLE",
        "last_in_data_collection, LAST",
        "last, LAST_OF_ALL",
        "incremental, INCREMENTAL",
        "false, NO",
        "'', UNMARKED"
    })
    void aReadHasItsPlaceInItsSnapshot(String marker, SourceInfo.Snapshot place) {
        assertThat(of("r", "{'snapshot':'" + marker + "'}").snapshot()).isEqualTo(place);
    }

    @Test
    void mariaDbsCommitsOfOneSecondHaveTimesOfTheirOwn() {
        assertThat(of("u", "{'gtid':'0-1-3000041'}").apartFromOtherCommits(7_000_000))
                .isEqualTo(7_000_041);
        assertThat(of("u", "{'gtid':'0-1-3000042'}").apartFromOtherCommits(7_000_000))
                .isEqualTo(7_000_042);
        assertThat(of("u", "{'gtid':'0-1-3000042'}").apartFromOtherCommits(7_000_500))
                .isEqualTo(7_000_500);
        assertThat(of("u", "{'gtid':'3e11fa47-71ca-11e1-9e33-c80aa9429562:23'}").apartFromOtherCommits(7_000_000))
                .isEqualTo(7_000_000);
    }

    private static SourceInfo of(String op, String source) {
        return debezium()
                .read(record("{'id':1}", envelope(op, "{'id':1}", source)))
                .source();
    }
}
