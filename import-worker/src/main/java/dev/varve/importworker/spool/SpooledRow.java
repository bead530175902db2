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
 * @param unstaged texts that are not staged, and are needed only if another row turns out to have the same key
 */
@SuppressWarnings("ArrayRecordComponent") // never compared as a whole, and copies would cost
public record SpooledRow(
        long offset,
        String key,
        Observation.Kind kind,
        @Nullable Long micros,
        @Nullable UUID digest,
        byte @Nullable [] values,
        List<@Nullable String> unstaged) {

    /** The digest of every {@link #filtered} mark, so that a row which goes on failing is no difference between exports. */
    public static final UUID FILTERED_DIGEST = new UUID(0, 1);

    /** The mark of a row that fails its import's {@code where}. It keeps none of the row's values. */
    public static SpooledRow filtered(long line, String key, @Nullable Long micros) {
        return new SpooledRow(line, key, Observation.Kind.FILTERED, micros, FILTERED_DIGEST, null, List.of());
    }

    /** The mark by which an export says that it lacks a key of the export before it. */
    public static SpooledRow absent(String key) {
        return new SpooledRow(0, key, Observation.Kind.ABSENT, null, null, null, List.of());
    }

    public SpooledRow withDigest(Digester digester) {
        return new SpooledRow(offset, key, kind, micros, digester.of(Objects.requireNonNull(values)), values, unstaged);
    }

    /** Roughly the memory that it takes. */
    public int bytes() {
        int bytes = 150 + key.length() + (values == null ? 0 : values.length);
        for (String text : unstaged) {
            bytes += text == null ? 4 : 40 + text.length();
        }
        return bytes;
    }

    public Observation observation(int importId) {
        return Observation.ofFileRow(key, 0, importId, kind, micros, offset, digest, values);
    }
}
