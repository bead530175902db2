package dev.varve.importworker.capture.engine;

import dev.varve.model.json.Json;
import io.debezium.config.Configuration;
import io.debezium.document.DocumentReader;
import io.debezium.relational.history.AbstractSchemaHistory;
import io.debezium.relational.history.HistoryRecord;
import io.debezium.relational.history.HistoryRecordComparator;
import io.debezium.relational.history.SchemaHistoryListener;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.kafka.connect.runtime.WorkerConfig;
import org.apache.kafka.connect.storage.MemoryOffsetBackingStore;
import org.jspecify.annotations.Nullable;

/**
 * Debezium's offset store and schema history for one engine, kept in memory. The capture persists both itself, under
 * its lock and only after Kafka has the events. Debezium creates these stores by class name, so they find this object
 * through an id in the engine's settings.
 */
public final class EngineMemory {
    private static final Map<String, EngineMemory> OPEN = new ConcurrentHashMap<>();
    private static final String ID = "schema.history.internal.varve.memory";

    private final String id = UUID.randomUUID().toString();
    private final Map<String, Object> offset;
    private final List<String> schemaHistory;
    private final List<String> newSchemaHistory = new ArrayList<>();

    EngineMemory(Map<String, Object> offset, List<String> schemaHistory) {
        this.offset = offset;
        this.schemaHistory = schemaHistory;
    }

    Map<String, String> settings() {
        return Map.of(
                ID, id, "offset.storage", Offsets.class.getName(), "schema.history.internal", History.class.getName());
    }

    void open() {
        OPEN.put(id, this);
    }

    void close() {
        OPEN.remove(id);
    }

    synchronized List<String> takeNewSchemaHistory() {
        List<String> taken = List.copyOf(newSchemaHistory);
        newSchemaHistory.clear();
        return taken;
    }

    private synchronized void add(HistoryRecord record) {
        newSchemaHistory.add(record.toString());
    }

    private static EngineMemory find(@Nullable String id) {
        return Objects.requireNonNull(OPEN.get(id));
    }

    /** Answers with the engine's first offset until it has committed another. */
    public static final class Offsets extends MemoryOffsetBackingStore {
        private Map<String, Object> first = Map.of();

        @Override
        public void configure(WorkerConfig config) {
            first = find(config.originalsStrings().get(ID)).offset;
        }

        @Override
        public Future<Map<ByteBuffer, ByteBuffer>> get(Collection<ByteBuffer> keys) {
            if (!first.isEmpty()) {
                ByteBuffer value = ByteBuffer.wrap(Json.write(first).getBytes(StandardCharsets.UTF_8));
                executor.execute(() -> keys.forEach(key -> data.putIfAbsent(key, value)));
            }
            return super.get(keys);
        }

        @Override
        public Set<Map<String, Object>> connectorPartitions(String connector) {
            return Set.of();
        }
    }

    /** Replays the stored schema history, and collects what the engine adds. */
    public static final class History extends AbstractSchemaHistory {
        @Override
        public void configure(
                Configuration config,
                HistoryRecordComparator comparator,
                SchemaHistoryListener listener,
                boolean useCatalogBeforeSchema) {
            // Definitions that were read from the server apply at once, although the stream resumes from just before
            // they were read.
            HistoryRecordComparator baseFirst = new HistoryRecordComparator() {
                @Override
                public boolean isAtOrBefore(HistoryRecord record, HistoryRecord offset) {
                    return record.document()
                                    .getDocument(HistoryRecord.Fields.POSITION)
                                    .has("snapshot")
                            || comparator.isAtOrBefore(record, offset);
                }
            };
            // The history holds unparseable DDL only where a snapshot has skipped it already.
            Configuration lenient =
                    config.edit().with(SKIP_UNPARSEABLE_DDL_STATEMENTS, true).build();
            super.configure(lenient, baseFirst, listener, useCatalogBeforeSchema);
        }

        private EngineMemory memory() {
            return find(config.getString(ID));
        }

        @Override
        protected void storeRecord(HistoryRecord record) {
            memory().add(record);
        }

        @Override
        protected void recoverRecords(Consumer<HistoryRecord> records) {
            try {
                for (String record : memory().schemaHistory) {
                    records.accept(
                            new HistoryRecord(DocumentReader.defaultReader().read(record)));
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public boolean exists() {
            return !memory().schemaHistory.isEmpty();
        }

        @Override
        public boolean storageExists() {
            return true;
        }
    }
}
