package dev.varve.events;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.events.cell.Cell;
import dev.varve.model.Mapping;
import dev.varve.model.Retype;
import dev.varve.model.retype.ValueConversion;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.ValueType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A value that was stored as text, and is then narrowed, becomes what a load of its event gives in the narrower type. */
class StoredEventTextTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            BITS,     101,
            BITS,     0001,
            BITS,     1,
            BITS,     1111111111111111111111111111111111111111111111111111111111111111,
            BYTES,    1234,
            BYTES,    true,
            BYTES,    BNI=,        2
            BYTES,    1234,        0
            STRING,   BNI=,        2
            STRING,   12.5,        2
            STRING,   101,
            TEXT,     1234,        2
            DURATION, 90000001,
            DURATION, -1,
            WHOLE,    20000,
            WHOLE,    -1,
            WHOLE,    20261028,
            NUMBER,   1.50,
            BOOLEAN,  true,
            PADDED,   '12  ',
            TEXT,     infinity,
            TEXT,     -infinity,
            TEXT,     2026-10-28Z,
            TEXT,     2026-10-28T08:00:00.5+02:00,
            UTC_TIME, 2026-10-28T00:00:00,
            """)
    void narrowingGivesWhatALoadGives(Cell.Kind kind, String text, @Nullable Integer scale) {
        Cell cell = new Cell(kind, text);
        String stored = Objects.requireNonNull(cell.as(ValueType.TEXT, Mapping.Column.named("a"), UTC));
        Mapping.Column column = new Mapping.Column(List.of("a"), null, scale, null);
        Retype.Reading reading = new Retype.Reading(List.of(), null, List.of(), "Z", null, cell.encoding(), scale);

        for (ValueType type : ValueType.values()) {
            if (type != ValueType.TEXT) {
                ValueConversion conversion =
                        new ValueConversion(List.of(new Retype(1, ValueType.TEXT, type, Map.of(2, reading), false)));
                assertThat(outcome(() -> conversion.convert(stored, 2)))
                        .as(type.word())
                        .isEqualTo(outcome(() -> cell.as(type, column, UTC)));
            }
        }
    }

    private static String outcome(Supplier<@Nullable String> conversion) {
        try {
            return String.valueOf(conversion.get());
        } catch (BadValue e) {
            return "doesn't fit";
        }
    }
}
