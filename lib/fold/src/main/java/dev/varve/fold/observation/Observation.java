package dev.varve.fold.observation;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One row of staging: what a source said about one business key.
 *
 * <p>Staging is only ever appended to. To revise what an event said, a later batch stages a row with the same import,
 * partition and offset. For each key, only the highest batch of those counts.
 *
 * @param batch the entity's batch that staged it; ignored when writing
 * @param time in microseconds; null for a file's row that has its job's time
 * @param partition Varve's number for one partition of one topic, stored as {@code lane}; 0 for files. Offsets compare
 *     only within it.
 * @param offset the Kafka offset, or the file's line; for {@link Kind#ADOPTED} the surrogate key, or 0 for none
 * @param position the source's log position, as bytes that sort like it
 * @param lifts whether the time is from the source's clock, which the fold corrects where it steps back
 * @param digest of the source's row and an event's source time; it identifies replays and unchanged rows
 * @param values encoded by {@link RowCodec}
 * @param origin null for files, plain JSON, joined rows and what was staged before Varve recorded origins
 * @param withheldBytes the length of the values if their reader left them in staging, to be fetched when needed; else 0
 */
@SuppressWarnings("ArrayRecordComponent") // never compared as a whole, and copies would cost
public record Observation(
        String key,
        long batch,
        int importId,
        Kind kind,
        @Nullable Long time,
        int partition,
        long offset,
        byte @Nullable [] position,
        boolean lifts,
        @Nullable UUID digest,
        byte @Nullable [] values,
        @Nullable Origin origin,
        int withheldBytes) {

    /** The partition of all that an import makes of other entities. Such an observation has its time as its offset. */
    public static final int READING_PARTITION = -1;

    /** A row of a file. {@code time} is null unless a column dates the row. */
    public static Observation ofFileRow(
            String key,
            long batch,
            int importId,
            Kind kind,
            @Nullable Long time,
            long line,
            @Nullable UUID digest,
            byte @Nullable [] values) {
        return new Observation(key, batch, importId, kind, time, 0, line, null, false, digest, values, null, 0);
    }

    /** Roughly the memory that it takes with its values. */
    public int bytes() {
        return 200 + key.length() + (values == null ? withheldBytes : values.length);
    }

    /** Whether it is a user's correction, or the undo of one, and so not what a source said. */
    public boolean corrects() {
        return kind == Kind.CORRECTED || kind == Kind.CORRECTION_UNDONE;
    }

    /** Whether it is a stream's joined row. Those have a position of one byte, which no source's log gives. */
    public boolean joined() {
        return position != null && position.length == 1;
    }

    public boolean withheld() {
        return withheldBytes > 0;
    }

    public enum Kind {
        /** The key had these values. */
        STATED(1),
        DELETED(2),
        /** A Kafka record without a value, at the record's timestamp. */
        TOMBSTONE(3),
        /** A file or a snapshot held the key in a rejected row, so it is not deleted as absent. */
        KEPT(4),
        /** Says nothing: an export of a chain lacks the key, or a revised event no longer concerns it. */
        ABSENT(5),
        /** A row of an adopted table, which stays a version of its own. */
        ADOPTED(6),
        /** The key's row fails its import's {@code where}. That deletes the key only if the import holds it. */
        FILTERED(7),
        /** A user's {@link PeriodCorrection}, which says how it is stored. */
        CORRECTED(8),
        /** Takes back the correction of the job that is its offset. */
        CORRECTION_UNDONE(9);

        private static final Kind[] ALL = values();

        private final short code;

        Kind(int code) {
            this.code = (short) code;
        }

        /** The number that staging stores. */
        public short code() {
            return code;
        }

        public static Kind of(int code) {
            return ALL[code - 1];
        }
    }
}
