package dev.varve.importworker.stream.kafka;

import dev.varve.events.Event;
import dev.varve.events.EventDecoder;
import dev.varve.events.RawRecord;
import dev.varve.importworker.job.QueryHandler;
import dev.varve.importworker.stream.registry.SchemaRegistry;
import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.platform.secret.Secrets;
import dev.varve.protocol.message.Query;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rows of a topic's latest events, newest first, as an expression would get them. */
@Singleton
record SampleTopicHandler(SourceClusters clusters, Secrets secrets)
        implements QueryHandler<Query.SampleTopic, Query.Sample> {
    /** More offsets than rows are read, since deletes, tombstones and transaction markers hold no row. */
    private static final int OFFSETS_PER_ROW = 4;

    @Override
    public Class<Query.SampleTopic> type() {
        return Query.SampleTopic.class;
    }

    @Override
    public Query.Sample answer(Query.SampleTopic query, Model model) throws InterruptedException {
        EventDecoder decoder = new EventDecoder(query.source(), SchemaRegistry.of(query.source(), secrets));
        Set<String> names = new LinkedHashSet<>();
        List<Map<String, @Nullable String>> rows = new ArrayList<>();
        String complaint = null;
        for (RawRecord record : latest(query)) {
            Event event = decoder.decode(record);
            if (event instanceof Event.Change change && !change.after().isEmpty() && rows.size() < query.rows()) {
                names.addAll(change.after().names());
                rows.add(change.after().texts());
            } else if (event instanceof Event.Bad bad) {
                complaint = bad.reason();
            }
        }
        if (rows.isEmpty()) {
            throw new Refusal(
                    complaint == null
                            ? "The topic " + query.topic()
                                    + " has no rows to show. Check its name, or go on without a preview."
                            : "The latest events of " + query.topic() + " can't be read: " + complaint + ".");
        }
        return Query.Sample.of(names, rows);
    }

    private List<RawRecord> latest(Query.SampleTopic query) throws InterruptedException {
        List<RawRecord> records = new ArrayList<>();
        try (SourceCluster cluster = clusters.connect(query.source())) {
            TopicTail tail = new TopicTail(cluster, query.topic(), 0);
            tail.read((long) query.rows() * OFFSETS_PER_ROW * tail.partitions(), batch -> {
                batch.forEach(received -> records.add(received.record()));
                return true;
            });
        }
        records.sort(Comparator.comparingLong(RawRecord::timestamp).reversed());
        return records;
    }
}
