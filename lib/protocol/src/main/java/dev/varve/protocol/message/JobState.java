package dev.varve.protocol.message;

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
