package dev.varve.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.varve.model.value.EventEncoding;
import dev.varve.model.value.ValueType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One past change of a property's type. Staging is never rewritten, so this says for good how to convert the values that
 * were staged before it. Varve records it itself; it is not part of a model file.
 *
 * @param formerId the property's id before the change. A property that is no key gets a new id when its type {@link
 *     #narrows}, which tells the values that must be converted from those that came later.
 * @param readings by import id, how that import's values are read; empty if the type is widened
 * @param lossless whether its plan found that it loses no value, so that nobody has agreed to a loss
 */
public record Retype(int formerId, ValueType from, ValueType to, Map<Integer, Reading> readings, boolean lossless) {
    /**
     * How a load of one import would read a stored text as the new type.
     *
     * @param forms the names of the forms that fit the import's values best; empty if it has only the standard spelling
     * @param dateFormat the source's {@code date_format}
     * @param nulls the words that are null outside text
     * @param unit what a number counts, if it is to be read as a timestamp
     * @param encoding how events encoded the column; null unless the texts come straight from a column of events
     * @param scale the number of decimal places, if base64 is to be read as a decimal
     */
    public record Reading(
            List<String> forms,
            @Nullable String dateFormat,
            List<String> nulls,
            String zone,
            Mapping.@Nullable Unit unit,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            EventEncoding encoding,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Integer scale) {
        /** For values that are stored in their canonical text, whatever their source wrote. */
        public static final Reading STANDARD = new Reading(List.of(), null, List.of(), "Z", null, null, null);

        public Reading withForms(List<String> others) {
            return new Reading(others, dateFormat, nulls, zone, unit, encoding, scale);
        }
    }

    /** A change to a type that holds every value of the old one. */
    public static Retype widening(int id, ValueType from, ValueType to) {
        return new Retype(id, from, to, Map.of(), true);
    }

    /** Whether the old type has values that the new one lacks. */
    public boolean narrows() {
        return !from.widensTo(to);
    }
}
