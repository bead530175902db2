package dev.varve.fold.observation;

import dev.varve.model.value.Times;
import dev.varve.model.value.ValueText;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A user's word that some properties of one key had certain values from one time until (exclusive) another, whatever the
 * sources say. It is staged as one observation that has no import and no time of its own: its offset is the job, and its
 * position holds the period. Times are in microseconds.
 *
 * @param from {@link Times#BEGIN} if the period has no start
 * @param to {@link Times#END} if the period has no end
 * @param values by the slots of the {@link RowLayout}; those that it leaves alone are not stated
 */
@SuppressWarnings("ArrayRecordComponent") // never compared as a whole
public record PeriodCorrection(
        long job, long from, long to, @Nullable String[] values) {

    /** Reads a {@link Observation.Kind#CORRECTED} observation from its offset, its position and its decoded values. */
    public static PeriodCorrection of(long offset, byte[] position, @Nullable String[] values) {
        ByteBuffer period = ByteBuffer.wrap(position);
        return new PeriodCorrection(offset, period.getLong(), period.getLong(), values);
    }

    /** The observation that takes back that job's correction of the key. */
    public static Observation undoing(String key, long batch, long job) {
        return new Observation(
                key, batch, 0, Observation.Kind.CORRECTION_UNDONE, null, 0, job, null, false, null, null, null, 0);
    }

    /** Of corrections in the order of their jobs, the one that gives the slot its value at that time, if any does. */
    public static @Nullable PeriodCorrection giving(int slot, long time, List<PeriodCorrection> corrections) {
        for (int i = corrections.size() - 1; i >= 0; i--) {
            PeriodCorrection correction = corrections.get(i);
            if (correction.from <= time && time < correction.to && correction.sets(slot)) {
                return correction;
            }
        }
        return null;
    }

    /** Gives each of those slots of the row the value that it has by the corrections at that time, if it has one. */
    public static void layOver(@Nullable String[] row, int[] slots, long time, List<PeriodCorrection> corrections) {
        for (int slot : slots) {
            PeriodCorrection correction = giving(slot, time, corrections);
            if (correction != null) {
                row[slot] = correction.values[slot];
            }
        }
    }

    public Observation observation(String key, long batch, RowLayout layout) {
        byte[] period =
                ByteBuffer.allocate(2 * Long.BYTES).putLong(from).putLong(to).array();
        byte[] encoded = new RowCodec(layout).encode(values);
        return new Observation(
                key, batch, 0, Observation.Kind.CORRECTED, null, 0, job, period, false, null, encoded, null, 0);
    }

    public boolean sets(int slot) {
        return ValueText.stated(values[slot]);
    }

    public boolean coversAllTime() {
        return from == Times.BEGIN && to == Times.END;
    }
}
