package dev.varve.importworker.stream.drift;

import static dev.varve.importworker.stream.pipeline.DebeziumTable.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import dev.varve.events.RawRecord;
import dev.varve.importworker.stream.event.DatedEventReader;
import dev.varve.importworker.stream.event.ModelMismatch;
import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.read.TestStream;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.model.json.Json;
import dev.varve.platform.secret.Secrets;
import dev.varve.testing.TestModels;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The import reads the columns {@code id} and {@code city}. Each event is a batch of its own. */
class SchemaCheckTest {
    private static final StreamImport IMPORT =
            StreamImport.all(TestModels.of("""
            sources: [{name: shop, kafka: {format: debezium}}]
            entities:
              - title: Customer
                properties: [{name: id, key: true}, {name: city}]
                imports: [{name: live, source: shop, from: customer}]
            """)).get(0);

    private static final StreamImport NESTED = StreamImport.all(
                    TestStream.model(TestStream.BY_ID, "mappings: {city: homes.0.city}"))
            .get(0);

    private final DatedEventReader reader =
            new DatedEventReader(IMPORT, new Secrets(Path.of("none")), UnaryOperator::identity);
    private final KnownColumns known = new KnownColumns();
    private long offset;

    @Test
    void aSchemaThatLosesAColumnStopsTheImportAndNamesTheNewOne() {
        check(0, 1, "id", "city");

        assertThatThrownBy(() -> check(0, 2, "id", "town"))
                .isInstanceOf(ModelMismatch.class)
                .hasMessageContainingAll("offset 1", "no longer has the column 'city'", "new there: 'town'");
    }

    @Test
    void aReplayFromBeforeAColumnWasAddedIsNoLoss() {
        check(0, 1, "id");
        assertThat(UnseenColumns.warnings(IMPORT, known))
                .singleElement()
                .asString()
                .contains("'city'");

        check(0, 2, "id", "city");
        check(0, 1, "id");

        assertThat(UnseenColumns.warnings(IMPORT, known)).isEmpty();
    }

    @Test
    void aLossIsFoundAlsoIfThePartitionWithTheNewerSchemaIsReadFirst() {
        check(1, 2, "id", "town");

        assertThatThrownBy(() -> check(0, 1, "id", "city"))
                .isInstanceOf(ModelMismatch.class)
                .hasMessageContainingAll("older than an event of another partition", "varve reprocess");
    }

    @Test
    void aColumnThatTheImportDoesNotReadMayGo() {
        check(0, 1, "id", "city", "fax");
        check(0, 2, "id", "city");

        assertThat(known.latest("customer")).containsOnly("id", "city");
    }

    @Test
    void aStructThatLosesAMemberStopsTheImportAndJsonTextNeverDoes() {
        String struct = "'type':'array','items':{'type':'struct','fields':[{'field':'%s','type':'string'}]}";
        checkNested(1, "'type':'string'", "'[{}]'");
        checkNested(2, struct.formatted("city"), "null");
        assertThatThrownBy(() -> checkNested(3, struct.formatted("town"), "null"))
                .isInstanceOf(ModelMismatch.class)
                .hasMessageContainingAll("no longer has the column 'homes.0.city'", "'homes.0.town'");
    }

    @Test
    void aNestedValueIsUnseenFromAnObjectThatLacksItUntilOneHasIt() {
        checkNested(1, "'type':'string'", "'[]'");
        assertThat(UnseenColumns.warnings(NESTED, known)).isEmpty();
        checkNested(2, "'type':'string'", "'[{}]'");
        assertThat(UnseenColumns.warnings(NESTED, known))
                .singleElement()
                .asString()
                .contains("'homes.0.city'");
        checkNested(3, "'type':'string'", "'[{\\'city\\':null}]'");
        assertThat(UnseenColumns.warnings(NESTED, known)).isEmpty();
    }

    /** Checks a flattened event with that schema and value of the column {@code homes}, in JSON with single quotes. */
    private void checkNested(int day, String schema, String value) {
        String json = """
                {'schema':{'type':'struct','fields':[{'field':'id','type':'int32'},{'field':'homes',%s}]},
                 'payload':{'id':1,'homes':%s}}""".formatted(schema, value).replace('\'', '"');
        RawRecord record = new RawRecord(null, json.getBytes(UTF_8), Map.of(), TimeUnit.DAYS.toMillis(day));
        SourcePartition source = new SourcePartition(0, "customer", "", 0, 0, 0, false);
        reader.of(List.of(new ReceivedRecord(source, offset++, record)))
                .forEach(new SchemaCheck(NESTED, NESTED.columnUses(), known)::check);
    }

    /** Checks an event whose schema has those columns, as Kafka Connect's JSON converter writes it. */
    private void check(int partition, int day, String... columns) {
        List<?> fields = Stream.of(columns)
                .map(name -> row("field", name, "type", "string"))
                .toList();
        Object schema =
                row("type", "struct", "fields", List.of(row("field", "after", "type", "struct", "fields", fields)));
        Object payload = row(
                "op",
                "u",
                "after",
                Maps.toMap(List.of(columns), name -> "1"),
                "source",
                row("ts_ms", TimeUnit.DAYS.toMillis(day), "lsn", day));
        RawRecord record = new RawRecord(
                null, Json.write(row("schema", schema, "payload", payload)).getBytes(UTF_8), Map.of(), 0);
        SourcePartition source = new SourcePartition(partition, "customer", "", partition, 0, 0, false);
        reader.of(List.of(new ReceivedRecord(source, offset++, record)))
                .forEach(new SchemaCheck(IMPORT, IMPORT.columnUses(), known)::check);
    }
}
