package dev.varve.modelservice.workers;

import org.jspecify.annotations.Nullable;

/**
 * How the capture of a source database is getting on, as its import worker last wrote.
 *
 * @param state {@code starting}, {@code snapshot}, {@code streaming} or {@code failed}
 * @param slotLag the bytes of WAL that its replication slot holds back
 */
public record CaptureStatus(
        String source,
        String state,
        @Nullable String detail,
        @Nullable Long slotLag) {
    public boolean failed() {
        return state.equals("failed");
    }
}
