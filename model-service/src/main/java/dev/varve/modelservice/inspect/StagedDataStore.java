package dev.varve.modelservice.inspect;

import com.google.common.collect.Maps;
import dev.varve.fold.observation.RowCodec;
import dev.varve.fold.observation.RowLayout;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.value.KeyText;
import dev.varve.model.value.ValueText;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.platform.staging.StagingViewStore;
import dev.varve.platform.staging.StagingViewStore.EventPlace;
import jakarta.inject.Singleton;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jdbi.v3.core.transaction.TransactionIsolationLevel;
import org.jspecify.annotations.Nullable;

/** Reads an entity's observations through the import worker's views. */
@Singleton
class StagedDataStore {
    private final ModelDatabase database;

    StagedDataStore(ModelDatabase database) {
        this.database = database;
    }

    /** {@code id} is the number by which observations refer to the partition. */
    record TopicPartition(int id, String topic, int partition) {}

    /** An event that moved a row here from another business key, and stated only the values of some slots. */
    record MovedRow(List<String> formerKey, BitSet statedSlots) {}

    /** Runs the reading on one snapshot of the entity's staging. Don't call it inside a transaction. */
    <T> T read(Entity entity, Function<StagingViewStore, T> reading) {
        return database.jdbi()
                .inTransaction(
                        TransactionIsolationLevel.REPEATABLE_READ,
                        handle -> reading.apply(StagingViewStore.latest(handle, entity.id())));
    }

    /**
     * As {@link #read}, but only with the batches that the entity's table has been loaded with. What the reading asks of
     * other stores comes from the same snapshot.
     */
    <T> T readLoaded(Entity entity, Function<StagingViewStore, T> reading) {
        return database.jdbi().inTransaction(TransactionIsolationLevel.REPEATABLE_READ, handle -> {
            long loaded = handle.select("SELECT loaded_batch FROM cor.loaded_batches WHERE entity = ?", entity.id())
                    .mapTo(long.class)
                    .findOne()
                    .orElse(0L);
            return reading.apply(StagingViewStore.after(handle, entity.id(), loaded));
        });
    }

    /** The events that brought a row to that key, and had values filled in from the key that it left. */
    Map<EventPlace, MovedRow> movesTo(Entity entity, String key) {
        if (!database.canRead("stg.moved_rows")) {
            return Map.of();
        }
        RowCodec codec = new RowCodec(new RowLayout(entity));
        int[] imports = entity.imports().stream().mapToInt(Import::id).toArray();
        return database.jdbi()
                .withHandle(handle -> handle.select(
                                "SELECT * FROM stg.moved_rows WHERE import_id = ANY(?) AND key = ?", imports, key)
                        .map((row, context) -> {
                            @Nullable String[] values = codec.decode(row.getBytes("values"), row.getInt("import_id"));
                            BitSet stated = new BitSet();
                            IntStream.range(0, values.length)
                                    .filter(slot -> ValueText.stated(values[slot]))
                                    .forEach(stated::set);
                            List<String> formerKey = KeyText.split(
                                    row.getString("old_key"), entity.keys().size());
                            return Map.entry(
                                    new EventPlace(row.getInt("lane"), row.getLong("offset")),
                                    new MovedRow(formerKey, stated));
                        })
                        .collectToMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** By their id. */
    Map<Integer, TopicPartition> partitions() {
        String sql = "SELECT id, topic, partition FROM stg.lanes";
        return Maps.uniqueIndex(database.listIfReadable("stg.lanes", sql, TopicPartition.class), TopicPartition::id);
    }
}
