package dev.varve.importworker.stream.read;

import dev.varve.importworker.stream.drift.KnownColumnStore;
import dev.varve.importworker.stream.drift.KnownColumns;
import dev.varve.importworker.stream.drift.SchemaCheck;
import dev.varve.importworker.stream.drift.UnseenColumns;
import dev.varve.importworker.stream.event.DatedEventReader;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.kafka.EarlierRecords;
import dev.varve.importworker.stream.kafka.SourceCluster;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateAccess;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.model.ColumnUse;
import java.util.List;
import java.util.function.Supplier;

/** Gives each batch of an import its {@link SchemaCheck}, and stores what that has learnt. It serves one thread. */
public final class ColumnTracker {
    private final StreamImport streamImport;
    private final List<ColumnUse> uses;
    private final Supplier<DatedEventReader> decoders;

    ColumnTracker(StreamImport streamImport, Supplier<DatedEventReader> decoders) {
        this.streamImport = streamImport;
        this.uses = streamImport.columnUses();
        this.decoders = decoders;
    }

    /** An import that has read a topic without noting its columns, as before an upgrade, looks at its last events. */
    SchemaCheck begin(StateAccess recall, SourceCluster cluster, List<SourcePartition> lanes)
            throws InterruptedException {
        KnownColumns known = recall.read(memory -> new KnownColumnStore(memory).read());
        List<SourcePartition> unnoted = lanes.stream()
                .filter(lane -> lane.next() > 0
                        && streamImport.topics().contains(lane.topic())
                        && !known.names().containsKey(lane.topic()))
                .toList();
        SchemaCheck check = new SchemaCheck(streamImport, uses, known);
        for (SourcePartition lane : unnoted) {
            EarlierRecords.read(cluster, lane, decoders.get(), check::learn);
        }
        return check;
    }

    void store(SchemaCheck check, StateStore memory) {
        if (!check.learnt().isEmpty()) {
            KnownColumnStore tables = new KnownColumnStore(memory);
            tables.add(check.learnt());
            tables.warn(known -> UnseenColumns.warnings(streamImport, known));
        }
    }
}
