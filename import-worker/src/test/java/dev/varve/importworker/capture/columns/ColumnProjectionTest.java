package dev.varve.importworker.capture.columns;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ColumnProjectionTest {
    private static final List<String> COLUMNS = List.of("id", "status", "hash");
    private static final TableReads.Read STATUS = read(1, 5, "status");

    private final TableReads reads = new TableReads(List.of(STATUS), Map.of());
    private final ColumnChoice first = ColumnChoice.NONE.following(1, reads, COLUMNS, true);

    @Test
    void theKeyAndWhatIsReadOrNewAreCapturedAndAllOfARowWithoutAKey() {
        ColumnProjection projection = new ColumnProjection(reads, first);
        assertThat(captured(projection, "id", "id", "status", "hash", "tier")).containsExactly("id", "status", "tier");
        assertThat(captured(projection, null, "id", "status", "hash")).isEqualTo(COLUMNS);
    }

    @Test
    void aFormerNameIsCapturedOnlyInEventsThatLackThePresentOne() {
        TableReads renamed =
                new TableReads(List.of(new TableReads.Read(1, 5, List.of("tier"), List.of("status"), true)), Map.of());
        ColumnProjection projection =
                new ColumnProjection(renamed, first.following(2, renamed, List.of("id", "tier"), true));
        assertThat(captured(projection, "id", "id", "status", "hash")).containsExactly("id", "status");
        assertThat(captured(projection, "id", "id", "status", "tier")).containsExactly("id", "tier");
    }

    @Test
    void aColumnThatWasDroppedIsNewWhenItsNameComesBack() {
        ColumnProjection projection = new ColumnProjection(reads, first.withOnly(List.of("id", "status")));
        assertThat(captured(projection, "id", "id", "status", "hash")).isEqualTo(COLUMNS);
    }

    @Test
    void theTableIsReadAgainForANewPropertyOrALeftOutColumnButNotForANewImport() {
        assertThat(refillsWith(read(1, 6, "status"))).isEqualTo(1);
        assertThat(refillsWith(read(2, 6, "hash"))).isEqualTo(1);
        assertThat(refillsWith(read(2, 6, "status"))).isZero();
    }

    @Test
    void theTableIsReadAgainWhenAFilterIsAddedChangedOrRemoved() {
        ColumnChoice choice = first;
        List<Integer> refills = new ArrayList<>();
        for (Map<Integer, String> filters : List.<Map<Integer, String>>of(
                Map.of(1, "`status` == 'a'"), Map.of(1, "`status` == 'a'"), Map.of(1, "`status` == 'b'"), Map.of())) {
            choice = choice.following(2, new TableReads(List.of(STATUS), filters), COLUMNS, true);
            refills.add(choice.refills());
        }

        assertThat(refills).containsExactly(1, 1, 2, 3);
    }

    private int refillsWith(TableReads.Read added) {
        return first.following(2, new TableReads(List.of(STATUS, added), Map.of()), COLUMNS, true)
                .refills();
    }

    private static TableReads.Read read(int importId, int property, String column) {
        return new TableReads.Read(importId, property, List.of(column), List.of(), true);
    }

    /** The columns that an update with those columns keeps, which must be the same before and after. */
    private static List<String> captured(ColumnProjection projection, @Nullable String keyColumn, String... columns) {
        Struct row = struct(columns);
        Struct key = keyColumn == null ? null : struct(keyColumn);
        Schema envelope = SchemaBuilder.struct()
                .field("before", row.schema())
                .field("after", row.schema())
                .build();
        Struct change = new Struct(envelope).put("before", row).put("after", row);
        Struct projected = (Struct) projection
                .apply(new SourceRecord(null, null, "t", key == null ? null : key.schema(), key, envelope, change))
                .value();
        assertThat(projected.getStruct("before")).isEqualTo(projected.getStruct("after"));
        return projected.getStruct("after").schema().fields().stream()
                .map(Field::name)
                .toList();
    }

    private static Struct struct(String... columns) {
        SchemaBuilder schema = SchemaBuilder.struct();
        List.of(columns).forEach(column -> schema.field(column, Schema.STRING_SCHEMA));
        Struct struct = new Struct(schema.build());
        List.of(columns).forEach(column -> struct.put(column, "a value"));
        return struct;
    }
}
