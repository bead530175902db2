package dev.varve.model.retype;

import dev.varve.model.Retype;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.EventEncoding;
import dev.varve.model.value.ValueType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Converts the values that were staged before one {@link Retype}. */
public final class ValueConversion {
    private final Retype retype;
    private final Map<Integer, StoredTextReader> readers = new HashMap<>();
    private final StoredTextReader standard;

    /** Whether some stored texts are the canonical text of an earlier type, and so not what their source wrote. */
    private final boolean mayBeCanonical;

    /** Takes a property's changes of type, the oldest first, and converts for the last of them. */
    public ValueConversion(List<Retype> retypes) {
        Retype last = retypes.get(retypes.size() - 1);
        this.retype = last;
        this.standard = new StoredTextReader(last.to(), Retype.Reading.STANDARD);
        last.readings().forEach((importId, reading) -> readers.put(importId, new StoredTextReader(last.to(), reading)));
        this.mayBeCanonical =
                retypes.stream().anyMatch(one -> one.formerId() == last.formerId() && one.to() == ValueType.TEXT);
    }

    /**
     * The value in the new type's canonical text; null if a load would read it as null.
     *
     * @throws BadValue if it doesn't fit
     */
    public @Nullable String convert(String value, int importId) {
        if (!retype.narrows()) {
            return retype.to().canonical(value);
        }
        StoredTextReader reader = readers.getOrDefault(importId, standard);
        if (!mayBeCanonical || !isCanonical(value)) {
            return reader.read(value);
        }
        String asWritten;
        try {
            asWritten = reader.read(value);
        } catch (BadValue notInTheSourcesForm) {
            return value;
        }
        if (!Objects.equals(asWritten, value)) {
            throw new BadValue(value, "may be " + asWritten + " as its source wrote it, or date from an earlier type");
        }
        return value;
    }

    /**
     * How events encoded that import's texts; null if they are not events' texts. Nothing is known of an import that was
     * removed.
     */
    @Nullable
    EventEncoding encodingOf(int importId) {
        Retype.Reading reading = retype.readings().get(importId);
        if (reading != null) {
            return reading.encoding();
        }
        return retype.from() == ValueType.TEXT && importId > 0 ? EventEncoding.UNKNOWN : null;
    }

    private boolean isCanonical(String value) {
        try {
            return value.equals(standard.read(value));
        } catch (BadValue e) {
            return false;
        }
    }
}
