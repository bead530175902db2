package dev.varve.importworker.capture.state;

import java.util.Collection;
import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * What a capture needs from the imports that read its topics. The stream package implements it, so that capture code
 * knows nothing of how those imports keep their state.
 */
public interface CaptureReaders {
    /**
     * The source now spells or compares these columns differently, so imports that join on one of them must link their
     * rows afresh. Runs in the transaction that stores the columns.
     */
    void columnsChanged(Handle transaction, String topic, List<String> columns);

    /** Whether one of the imports is stopped, or was stopped under that model version or a later one. */
    boolean anyStoppedSince(Handle handle, Collection<Integer> imports, int modelVersion);

    /** Records a batch as the import's latest, so that {@code varve wait} waits until it is loaded. */
    void noteLastBatch(Handle transaction, int importId, long batch);
}
