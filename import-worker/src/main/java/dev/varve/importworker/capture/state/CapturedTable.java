package dev.varve.importworker.capture.state;

import dev.varve.importworker.capture.source.SourceTable;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is stored about one captured table.
 *
 * @param snapshot the number of its latest snapshot, finished or not
 * @param fingerprint describes the table as its last finished snapshot found it. It is empty while a snapshot is due or
 *     running, and null while the log's changes of the table are not being read.
 * @param snapshotOffset where that snapshot starts in the topic
 * @param readers the ids of the imports that began while the topic still held that snapshot
 */
public record CapturedTable(
        int id,
        String name,
        String topic,
        int snapshot,
        @Nullable String fingerprint,
        long snapshotOffset,
        Set<Integer> readers) {

    /** Whether the log's changes of this table are written to its topic. */
    public boolean isStreamed() {
        return fingerprint != null;
    }

    public boolean awaitsSnapshot() {
        return "".equals(fingerprint);
    }

    /** Whether its last snapshot finished, and found the table defined as it is now. */
    public boolean wasSnapshottedAs(SourceTable now) {
        return fingerprint != null && fingerprint.startsWith(now.fingerprint());
    }

    public CapturedTable withNextSnapshot() {
        return new CapturedTable(id, name, topic, snapshot + 1, "", snapshotOffset, readers);
    }

    public CapturedTable snapshotted(String fingerprint, long offset) {
        return new CapturedTable(id, name, topic, snapshot, fingerprint, offset, readers);
    }

    public CapturedTable readBy(Set<Integer> imports) {
        return new CapturedTable(id, name, topic, snapshot, fingerprint, snapshotOffset, imports);
    }
}
