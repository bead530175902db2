package dev.varve.importworker.stream.kafka;

import dev.varve.events.Event;
import dev.varve.events.EventDecoder;
import dev.varve.events.EventRow;
import dev.varve.events.EventRows;
import dev.varve.events.RawRecord;
import dev.varve.importworker.job.QueryHandler;
import dev.varve.importworker.model.Secrets;
import dev.varve.importworker.stream.registry.SchemaRegistry;
import dev.varve.mapping.row.RowErrors;
import dev.varve.model.Mapping;
import dev.varve.model.Model;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.ValueType;
import dev.varve.model.value.Values;
import dev.varve.platform.kafka.OwnCluster;
import dev.varve.protocol.message.Query;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Gives the rows of a topic's latest events, newest first, as an expression would get them. */
@Singleton
class SampleTopicHandler implements QueryHandler<Query.SampleTopic, Query.Sample> {
    /** Deletes, tombstones and transaction markers take offsets and hold no row. */
    private static final int OFFSETS_A_ROW = 4;

    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final OwnCluster own;
    private final Secrets secrets;

    SampleTopicHandler(OwnCluster own, Secrets secrets) {
        this.own = own;
        this.secrets = secrets;
    }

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
                rows.add(texts(change.after()));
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
        Source.Topics source = query.source();
        ClusterAddress address = new ClusterAddress(source.bootstrap(), source.tls(), source.sasl());
        try (SourceCluster cluster = new SourceCluster(address, own, secrets)) {
            TopicExtent extent = Objects.requireNonNull(
                    cluster.extents(Set.of(query.topic())).get(query.topic()));
            if (extent.problem() != null) {
                throw new Refusal(extent.problem());
            }
            Map<TopicPartition, TopicExtent.Partition> partitions = new HashMap<>();
            extent.partitions().forEach(one -> partitions.put(new TopicPartition(query.topic(), one.number()), one));
            try (Consumer<byte[], byte[]> consumer = cluster.consumer()) {
                return tails(consumer, partitions, (long) query.rows() * OFFSETS_A_ROW);
            }
        }
    }

    private static List<RawRecord> tails(
            Consumer<byte[], byte[]> consumer, Map<TopicPartition, TopicExtent.Partition> partitions, long offsets) {
        consumer.assign(partitions.keySet());
        partitions.forEach((partition, held) -> consumer.seek(partition, Math.max(held.start(), held.end() - offsets)));
        List<RawRecord> records = new ArrayList<>();
        Instant end = Instant.now().plus(PATIENCE);
        while (Instant.now().isBefore(end)
                && partitions.entrySet().stream()
                        .anyMatch(one ->
                                consumer.position(one.getKey()) < one.getValue().end())) {
            consumer.poll(Duration.ofMillis(200)).forEach(record -> records.add(PartitionCursor.raw(record)));
        }
        records.sort(Comparator.comparingLong(RawRecord::timestamp).reversed());
        return records;
    }

    private static Map<String, @Nullable String> texts(EventRow row) {
        EventRows reader = new EventRows(List.of(row));
        Map<String, @Nullable String> texts = new HashMap<>();
        for (String name : row.names()) {
            String value = reader.read(Mapping.Column.named(name), ValueType.TEXT, new RowErrors())[0];
            texts.put(name, Values.stated(value) ? value : null);
        }
        return texts;
    }
}
