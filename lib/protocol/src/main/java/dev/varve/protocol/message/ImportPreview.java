package dev.varve.protocol.message;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an import makes of a sample of its source. A value may be cut, and is {@link
 * dev.varve.model.value.ValueText#UNSTATED} where the row leaves it out.
 *
 * @param inputs one for each side: the primary file, table or topic, then each join's
 * @param reaches for the sides that took part in the run
 * @param values by property; empty if no row could be mapped
 * @param result null unless the whole import could be run
 * @param failure what the load would be refused with
 */
public record ImportPreview(
        List<Input> inputs,
        List<Reach> reaches,
        List<MissingColumn> missing,
        List<Values> values,
        @Nullable Result result,
        @Nullable String failure,
        List<String> warnings) {
    public static final ImportPreview NONE =
            new ImportPreview(List.of(), List.of(), List.of(), List.of(), null, null, List.of());

    /** A side's first rows, or why they can't be read. A side that wasn't given has neither. */
    public record Input(
            String name,
            Query.@Nullable Sample sample,
            @Nullable String refusal) {
        public static final Input ABSENT = new Input("", null, null);

        public List<String> columns() {
            return sample == null ? List.of() : List.copyOf(sample.columns().keySet());
        }
    }

    /**
     * How much of a side was read.
     *
     * @param whole whether those were all its rows
     * @param partnerless the rows that found no partner among them. Unless the side is whole, such rows may have one all
     *     the same, and are no part of the values or the result.
     */
    public record Reach(long rows, boolean whole, long partnerless) {}

    /** {@code use} and {@code property} are those of the {@link dev.varve.model.ColumnUse} that names the column. */
    public record MissingColumn(String use, @Nullable Integer property, String message) {}

    /** A property's first values, and how many rows can't give it one. {@code error} is about the first of those. */
    public record Values(
            List<@Nullable String> first,
            long badRows,
            @Nullable String error) {}

    /** The first rows and some later faulty ones, and the counts of all. */
    public record Result(List<Row> rows, long loaded, long rejected, long failing, long filtered) {}

    /** {@code values} are by property, and there are none unless the row loads. */
    public record Row(String place, Fate fate, @Nullable String reason, List<@Nullable String> values) {}

    public enum Fate {
        LOADS,
        /** It loads, and breaks a rule. */
        WARNS,
        /** The import's {@code where} leaves it out. */
        FILTERED,
        REJECTED,
        /** It fails a file's job, or pauses a stream. */
        FAILS
    }
}
