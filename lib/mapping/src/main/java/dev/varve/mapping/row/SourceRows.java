package dev.varve.mapping.row;

import dev.varve.model.Mapping;
import dev.varve.model.value.ValueType;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** A batch of a source's rows. Each kind of source knows how its own values are spelled. */
public interface SourceRows {
    int size();

    /** Where the source's times without an offset were written. */
    ZoneId zone();

    /**
     * A column as that type's canonical text, null or {@link dev.varve.model.value.Values#UNSTATED}, in an array that
     * the caller may keep. A cell that is no such value is null, and its row gets an error that names column and value.
     */
    @Nullable
    String[] read(Mapping.Column column, ValueType type, RowErrors errors);

    /** As the other {@code read}. Only events can be older than a rename, so only they look at former names. */
    default @Nullable String[] read(SourceInput input, RowErrors errors) {
        return read(input.column(), input.type(), errors);
    }
}
