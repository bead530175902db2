package dev.varve.importworker.spool;

import dev.varve.fold.observation.Observation;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A file's row as staging will hold it.
 *
 * @param offset its line, or the surrogate key of an adopted row
 * @param notes what is needed only if other rows turn out to have its key
 */
@SuppressWarnings("ArrayRecordComponent") // never compared as a whole, and copies would cost
public record SpooledRow(
        long offset,
        String key,
        Observation.Kind kind,
        @Nullable Long micros,
        @Nullable UUID digest,
        byte @Nullable [] values,
        List<@Nullable String> notes) {

    /** Says that an export lacks a key which the one before it had. */
    public static SpooledRow absent(String key) {
        return new SpooledRow(0, key, Observation.Kind.ABSENT, null, null, null, List.of());
    }

    public SpooledRow digested(Digester digester) {
        return new SpooledRow(offset, key, kind, micros, digester.of(Objects.requireNonNull(values)), values, notes);
    }

    /** Roughly the memory that it takes. */
    public int bytes() {
        int bytes = 150 + key.length() + (values == null ? 0 : values.length);
        for (String note : notes) {
            bytes += note == null ? 4 : 40 + note.length();
        }
        return bytes;
    }

    public Observation observation(int importId) {
        return Observation.ofFileRow(key, 0, importId, kind, micros, offset, digest, values);
    }
}
