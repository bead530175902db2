package dev.varve.protocol.message;

/** Where a job stands. A waiting job has started, and is held up by a lock, an outage or another service. */
public enum JobState {
    QUEUED,
    RUNNING,
    WAITING,
    SUCCEEDED,
    FAILED,
    CANCELLED,
    UNDONE;

    public boolean ended() {
        return this != QUEUED && this != RUNNING && this != WAITING;
    }
}
