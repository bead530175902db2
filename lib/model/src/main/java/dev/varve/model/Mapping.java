package dev.varve.model;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where an import takes a property's value from. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "kind")
@JsonSubTypes({@JsonSubTypes.Type(Mapping.Column.class), @JsonSubTypes.Type(Mapping.Computed.class)})
public sealed interface Mapping {
    /** How the rows of a file that share a business key become one value. */
    @Nullable
    Aggregate aggregate();

    /**
     * A source column.
     *
     * @param names alternatives, of which the first that the source has counts
     * @param unit of a whole number that goes into a timestamp
     * @param scale of a base64 decimal
     */
    record Column(
            List<String> names,
            @Nullable Unit unit,
            @Nullable Integer scale,
            @Nullable Aggregate aggregate) implements Mapping {
        public static Column named(String name) {
            return new Column(List.of(name), null, null, null);
        }

        public Column withNames(List<String> others) {
            return new Column(others, unit, scale, aggregate);
        }

        /** With more alternatives after its own. */
        public Column orElse(List<String> more) {
            return more.isEmpty()
                    ? this
                    : withNames(Stream.concat(names.stream(), more.stream()).toList());
        }
    }

    /** An expression over source columns. */
    record Computed(String expression, @Nullable Aggregate aggregate) implements Mapping {}

    enum Unit {
        S,
        MS,
        US,
        NS
    }

    enum Aggregate {
        SUM,
        MIN,
        MAX,
        COUNT,
        AVG
    }
}
