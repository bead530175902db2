package dev.varve.importworker.stream.kafka;

import dev.varve.events.Event;
import dev.varve.events.EventDecoder;
import dev.varve.events.EventRow;
import dev.varve.events.cell.Cell;
import dev.varve.importworker.job.QueryHandler;
import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.registry.SchemaRegistry;
import dev.varve.model.Mapping;
import dev.varve.model.Model;
import dev.varve.model.value.EventEncoding;
import dev.varve.platform.secret.Secrets;
import dev.varve.protocol.message.Query;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Says how a topic's latest events encode their columns. */
@Singleton
record TopicEncodingsHandler(SourceClusters clusters, Secrets secrets)
        implements QueryHandler<Query.TopicEncodings, Query.Encodings> {
    private static final int OFFSETS_A_PARTITION = 200;

    @Override
    public Class<Query.TopicEncodings> type() {
        return Query.TopicEncodings.class;
    }

    @Override
    public Query.Encodings answer(Query.TopicEncodings query, Model model) throws InterruptedException {
        EventDecoder decoder = new EventDecoder(query.source(), SchemaRegistry.of(query.source(), secrets));
        Map<String, EventEncoding> found = new HashMap<>();
        try (SourceCluster cluster = clusters.connect(query.source())) {
            TopicTail tail = new TopicTail(cluster, query.topic(), 0);
            tail.read((long) OFFSETS_A_PARTITION * tail.partitions(), batch -> {
                for (ReceivedRecord received : batch) {
                    if (decoder.decode(received.record()) instanceof Event.Change change) {
                        note(change.after(), query.columns(), found);
                    }
                }
                return true;
            });
        }
        return new Query.Encodings(found);
    }

    private static void note(EventRow row, List<String> columns, Map<String, EventEncoding> found) {
        for (String column : columns) {
            Cell cell = row.cell(Mapping.Column.named(column));
            EventEncoding encoding = cell == null ? null : cell.encoding();
            if (encoding != null) {
                found.merge(column, encoding, (one, other) -> one == other ? one : EventEncoding.UNKNOWN);
            }
        }
    }
}
