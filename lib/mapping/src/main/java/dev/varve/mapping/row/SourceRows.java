package dev.varve.mapping.row;

import dev.varve.model.Mapping;
import dev.varve.model.value.ValueType;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** A batch of a source's rows. Each kind of source knows how its own values are spelled. */
public interface SourceRows {
    int size();

    /** The time zone of the source's times that have no offset. */
    ZoneId zone();

    /**
     * Reads a column into an array that the caller may keep. Each value is the canonical text of that type, null, or
     * {@link dev.varve.model.value.ValueText#UNSTATED}. A cell that is no value of that type gives null, and its row gets
     * an error that names the column and the value.
     */
    @Nullable
    String[] read(Mapping.Column column, ValueType type, RowErrors errors);

    /** As the other {@code read}. Only events can be older than a rename, so only they look at former names. */
    default @Nullable String[] read(SourceInput input, RowErrors errors) {
        return read(input.column(), input.type(), errors);
    }
}
